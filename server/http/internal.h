/* internal.h: the request as server.c, request.c and reply.c share it. */
#pragma once

#include <microhttpd.h>

#include "server/http/request.h"
#include "server/http/server.h"
#include "server/http/strangers.h"

typedef struct {
    const char *name;
    char *value;
} Header;

struct Request {
    struct MHD_Connection *connection;
    Strangers *strangers;
    unsigned timeout_s;
    const char *method, *path;
    int64_t started_us;
    bool is_handled;

    BodyReceiver receiver;
    bool body_is_unread; /* the client may still be sending */
    int64_t refused_us;  /* when the receiver failed, or 0 */

    LIST(Header) headers;
    Content *content;
    BodyStream stream;
    RequestSummary summary;
};

int request_socket(const Request *request);
/* Time that the server spent blocked must not count as the client being idle. */
void request_restart_timeout(const Request *request);
void request_free(Request *request);
