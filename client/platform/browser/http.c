/* HTTP on fetch (page/http.js). */
#include "client/platform/http_transport.h"

#include "client/platform/browser/page.h"
#include "common/base/text.h"

PAGE_FUNCTION(void, fetch_begin,
              (HttpCall * call, const char *url, const char *token, bool post, const void *body,
               size_t body_size, double from_byte))
PAGE_FUNCTION(int, fetch_end, (HttpCall * call))
PAGE_FUNCTION(char *, fetch_escape, (const char *text))

HttpTransport *http_transport_new(void)
{
    return NULL; /* the page keeps all there is to keep */
}

void http_transport_free(HttpTransport *transport)
{
    (void)transport;
}

void http_transport_start(HttpCall *call)
{
    const HttpRequest *request = &call->request;
    char *url = text_format("%s%s", call->address.url, request->path);
    fetch_begin(call, url, call->address.token, request->post, request->body.items, request->body.count,
                (double)request->from_byte);
    free(url);
}

static void end(HttpCall *call)
{
    if (fetch_end(call)) http_call_end(call);
}

void http_transport_interrupt(HttpCall *call)
{
    end(call);
}

CALLED_BY_PAGE void http_answered(HttpCall *call, int status, const char *file_hash, const char *recording)
{
    http_call_answer(call, status, file_hash, recording);
}

CALLED_BY_PAGE void http_received(HttpCall *call, const char *bytes, size_t size)
{
    if (!http_call_receive(call, bytes, size)) end(call);
}

/* A browser does not tell a page why a connection failed. */
CALLED_BY_PAGE void http_finished(HttpCall *call, bool whole)
{
    HttpReply *reply = &call->reply;
    const char *host = call->address.host;
    if (!whole && reply->status)
        error_fill(&reply->error, ERROR_NETWORK, "the connection to the server %s broke off", host);
    else if (!whole)
        error_fill(&reply->error, ERROR_NETWORK, "cannot connect to the server %s; check your connection",
                   host);
    end(call);
}

CALLED_BY_PAGE void http_check_idle(HttpCall *call)
{
    if (!http_call_is_alive(call)) end(call);
}

char *http_escape(const char *text)
{
    return fetch_escape(text);
}
