#include "server/http/internal.h"

#include <poll.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "server/http/fields.h"
#include "server/http/tls.h"

enum { THREAD_STACK_BYTES = 2 << 20, CONNECTION_MEMORY_BYTES = 40 << 10, LINGER_PAUSE_MS = 500 };

#define LONGEST_LINGER_US (10 * US_PER_SECOND)
#define STOP_GRACE_US US_PER_SECOND

struct HttpServer {
    HttpOpts opts;
    struct MHD_Daemon *daemon;
    atomic_int open_requests;
    Strangers strangers;
};

static Request *begin_request(HttpServer *server, struct MHD_Connection *connection, const char *method,
                              const char *path)
{
    Request *request = NEW(Request);
    request->connection = connection;
    request->strangers = &server->strangers;
    request->timeout_s = (unsigned)server->opts.timeout_s;
    request->method = request->summary.method = method;
    request->path = path;
    request->started_us = clock_now_us();
    request->body_is_unread = request_header(request, "Transfer-Encoding") ||
                              field_length(request_header(request, "Content-Length")) > 0;
    server->open_requests++;
    return request;
}

static void handle(HttpServer *server, Request *request)
{
    request->is_handled = true;
    server->opts.handle(server->opts.context, request);
}

/* The library cannot reply in the middle of a body, so after a failure the rest is read, for a while. */
static bool take_body(Request *request, const char *bytes, size_t size)
{
    if (request->refused_us) return clock_now_us() < request->refused_us + LONGEST_LINGER_US;
    BodyReceiver *receiver = &request->receiver;
    if (receiver->write(receiver->context, bytes, size, &request->summary.problem)) return true;
    request->refused_us = clock_now_us();
    receiver->release(receiver->context);
    *receiver = (BodyReceiver){0};
    return true;
}

static void finish_request(HttpServer *server, Request *request)
{
    request->body_is_unread = false;
    if (!request->is_handled) handle(server, request);
    if (request->refused_us)
        reply_problem(request, &request->summary.problem);
    else if (request->receiver.finish)
        request->receiver.finish(request->receiver.context, request);
}

/* Called after the headers, for each piece of the body, and at the end. A reply to the first call closes
 * the connection, which is wanted only to refuse a body. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *bytes, size_t *size,
                                  void **state)
{
    (void)version;
    HttpServer *server = context;
    Request *request = *state;
    bool ok = true;
    if (!request) {
        request = *state = begin_request(server, connection, method, path);
        if (!request->body_is_unread) return MHD_YES;
        handle(server, request);
        ok = request->summary.status || request->receiver.write;
    } else if (*size > 0) {
        ok = take_body(request, bytes, *size);
        *size = 0;
    } else {
        finish_request(server, request);
        ok = request->summary.status != 0;
    }
    request_restart_timeout(request);
    return ok ? MHD_YES : MHD_NO;
}

/* Closing on unread bytes resets the connection, and the client would lose the refusal it was sent. */
static void linger(int fd)
{
    char discarded[16 << 10];
    for (int64_t end_us = clock_now_us() + LONGEST_LINGER_US; clock_now_us() < end_us;)
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, LINGER_PAUSE_MS) <= 0 ||
            read(fd, discarded, sizeof discarded) <= 0)
            return;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode cause)
{
    (void)connection;
    (void)cause;
    HttpServer *server = context;
    Request *request = *state;
    if (!request) return;
    *state = NULL;
    server->opts.ended(server->opts.context, &request->summary);
    int unread_fd = request->body_is_unread && request->summary.status ? request_socket(request) : -1;
    request_free(request);
    server->open_requests--;
    if (unread_fd >= 0) linger(unread_fd);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode change)
{
    (void)state;
    HttpServer *server = context;
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    (change == MHD_CONNECTION_NOTIFY_STARTED ? strangers_arrive : strangers_leave)(&server->strangers, fd);
}

HttpServer *http_start(const HttpOpts *opts, Error *err)
{
    HttpServer *server = NEW(HttpServer);
    server->opts = *opts;
    strangers_init(&server->strangers, opts->max_connections);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, opts->listen_fd, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, opts->max_connections, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, opts->timeout_s, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY_BYTES, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, THREAD_STACK_BYTES, NULL},
        {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, server},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server},
        {opts->use_tls ? MHD_OPTION_HTTPS_CERT_CALLBACK : MHD_OPTION_END, 0, (void *)tls_give_certificate},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    server->daemon = MHD_start_daemon(flags | (opts->use_tls ? MHD_USE_TLS : 0), 0, NULL, NULL, on_request,
                                      server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (server->daemon) return server;
    error_fill(err, ERROR_INTERNAL, "the HTTP server could not start");
    free(server);
    return NULL;
}

void http_stop(HttpServer *server)
{
    if (!server) return;
    for (int64_t end_us = clock_now_us() + STOP_GRACE_US;
         server->open_requests > 0 && clock_now_us() < end_us;)
        clock_sleep_us(5 * US_PER_MS);
    MHD_stop_daemon(server->daemon);
    strangers_release(&server->strangers);
    free(server);
}
