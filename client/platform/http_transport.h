/* http_transport.h: between http.c, which knows what a call and its outcome are, and each platform's way of
 * moving the bytes. */
#pragma once

#include <pthread.h>

#include "client/platform/http.h"

typedef struct HttpTransport HttpTransport;

struct HttpCall {
    Hub *hub;
    HttpTransport *transport;
    HttpRequest request;
    ServerAddress address;
    HttpReply reply;
    pthread_mutex_t lock; /* held while the request's context is used, so that a cancel never overlaps that */
    atomic_bool cancelled;
    _Atomic int64_t own_life_us;
    int64_t body_bytes;
};

/* Each platform has these, for the frame thread. */
HttpTransport *http_transport_new(void);
void http_transport_free(HttpTransport *transport);
/* Makes the call, and sooner or later ends it with http_call_end. */
void http_transport_start(HttpCall *call);
/* The call is cancelled. It may not have started, or may have ended. */
void http_transport_interrupt(HttpCall *call);

/* The transport calls these, on any one thread. */
void http_call_answer(HttpCall *call, long status, const char *file_hash, const char *recording);
/* After false from either of these two, the call is to be ended. */
bool http_call_receive(HttpCall *call, const char *bytes, size_t size);
bool http_call_is_alive(HttpCall *call);
/* With no error in its reply, the whole body has come. The call is then no longer the transport's. */
void http_call_end(HttpCall *call);
