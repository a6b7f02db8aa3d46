/* request.h: one HTTP request, and its reply. Each connection has a thread of its own, so a handler may
 * block; it should give up once the request is abandoned. Strings are borrowed until the request ends. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/settings/options.h"
#include "server/http/content.h"

/* How often a waiting handler checks that its client is still connected. */
#define ABANDON_CHECK_US INT64_C(250000)

typedef struct Request Request;

const char *request_method(const Request *request);
const char *request_path(const Request *request); /* percent-decoded */
/* These two give NULL for what is absent. An empty parameter counts as absent. */
const char *request_header(const Request *request, const char *name);
const char *request_parameter(const Request *request, const char *name);
/* Every value of a parameter that may be repeated. The caller releases the list. */
ArgumentList request_parameters(const Request *request, const char *name);
/* These three leave *out alone if the parameter is absent. */
bool request_number(const Request *request, const char *name, double min, double max, double *out,
                    Error *err);
bool request_whole_number(const Request *request, const char *name, int64_t min, int64_t max, int64_t *out,
                          Error *err);
bool request_choice(const Request *request, const char *name, const char *const *words, int count, int *out,
                    Error *err);
/* ERROR_INVALID for a parameter outside "a|b|c", or one that holds a NUL. */
bool request_check_parameters(const Request *request, const char *known, Error *err);
/* The client has closed the connection. */
bool request_is_abandoned(const Request *request);

/* Takes the body of a request. A handler that gives one replies in `finish`, and not before. */
typedef struct {
    void *context;
    bool (*write)(void *context, const void *bytes, size_t size, Error *err); /* a failure is the reply */
    void (*finish)(void *context, Request *request);
    void (*release)(void *context); /* always called, last */
} BodyReceiver;

void request_receive(Request *request, const BodyReceiver *receiver);

/* For the log and the metrics. The route is static, and the others are copied. */
void request_label(Request *request, const char *route, const char *track_id);
/* The same for whoever has shown a token. ERROR_BUSY if that token's share of connections is all in use. */
bool request_know_caller(Request *request, const char *name, int64_t token_id, Error *err);

/* Headers are added first. Then exactly one of the calls below is the reply. */
void reply_header(Request *request, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void reply_empty(Request *request, int status);
/* 200, or 304 if the client has it. Borrows the content. */
void reply_content(Request *request, Content *content);
/* Both take over what they are given. */
void reply_string(Request *request, int status, char *text, const char *media_type);
void reply_json(Request *request, int status, json_t *value);
/* With the status that the error's code calls for, or with the one given. */
void reply_problem(Request *request, const Error *err);
void reply_problem_as(Request *request, int status, const Error *err);
json_t *problem_to_json(const Error *err);
/* Gives this request's problems another API's shape, sent as plain JSON. */
typedef json_t *ProblemWriter(const Error *err, int status);
void request_shape_problems(Request *request, ProblemWriter *writer);

enum { STREAM_END = -1, STREAM_BROKEN = -2 };

typedef struct {
    void *context;
    /* Blocks until it has bytes for the position, and returns how many. STREAM_BROKEN drops the
     * connection, so that the client sees that the body is not whole. */
    int64_t (*read)(void *context, int64_t position, char *buffer, size_t capacity);
    void (*release)(void *context); /* always called, last */
    int64_t size;                   /* negative when unknown */
    size_t buffer_bytes;
} BodyStream;

void reply_stream(Request *request, int status, const BodyStream *stream);
