/* internal.h: the request as server.c, request.c and reply.c share it. */
#pragma once

#include <microhttpd.h>

#include "server/http/connections.h"
#include "server/http/request.h"
#include "server/http/server.h"

typedef struct {
    const char *name;
    char *value;
} Header;

struct Request {
    struct MHD_Connection *connection;
    Connections *connections;
    Connection *entry; /* in `connections` */
    unsigned timeout_s;
    const char *method, *path;
    int64_t started_us;
    bool is_handled;

    ProblemWriter *problem_writer; /* or NULL */
    BodyReceiver receiver;
    bool body_is_unread; /* the client may still be sending */
    int64_t body_due_us; /* when the body will have fallen below the least rate */
    int64_t refused_us;  /* when the body was refused, or 0 */

    LIST(Header) headers;
    Content *content;
    BodyStream stream;
    RequestSummary summary;
};

/* Time that the server spent blocked must not count as the client being idle. */
void request_restart_timeout(const Request *request);
void request_free(Request *request);
