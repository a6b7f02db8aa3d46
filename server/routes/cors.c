/* Lets pages from the origins in cors.origins call the API. */
#include "server/routes/routes.h"

#include <strings.h>

#include "common/base/text.h"

static bool is_allowed_origin(const Api *api, const char *origin)
{
    size_t length = strlen(origin);
    LIST_EACH(allowed, &api->cors_origins) {
        if (text_equal(*allowed, "*")) return true;
        /* As copied from a browser's address bar, it ends in a slash. */
        if (strncasecmp(*allowed, origin, length) == 0 &&
            (!(*allowed)[length] || text_equal(*allowed + length, "/")))
            return true;
    }
    return false;
}

bool cors_answer(const Api *api, Request *request)
{
    const char *origin = request_header(request, "Origin");
    bool is_preflight = text_equal(request_method(request), "OPTIONS");
    if (api->cors_origins.count) reply_header(request, "Vary", "Origin");
    if (origin && is_allowed_origin(api, origin)) {
        reply_header(request, "Access-Control-Allow-Origin", "%s", origin);
        reply_header(request, "Access-Control-Expose-Headers",
                     "ETag, Retry-After, Content-Range, Content-Disposition, Location, "
                     "Tactus-Audio-Sha256, Tactus-Recording");
        if (is_preflight) {
            reply_header(request, "Access-Control-Allow-Methods", "GET, HEAD, POST, PATCH, DELETE");
            reply_header(request, "Access-Control-Allow-Headers",
                         "Authorization, Content-Type, Range, If-Range, If-None-Match");
            reply_header(request, "Access-Control-Max-Age", "7200");
        }
    }
    if (is_preflight) reply_empty(request, 204);
    return is_preflight;
}
