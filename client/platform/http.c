#include "client/platform/http_transport.h"

#include "client/platform/http_failure.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

enum { LARGEST_BODY = 256 << 20, STATUS_PARTIAL = 206 };

struct Http {
    Hub *hub;
    HttpTransport *transport;
    bool is_holding;
    LIST(HttpCall *) held;
    ServerAddress address;
    Error refusal;
};

static bool is_success(const HttpReply *reply)
{
    return reply->status / 100 == 2;
}

static void take_hash(char hash[static SONG_HASH_SIZE], const char *header)
{
    if (strspn(header, "0123456789abcdef") == SONG_HASH_SIZE - 1) text_copy(hash, SONG_HASH_SIZE, header);
}

void http_call_answer(HttpCall *call, long status, const char *file_hash, const char *recording)
{
    call->reply.status = status;
    take_hash(call->reply.file_hash, file_hash);
    take_hash(call->reply.recording, recording);
}

static bool take_body(HttpCall *call, const char *bytes, size_t size)
{
    HttpReply *reply = &call->reply;
    if (!call->request.on_data || !is_success(reply)) {
        if (reply->body.count + size > LARGEST_BODY)
            return error_set(&reply->error, ERROR_TOO_LARGE, "the server's reply is over 256 MB");
        LIST_APPEND(&reply->body, bytes, size);
        return true;
    }
    int64_t unwanted = reply->status == STATUS_PARTIAL ? 0 : call->request.from_byte - call->body_bytes;
    size_t skipped = (size_t)CLAMP(unwanted, 0, (int64_t)size);
    call->body_bytes += (int64_t)size;
    return call->request.on_data(call->request.context, bytes + skipped, size - skipped, &reply->error);
}

bool http_call_receive(HttpCall *call, const char *bytes, size_t size)
{
    pthread_mutex_lock(&call->lock);
    bool ok = !call->cancelled && take_body(call, bytes, size);
    if (ok) *call->request.life_us = clock_now_us();
    pthread_mutex_unlock(&call->lock);
    return ok;
}

bool http_call_is_alive(HttpCall *call)
{
    pthread_mutex_lock(&call->lock);
    bool cancelled = call->cancelled;
    double idle_s = cancelled ? 0 : (double)(clock_now_us() - *call->request.life_us) / US_PER_SECOND;
    pthread_mutex_unlock(&call->lock);
    double limit_s = call->request.idle_timeout_s;
    if (limit_s <= 0 || idle_s <= limit_s) return !cancelled;
    return error_set(&call->reply.error, ERROR_STALLED,
                     "the connection stalled: nothing came from %s for %g s", call->address.host, limit_s);
}

static void deliver(void *context)
{
    HttpCall *call = context;
    if (!call->cancelled) call->request.on_done(call->request.context, &call->reply);
    pthread_mutex_destroy(&call->lock);
    LIST_RELEASE(&call->reply.body);
    LIST_RELEASE(&call->request.body);
    free((char *)call->request.path);
    free(call);
}

void http_call_end(HttpCall *call)
{
    HttpReply *reply = &call->reply;
    if (!reply->error.code && !(reply->ok = is_success(reply)))
        failure_of_status(reply->status, &reply->body, call->address.host, &reply->error);
    hub_call(call->hub, deliver, call);
}

static void begin(const Http *http, HttpCall *call)
{
    call->address = http->address;
    call->reply.error = http->refusal;
    if (call->cancelled || http->refusal.code) {
        hub_call(http->hub, deliver, call);
        return;
    }
    *call->request.life_us = clock_now_us();
    http_transport_start(call);
}

static void release_held(Http *http)
{
    http->is_holding = false;
    LIST_EACH(call, &http->held) begin(http, *call);
    LIST_RELEASE(&http->held);
}

Http *http_new(Hub *hub)
{
    Http *http = NEW(Http);
    *http = (Http){.hub = hub, .transport = http_transport_new(), .is_holding = true};
    return http;
}

void http_free(Http *http)
{
    if (!http) return;
    release_held(http);
    http_transport_free(http->transport);
    free(http);
}

void http_use(Http *http, const ServerAddress *address)
{
    http->address = *address;
    http_refuse(http, &(Error){0});
}

void http_refuse(Http *http, const Error *why)
{
    http->refusal = *why;
    release_held(http);
}

void http_hold(Http *http)
{
    http->is_holding = true;
}

HttpCall *http_send(Http *http, const HttpRequest *request)
{
    HttpCall *call = NEW(HttpCall);
    *call = (HttpCall){.hub = http->hub, .transport = http->transport, .request = *request};
    call->request.path = text_duplicate(request->path);
    if (!request->life_us) call->request.life_us = &call->own_life_us;
    pthread_mutex_init(&call->lock, NULL);
    hub_expect_call(http->hub);
    if (http->is_holding)
        LIST_PUSH(&http->held, call);
    else
        begin(http, call);
    return call;
}

void http_cancel(HttpCall **cancelled)
{
    HttpCall *call = *cancelled;
    *cancelled = NULL;
    if (!call) return;
    pthread_mutex_lock(&call->lock);
    call->cancelled = true;
    pthread_mutex_unlock(&call->lock);
    http_transport_interrupt(call);
}
