/* One network thread makes every call, and keeps its connections open. */
#include "client/platform/http.h"

#include <curl/curl.h>

#include "client/platform/http_failure.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/base/threads.h"
#include "common/base/version.h"

enum { LARGEST_BODY = 256 << 20, RECEIVE_BYTES = 256 << 10, WATCHDOG_MS = 50, IDLE_MS = 60000 };

typedef enum { DESTINATION_HELD, DESTINATION_OPEN, DESTINATION_REFUSED } Destination;

struct HttpCall {
    Http *http;
    HttpRequest request;
    HttpReply reply;
    pthread_mutex_t lock; /* held around on_data, so that a cancel never overlaps it */
    atomic_bool cancelled;
    _Atomic int64_t own_life_us;
    /* The network thread's. */
    ServerAddress address;
    CURL *easy;
    struct curl_slist *headers;
    int64_t body_bytes;
    char curl_message[CURL_ERROR_SIZE];
};

typedef LIST(HttpCall *) CallList;

struct Http {
    Hub *hub;
    CURLM *multi;
    pthread_t thread;
    CallList calls;       /* the network thread's */
    pthread_mutex_t lock; /* guards the rest */
    CallList held;        /* until there is somewhere to send them */
    CallList incoming;
    Destination destination;
    ServerAddress address;
    Error refusal;
    bool stopping;
};

static bool is_success(long status)
{
    return status / 100 == 2;
}

static bool take_body(HttpCall *call, const char *bytes, size_t size)
{
    HttpReply *reply = &call->reply;
    if (!call->request.on_data || !is_success(reply->status)) {
        if (reply->body.count + size > LARGEST_BODY)
            return error_set(&reply->error, ERROR_TOO_LARGE, "the server's reply is over 256 MB");
        LIST_APPEND(&reply->body, bytes, size);
        return true;
    }
    int64_t unwanted = reply->status == 206 ? 0 : call->request.from_byte - call->body_bytes;
    size_t skipped = (size_t)CLAMP(unwanted, 0, (int64_t)size);
    call->body_bytes += (int64_t)size;
    return call->request.on_data(call->request.context, bytes + skipped, size - skipped, &reply->error);
}

static size_t receive(char *bytes, size_t one, size_t size, void *context)
{
    (void)one;
    HttpCall *call = context;
    curl_easy_getinfo(call->easy, CURLINFO_RESPONSE_CODE, &call->reply.status);
    pthread_mutex_lock(&call->lock);
    bool ok = !call->cancelled && take_body(call, bytes, size);
    if (ok) *call->request.life_us = clock_now_us();
    pthread_mutex_unlock(&call->lock);
    return ok ? size : 0;
}

/* A pin replaces the certificate authorities, but only once libcurl has accepted it. */
static void set_trust(CURL *easy, const ServerAddress *address)
{
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    if (address->loopback) curl_easy_setopt(easy, CURLOPT_NOPROXY, "*");
    if (!address->pin[0] || curl_easy_setopt(easy, CURLOPT_PINNEDPUBLICKEY, address->pin) != CURLE_OK) return;
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
}

static void add_header(HttpCall *call, char *line)
{
    call->headers = memory_require(curl_slist_append(call->headers, line));
    free(line);
}

static void set_body(HttpCall *call)
{
    const ByteList *body = &call->request.body;
    add_header(call, text_duplicate("Content-Type: application/octet-stream"));
    curl_easy_setopt(call->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body->count);
    curl_easy_setopt(call->easy, CURLOPT_POSTFIELDS, body->count ? (const char *)body->items : "");
}

static void begin(HttpCall *call)
{
    const HttpRequest *request = &call->request;
    CURL *easy = call->easy = memory_require(curl_easy_init());
    char *url = text_format("%s%s", call->address.url, request->path);
    curl_easy_setopt(easy, CURLOPT_URL, url);
    free(url);
    set_trust(easy, &call->address);
    add_header(call, text_format("Authorization: Bearer %s", call->address.token));
    if (request->from_byte > 0)
        add_header(call, text_format("Range: bytes=%lld-", (long long)request->from_byte));
    if (request->post) set_body(call);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "tactus/" TACTUS_VERSION);
    if (!request->on_data && !call->address.loopback) curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)RECEIVE_BYTES);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, call);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, call->curl_message);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, call);
    curl_multi_add_handle(call->http->multi, easy);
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

static void end(HttpCall *call)
{
    if (call->easy) curl_multi_remove_handle(call->http->multi, call->easy);
    curl_easy_cleanup(call->easy);
    curl_slist_free_all(call->headers);
    hub_call(call->http->hub, deliver, call);
}

static void explain_failure(CURLcode result, const char *curl_message, const char *host, Error *err)
{
    const char *cause = curl_message[0] ? curl_message : curl_easy_strerror(result);
    log_debug("the call to %s failed: %s", host, cause);
    switch (result) {
    case CURLE_SSL_PINNEDPUBKEYNOTMATCH:
        error_fill(err, ERROR_WRONG_PIN,
                   "the key of %s does not match the pin in its address, so it may be another machine; "
                   "ask its owner for the current address",
                   host);
        break;
    case CURLE_PEER_FAILED_VERIFICATION:
        error_fill(err, ERROR_WRONG_PIN,
                   "the certificate of %s is not trusted, and its address has no pin to check it by (%s)",
                   host, cause);
        break;
    case CURLE_COULDNT_RESOLVE_HOST:
        error_fill(err, ERROR_NETWORK, "cannot find the server %s; check its address and your connection",
                   host);
        break;
    case CURLE_COULDNT_CONNECT:
        error_fill(err, ERROR_NETWORK, "cannot connect to the server %s; check that it is running", host);
        break;
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        error_fill(err, ERROR_NETWORK, "the connection to the server %s broke off", host);
        break;
    case CURLE_SSL_CONNECT_ERROR:
        error_fill(err, ERROR_NETWORK,
                   "cannot make a secure connection to the server %s; it may be restarting, or its address "
                   "may be wrong",
                   host);
        break;
    default:
        error_fill(err, ERROR_NETWORK, "cannot talk to the server %s: %s", host, curl_easy_strerror(result));
    }
}

static void read_hash_header(CURL *easy, const char *name, char hash[SONG_HASH_SIZE])
{
    struct curl_header *header = NULL;
    if (curl_easy_header(easy, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK &&
        strspn(header->value, "0123456789abcdef") == SONG_HASH_SIZE - 1)
        text_copy(hash, SONG_HASH_SIZE, header->value);
}

static void judge(HttpCall *call, CURLcode result)
{
    HttpReply *reply = &call->reply;
    curl_easy_getinfo(call->easy, CURLINFO_RESPONSE_CODE, &reply->status);
    read_hash_header(call->easy, "Tactus-Audio-Sha256", reply->file_hash);
    read_hash_header(call->easy, "Tactus-Recording", reply->recording);
    if (reply->error.code != ERROR_NONE) return;
    if (result != CURLE_OK)
        explain_failure(result, call->curl_message, call->address.host, &reply->error);
    else if (!is_success(reply->status))
        failure_of_status(reply->status, &reply->body, call->address.host, &reply->error);
    else
        reply->ok = true;
}

/* Also starts the watchdog, on the first look. */
static bool has_stalled(HttpCall *call, bool is_new)
{
    pthread_mutex_lock(&call->lock);
    int64_t now_us = clock_now_us();
    if (!call->cancelled && is_new) *call->request.life_us = now_us;
    double idle_s = call->cancelled ? 0 : (double)(now_us - *call->request.life_us) / US_PER_SECOND;
    pthread_mutex_unlock(&call->lock);
    double limit_s = call->request.idle_timeout_s;
    if (limit_s <= 0 || idle_s <= limit_s) return false;
    error_fill(&call->reply.error, ERROR_STALLED, "the connection stalled: nothing came from %s for %g s",
               call->address.host, limit_s);
    return true;
}

static bool is_over(const HttpCall *call)
{
    return call->cancelled || call->reply.ok || call->reply.error.code != ERROR_NONE;
}

/* False once it is time to stop. */
static bool admit_incoming(Http *http)
{
    pthread_mutex_lock(&http->lock);
    bool stopping = http->stopping;
    LIST_EACH(call, &http->incoming) LIST_PUSH(&http->calls, *call);
    http->incoming.count = 0;
    pthread_mutex_unlock(&http->lock);
    return !stopping;
}

static void tend_calls(Http *http)
{
    size_t kept = 0;
    LIST_EACH(entry, &http->calls) {
        HttpCall *call = *entry;
        if (is_over(call) || has_stalled(call, !call->easy)) {
            end(call);
            continue;
        }
        if (!call->easy) begin(call);
        http->calls.items[kept++] = call;
    }
    http->calls.count = kept;
}

static void transfer(Http *http)
{
    int count = 0;
    curl_multi_perform(http->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(http->multi, &count));) {
        char *call = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &call);
        judge((HttpCall *)call, message->data.result);
    }
}

static void *serve(void *context)
{
    Http *http = context;
    while (admit_incoming(http)) {
        transfer(http);
        tend_calls(http);
        curl_multi_poll(http->multi, NULL, 0, http->calls.count ? WATCHDOG_MS : IDLE_MS, NULL);
    }
    LIST_EACH(call, &http->calls) end(*call);
    return NULL;
}

Http *http_new(Hub *hub)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    Http *http = NEW(Http);
    http->hub = hub;
    http->multi = memory_require(curl_multi_init());
    pthread_mutex_init(&http->lock, NULL);
    http->thread = thread_start(serve, http);
    return http;
}

static void unlock_and_wake(Http *http)
{
    if (http->destination != DESTINATION_HELD || http->stopping) {
        LIST_EACH(call, &http->held) {
            (*call)->address = http->address;
            if (http->destination == DESTINATION_REFUSED) (*call)->reply.error = http->refusal;
            LIST_PUSH(&http->incoming, *call);
        }
        http->held.count = 0;
    }
    pthread_mutex_unlock(&http->lock);
    curl_multi_wakeup(http->multi);
}

void http_free(Http *http)
{
    if (!http) return;
    pthread_mutex_lock(&http->lock);
    http->stopping = true;
    unlock_and_wake(http);
    pthread_join(http->thread, NULL);
    curl_multi_cleanup(http->multi);
    curl_global_cleanup();
    pthread_mutex_destroy(&http->lock);
    LIST_RELEASE(&http->calls);
    LIST_RELEASE(&http->held);
    LIST_RELEASE(&http->incoming);
    free(http);
}

void http_use(Http *http, const ServerAddress *address)
{
    pthread_mutex_lock(&http->lock);
    http->destination = DESTINATION_OPEN;
    http->address = *address;
    unlock_and_wake(http);
}

void http_refuse(Http *http, const Error *why)
{
    pthread_mutex_lock(&http->lock);
    http->destination = DESTINATION_REFUSED;
    http->refusal = *why;
    unlock_and_wake(http);
}

void http_hold(Http *http)
{
    pthread_mutex_lock(&http->lock);
    http->destination = DESTINATION_HELD;
    pthread_mutex_unlock(&http->lock);
}

HttpCall *http_send(Http *http, const HttpRequest *request)
{
    HttpCall *call = NEW(HttpCall);
    call->http = http;
    call->request = *request;
    call->request.path = text_duplicate(request->path);
    if (!request->life_us) call->request.life_us = &call->own_life_us;
    pthread_mutex_init(&call->lock, NULL);
    hub_expect_call(http->hub);
    pthread_mutex_lock(&http->lock);
    LIST_PUSH(&http->held, call);
    unlock_and_wake(http);
    return call;
}

void http_cancel(HttpCall **call)
{
    if (!*call) return;
    pthread_mutex_lock(&(*call)->lock);
    (*call)->cancelled = true;
    pthread_mutex_unlock(&(*call)->lock);
    *call = NULL;
}

char *http_escape(const char *text)
{
    char *escaped = memory_require(curl_easy_escape(NULL, text, 0));
    char *copy = text_duplicate(escaped);
    curl_free(escaped);
    return copy;
}
