/* HTTP on fetch (page/http.js). */
#include "client/platform/http.h"

#include "client/platform/browser/page.h"
#include "client/platform/http_failure.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

enum { LARGEST_BODY = 256 << 20 };

struct Http {
    Hub *hub;
    bool holding;
    ServerAddress address;
    Error refusal;
    LIST(HttpCall *) held;
};

struct HttpCall {
    Http *http;
    HttpRequest request;
    HttpReply reply;
    _Atomic int64_t own_life_us;
    int64_t to_skip; /* of a body that starts before from_byte */
    bool fetching, cancelled;
};

PAGE_FUNCTION(void, fetch_begin,
              (HttpCall * call, const char *url, const char *token, bool post, const void *body,
               size_t body_size, double from_byte))
PAGE_FUNCTION(void, fetch_end, (HttpCall * call))
PAGE_FUNCTION(char *, fetch_escape, (const char *text))

static void deliver(void *context)
{
    HttpCall *call = context;
    if (!call->cancelled) call->request.on_done(call->request.context, &call->reply);
    free(call->reply.body.items);
    free(call->request.body.items);
    free((char *)call->request.path);
    free(call);
}

static void end(HttpCall *call)
{
    if (call->fetching) fetch_end(call);
    call->fetching = false;
    hub_call(call->http->hub, deliver, call);
}

static void begin(HttpCall *call)
{
    const Http *http = call->http;
    const HttpRequest *request = &call->request;
    call->reply.error = http->refusal;
    if (call->cancelled || http->refusal.code) {
        end(call);
        return;
    }
    char *url = text_format("%s%s", http->address.url, request->path);
    *request->life_us = clock_now_us();
    call->fetching = true;
    fetch_begin(call, url, http->address.token, request->post, request->body.items, request->body.count,
                (double)request->from_byte);
    free(url);
}

CALLED_BY_PAGE void http_answered(HttpCall *call, int status, const char *file_hash, const char *recording)
{
    HttpReply *reply = &call->reply;
    reply->status = status;
    text_copy(reply->file_hash, sizeof reply->file_hash, file_hash);
    text_copy(reply->recording, sizeof reply->recording, recording);
    call->to_skip = status == 206 ? 0 : call->request.from_byte;
}

CALLED_BY_PAGE void http_received(HttpCall *call, const char *bytes, size_t size)
{
    HttpReply *reply = &call->reply;
    const HttpRequest *request = &call->request;
    *request->life_us = clock_now_us();
    if (request->on_data && reply->status / 100 == 2) {
        size_t skipped = (size_t)MIN(call->to_skip, (int64_t)size);
        call->to_skip -= (int64_t)skipped;
        if (!request->on_data(request->context, bytes + skipped, size - skipped, &reply->error)) end(call);
    } else if (reply->body.count + size <= LARGEST_BODY) {
        LIST_APPEND(&reply->body, bytes, size);
    } else {
        error_fill(&reply->error, ERROR_TOO_LARGE, "the server's reply is over 256 MB");
        end(call);
    }
}

/* A browser does not tell a page why a connection failed. */
CALLED_BY_PAGE void http_finished(HttpCall *call, bool whole)
{
    HttpReply *reply = &call->reply;
    const char *host = call->http->address.host;
    if (!whole && reply->status)
        error_fill(&reply->error, ERROR_NETWORK, "the connection to the server %s broke off", host);
    else if (!whole)
        error_fill(&reply->error, ERROR_NETWORK, "cannot connect to the server %s; check your connection",
                   host);
    else if (!(reply->ok = reply->status / 100 == 2))
        failure_of_status(reply->status, &reply->body, host, &reply->error);
    end(call);
}

CALLED_BY_PAGE void http_check_idle(HttpCall *call)
{
    double limit_s = call->request.idle_timeout_s;
    if (limit_s <= 0 || (double)(clock_now_us() - *call->request.life_us) <= limit_s * US_PER_SECOND) return;
    error_fill(&call->reply.error, ERROR_STALLED, "the connection stalled: nothing came from %s for %g s",
               call->http->address.host, limit_s);
    end(call);
}

Http *http_new(Hub *hub)
{
    return memory_copy(&(Http){hub, .holding = true}, sizeof(Http));
}

static void release_held(Http *http)
{
    http->holding = false;
    LIST_EACH(call, &http->held) begin(*call);
    LIST_RELEASE(&http->held);
}

void http_free(Http *http)
{
    if (http) release_held(http);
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
    http->holding = true;
}

HttpCall *http_send(Http *http, const HttpRequest *request)
{
    HttpCall *call = memory_copy(&(HttpCall){.http = http, .request = *request}, sizeof(HttpCall));
    call->request.path = text_duplicate(request->path);
    if (!request->life_us) call->request.life_us = &call->own_life_us;
    hub_expect_call(http->hub);
    if (http->holding)
        LIST_PUSH(&http->held, call);
    else
        begin(call);
    return call;
}

void http_cancel(HttpCall **call)
{
    if (!*call) return;
    (*call)->cancelled = true;
    if ((*call)->fetching) end(*call);
    *call = NULL;
}

char *http_escape(const char *text)
{
    return fetch_escape(text);
}
