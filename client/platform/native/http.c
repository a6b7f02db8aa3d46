/* One network thread makes every call, and keeps its connections open. */
#include "client/platform/http_transport.h"

#include <curl/curl.h>

#include "common/base/log.h"
#include "common/base/text.h"
#include "common/base/threads.h"
#include "common/base/version.h"

enum { RECEIVE_BYTES = 256 << 10, WATCHDOG_MS = 50, IDLE_MS = 60000 };

/* A call, as the network thread has it. */
typedef struct {
    HttpCall *call;
    CURL *easy;
    struct curl_slist *headers;
    bool is_done;
    char curl_message[CURL_ERROR_SIZE];
} Transfer;

struct HttpTransport {
    CURLM *multi;
    pthread_t thread;
    LIST(Transfer *) transfers; /* the network thread's */
    pthread_mutex_t lock;       /* guards the rest */
    LIST(HttpCall *) incoming;
    bool stopping;
};

static const char *header_value(CURL *easy, const char *name)
{
    struct curl_header *header = NULL;
    return curl_easy_header(easy, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : "";
}

static void read_answer(const Transfer *transfer)
{
    CURL *easy = transfer->easy;
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    http_call_answer(transfer->call, status, header_value(easy, "Tactus-Audio-Sha256"),
                     header_value(easy, "Tactus-Recording"));
}

static size_t receive(char *bytes, size_t one, size_t size, void *context)
{
    (void)one;
    Transfer *transfer = context;
    if (!transfer->call->reply.status) read_answer(transfer);
    return http_call_receive(transfer->call, bytes, size) ? size : 0;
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

static void add_header(Transfer *transfer, char *line)
{
    transfer->headers = memory_require(curl_slist_append(transfer->headers, line));
    free(line);
}

static void set_body(Transfer *transfer)
{
    const ByteList *body = &transfer->call->request.body;
    add_header(transfer, text_duplicate("Content-Type: application/octet-stream"));
    curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body->count);
    curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDS, body->count ? (const char *)body->items : "");
}

static Transfer *begin(HttpCall *call)
{
    const HttpRequest *request = &call->request;
    Transfer *transfer = NEW(Transfer);
    transfer->call = call;
    CURL *easy = transfer->easy = memory_require(curl_easy_init());
    char *url = text_format("%s%s", call->address.url, request->path);
    curl_easy_setopt(easy, CURLOPT_URL, url);
    free(url);
    set_trust(easy, &call->address);
    add_header(transfer, text_format("Authorization: Bearer %s", call->address.token));
    if (request->from_byte > 0)
        add_header(transfer, text_format("Range: bytes=%lld-", (long long)request->from_byte));
    if (request->post) set_body(transfer);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "tactus/" TACTUS_VERSION);
    /* Even on loopback, which may be the mouth of a tunnel. */
    if (!request->on_data) curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)RECEIVE_BYTES);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->curl_message);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_multi_add_handle(call->transport->multi, easy);
    return transfer;
}

static void end(HttpTransport *transport, Transfer *transfer)
{
    curl_multi_remove_handle(transport->multi, transfer->easy);
    curl_easy_cleanup(transfer->easy);
    curl_slist_free_all(transfer->headers);
    http_call_end(transfer->call);
    free(transfer);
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

static void finish(Transfer *transfer, CURLcode result)
{
    HttpCall *call = transfer->call;
    transfer->is_done = true;
    read_answer(transfer);
    if (result != CURLE_OK && !call->reply.error.code)
        explain_failure(result, transfer->curl_message, call->address.host, &call->reply.error);
}

/* False once it is time to stop. */
static bool admit_incoming(HttpTransport *transport)
{
    pthread_mutex_lock(&transport->lock);
    bool stopping = transport->stopping;
    LIST_EACH(call, &transport->incoming) LIST_PUSH(&transport->transfers, begin(*call));
    transport->incoming.count = 0;
    pthread_mutex_unlock(&transport->lock);
    return !stopping;
}

static void move_bytes(HttpTransport *transport)
{
    int count = 0;
    curl_multi_perform(transport->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(transport->multi, &count));) {
        char *transfer = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        finish((Transfer *)transfer, message->data.result);
    }
}

static void end_those_over(HttpTransport *transport)
{
    size_t kept = 0;
    LIST_EACH(transfer, &transport->transfers) {
        if ((*transfer)->is_done || !http_call_is_alive((*transfer)->call))
            end(transport, *transfer);
        else
            transport->transfers.items[kept++] = *transfer;
    }
    transport->transfers.count = kept;
}

static void *serve(void *context)
{
    HttpTransport *transport = context;
    while (admit_incoming(transport)) {
        move_bytes(transport);
        end_those_over(transport);
        curl_multi_poll(transport->multi, NULL, 0, transport->transfers.count ? WATCHDOG_MS : IDLE_MS, NULL);
    }
    LIST_EACH(transfer, &transport->transfers) end(transport, *transfer);
    return NULL;
}

HttpTransport *http_transport_new(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    HttpTransport *transport = NEW(HttpTransport);
    transport->multi = memory_require(curl_multi_init());
    pthread_mutex_init(&transport->lock, NULL);
    transport->thread = thread_start(serve, transport);
    return transport;
}

void http_transport_free(HttpTransport *transport)
{
    pthread_mutex_lock(&transport->lock);
    transport->stopping = true;
    pthread_mutex_unlock(&transport->lock);
    curl_multi_wakeup(transport->multi);
    pthread_join(transport->thread, NULL);
    curl_multi_cleanup(transport->multi);
    curl_global_cleanup();
    pthread_mutex_destroy(&transport->lock);
    LIST_RELEASE(&transport->transfers);
    LIST_RELEASE(&transport->incoming);
    free(transport);
}

void http_transport_start(HttpCall *call)
{
    HttpTransport *transport = call->transport;
    pthread_mutex_lock(&transport->lock);
    LIST_PUSH(&transport->incoming, call);
    pthread_mutex_unlock(&transport->lock);
    curl_multi_wakeup(transport->multi);
}

void http_transport_interrupt(HttpCall *call)
{
    curl_multi_wakeup(call->transport->multi);
}

char *http_escape(const char *text)
{
    char *escaped = memory_require(curl_easy_escape(NULL, text, 0));
    char *copy = text_duplicate(escaped);
    curl_free(escaped);
    return copy;
}
