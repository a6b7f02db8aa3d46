#include "client/net/failure.h"

#include "client/net/api.h"
#include "common/base/text.h"

#define PROBLEM_PREFIX "urn:tactus:"

void failure_of_transfer(CURLcode result, const char *curl_message, const char *host, Error *err)
{
    const char *cause = curl_message[0] ? curl_message : curl_easy_strerror(result);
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
        error_fill(err, ERROR_NETWORK, "the connection to the server %s broke off", host);
        break;
    default: error_fill(err, ERROR_NETWORK, "cannot talk to the server %s: %s", host, cause);
    }
}

void failure_of_status(long status, const ByteList *body, const char *host, Error *err)
{
    json_t *problem = json_loadb((const char *)body->items, body->count, 0, NULL);
    if (status == 401)
        error_fill(err, ERROR_UNAUTHORIZED,
                   "the server %s refused the token in its address; ask its owner for a new one", host);
    else if (api_text(problem, "detail")[0])
        failure_of_problem(problem, err);
    else if (status >= 500)
        error_fill(err, ERROR_UNAVAILABLE, "the server %s is out of order (HTTP %ld)", host, status);
    else
        error_fill(err, ERROR_UPSTREAM, "%s does not answer as a Tactus server (HTTP %ld); check the address",
                   host, status);
    json_decref(problem);
}

void failure_of_problem(const json_t *problem, Error *err)
{
    const char *type = api_text(problem, "type");
    ErrorCode code =
        error_code_from_name(text_starts_with(type, PROBLEM_PREFIX) ? type + strlen(PROBLEM_PREFIX) : "");
    /* The server's trouble with its own network must not pass for ours. */
    if (code == ERROR_NONE || code == ERROR_NETWORK) code = ERROR_UPSTREAM;
    const char *detail = api_text(problem, "detail");
    error_fill(err, code, "%s", detail[0] ? detail : "the server gave up without saying why");
}

bool failure_is_outage(const Error *err)
{
    return err->code == ERROR_NETWORK || err->code == ERROR_STALLED || err->code == ERROR_UNAVAILABLE;
}
