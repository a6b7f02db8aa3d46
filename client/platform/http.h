/* http.h: calls to the server. The functions are for the frame thread, and none waits for the network. */
#pragma once

#include <stdatomic.h>

#include "client/hub/hub.h"
#include "client/platform/server_address.h"

typedef struct Http Http;
typedef struct HttpCall HttpCall;

typedef struct {
    bool ok; /* a status of 2xx, and the whole body */
    long status;
    Error error;
    ByteList body; /* a handler may take it, leaving a zeroed list */
    /* From the headers Tactus-Audio-Sha256 and Tactus-Recording, or empty. */
    char file_hash[SONG_HASH_SIZE], recording[SONG_HASH_SIZE];
} HttpReply;

typedef struct {
    const char *path; /* with its query, escaped */
    bool post;
    ByteList body;         /* of a post; taken over */
    int64_t from_byte;     /* the body is given from here, whether or not the server honours Range */
    double idle_timeout_s; /* 0 waits for ever */
    /* When a byte last came. Calls that share one keep each other alive. NULL gives the call its own. */
    _Atomic int64_t *life_us;
    /* On any thread. Takes a good reply's body as it comes; NULL collects it in the reply. */
    bool (*on_data)(void *context, const char *bytes, size_t size, Error *err);
    /* Frame thread. The call is freed after it. */
    void (*on_done)(void *context, HttpReply *reply);
    void *context;
} HttpRequest;

Http *http_new(Hub *hub);
void http_free(Http *http); /* accepts NULL; every call must have ended or been cancelled */

/* Where new calls go. At first, and after http_hold, they wait for one of the other two. */
void http_use(Http *http, const ServerAddress *address);
void http_refuse(Http *http, const Error *why);
void http_hold(Http *http);

/* Goes to the server in use now, whatever is used next. */
HttpCall *http_send(Http *http, const HttpRequest *request);
/* No callback runs after it. Accepts NULL, and clears the pointer. */
void http_cancel(HttpCall **call);

/* Text as part of a path or a query. The caller frees it. */
char *http_escape(const char *text);
