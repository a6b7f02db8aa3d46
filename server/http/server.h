/* server.h: HTTP and HTTPS on libmicrohttpd, with a thread for each connection. */
#pragma once

#include "server/http/request.h"

typedef struct {
    const char *method;
    const char *route; /* NULL unless labelled */
    char track_id[256], caller[64];
    int status;          /* 0 if the client left before the reply */
    int64_t duration_us; /* until the reply began */
    Error problem;
} RequestSummary;

typedef struct {
    int listen_fd; /* taken over, also on failure */
    bool use_tls;  /* with the certificate of tls_load */
    int max_connections;
    int timeout_s;
    void *context;
    /* Both run on the connection's thread. The first replies, or asks for the body. */
    void (*handle)(void *context, Request *request);
    void (*ended)(void *context, const RequestSummary *summary);
} HttpOpts;

typedef struct HttpServer HttpServer;

HttpServer *http_start(const HttpOpts *opts, Error *err);
/* Gives open requests a moment to end, then closes every connection. Accepts NULL. */
void http_stop(HttpServer *server);
