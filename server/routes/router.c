/* Takes a request to its handler, past the checks that all of them share. */
#include "server/routes/routes.h"

#include <stdio.h>
#include <strings.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/http/fields.h"
#include "server/web/web.h"

#define ID_MARK "{id}"
#define TIMELINE_PARAMETERS "format|detector|preset|set|priority|wait"

/* The strictest is zero, so a route that forgets to say is closed. */
typedef enum { FOR_OWNER, FOR_PLAYERS, FOR_ANYONE } Access;

typedef struct {
    const char *method, *path;
    Handler *handle;
    Access access;
    /* Where a misspelt parameter would give a wrong answer, all that are allowed. Else NULL. */
    const char *parameters;
} Route;

static const Route routes[] = {
    {"GET", "/v1/tracks/{id}/timeline", route_timeline, FOR_PLAYERS, TIMELINE_PARAMETERS},
    {"GET", "/v1/tracks/{id}/events", route_events, FOR_PLAYERS, TIMELINE_PARAMETERS},
    {"GET", "/v1/tracks/{id}/audio", route_audio, FOR_PLAYERS, NULL},
    {"GET", "/v1/tracks/{id}/cover", route_cover, FOR_PLAYERS, NULL},
    {"GET", "/v1/tracks/{id}", route_track, FOR_PLAYERS, NULL},
    {"DELETE", "/v1/tracks/{id}", route_delete, FOR_OWNER, NULL},
    {"POST", "/v1/tracks", route_upload, FOR_PLAYERS, NULL},
    {"GET", "/v1/search", route_search, FOR_PLAYERS, "q|source|limit|cursor|wait"},
    {"GET", "/v1/lookup", route_lookup, FOR_PLAYERS, "title|artist|duration|source|wait"},
    {"GET", "/v1/sources", route_sources, FOR_PLAYERS, NULL},
    {"POST", "/v1/tools", route_install_tools, FOR_OWNER, NULL},
    {"GET", "/v1/settings", route_settings, FOR_PLAYERS, NULL},
    {"GET", "/metrics", route_metrics, FOR_PLAYERS, NULL},
    {"GET", "/v1/health", route_health, FOR_ANYONE, NULL},
    {"GET", "/v1/openapi.json", route_spec, FOR_ANYONE, NULL},
    {"GET", "/v1/timeline.schema.json", route_timeline_schema, FOR_ANYONE, NULL},
};

static const Route page_route = {"GET", "/", route_page, FOR_ANYONE, NULL};

/* An id too long to be one is cut to something that is not one either. */
static bool path_matches(const Route *route, const char *path, char id[static TRACK_ID_SIZE])
{
    const char *mark = strstr(route->path, ID_MARK);
    if (!mark) return text_equal(route->path, path);
    size_t prefix = (size_t)(mark - route->path);
    if (strncmp(route->path, path, prefix) != 0) return false;
    size_t length = strcspn(path + prefix, "/");
    if (length == 0 || !text_equal(path + prefix + length, mark + strlen(ID_MARK))) return false;
    snprintf(id, TRACK_ID_SIZE, "%.*s", length < TRACK_ID_SIZE ? (int)length : 0, path + prefix);
    return true;
}

/* NULL, after replying, if there is none. */
static const Route *find_route(Call *call)
{
    const char *path = request_path(call->request), *method = request_method(call->request);
    if (text_equal(method, "HEAD")) method = "GET";
    char allowed[64] = "";
    for (size_t i = 0; i <= COUNT_OF(routes); i++) {
        const Route *route = i < COUNT_OF(routes) ? &routes[i] : &page_route;
        if (route == &page_route ? !web_find(path) : !path_matches(route, path, call->track_id)) continue;
        if (text_equal(route->method, method)) return route;
        size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof allowed - used, "%s%s%s", used ? ", " : "", route->method,
                 text_equal(route->method, "GET") ? ", HEAD" : "");
    }
    Error err = {ERROR_NOT_FOUND, "there is no such call; /v1/openapi.json lists them"};
    if (text_ends_with(path, "/") || strstr(path, "//"))
        error_fill(&err, err.code, "the path has a slash too many or a part left empty, so %s", err.msg);
    if (*allowed) {
        error_fill(&err, ERROR_INVALID, "this call takes %s", allowed);
        reply_header(call->request, "Allow", "%s", allowed);
    }
    reply_problem_as(call->request, *allowed ? 405 : 404, &err);
    return NULL;
}

static bool check_caller(Call *call, const Route *route, Error *err)
{
    if (route->access == FOR_ANYONE) return true;
    char token[sizeof call->api->settings->server.player_tokens];
    bool has_token = field_bearer_token(request_header(call->request, "Authorization"), token, sizeof token);
    bool admitted = callers_admit(call->api->callers, has_token ? token : NULL, &call->caller, err);
    if (*call->caller.name) request_know_caller(call->request, call->caller.name);
    if (call->caller.retry_after_s)
        reply_header(call->request, "Retry-After", "%d", call->caller.retry_after_s);
    return admitted &&
           (route->access != FOR_OWNER || call->caller.is_owner ||
            error_set(err, ERROR_FORBIDDEN, "this call needs the owner's token, and that is a player's"));
}

static bool check_request(const Call *call, const Route *route, Error *err)
{
    if (strstr(route->path, ID_MARK)) {
        TrackId parsed;
        if (!track_id_parse(call->track_id, &parsed, err)) return false;
        request_label(call->request, route->path, call->track_id);
    }
    return !route->parameters || request_check_parameters(call->request, route->parameters, err);
}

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

/* True if that was the whole reply. */
static bool answer_cors(const Api *api, Request *request)
{
    const char *origin = request_header(request, "Origin");
    bool is_preflight = text_equal(request_method(request), "OPTIONS");
    if (api->cors_origins.count) reply_header(request, "Vary", "Origin");
    if (origin && is_allowed_origin(api, origin)) {
        reply_header(request, "Access-Control-Allow-Origin", "%s", origin);
        reply_header(request, "Access-Control-Expose-Headers",
                     "ETag, Retry-After, Content-Range, Location, Tactus-Audio-Sha256");
        if (is_preflight) {
            reply_header(request, "Access-Control-Allow-Methods", "GET, HEAD, POST, DELETE");
            reply_header(request, "Access-Control-Allow-Headers",
                         "Authorization, Content-Type, Range, If-Range, If-None-Match");
            reply_header(request, "Access-Control-Max-Age", "7200");
        }
    }
    if (is_preflight) reply_empty(request, 204);
    return is_preflight;
}

void api_handle(void *context, Request *request)
{
    Call call = {.api = context, .request = request};
    const Route *route = answer_cors(call.api, request) ? NULL : find_route(&call);
    if (!route) return;
    request_label(request, route->path, NULL);
    Error err = {0};
    if (!check_caller(&call, route, &err) || !check_request(&call, route, &err) ||
        !route->handle(&call, &err))
        reply_problem(request, &err);
}

/* Only the route is logged, never the path or the query: a token can be pasted into either. */
void api_ended(void *context, const RequestSummary *summary)
{
    Api *api = context;
    if (!summary->status) return;
    const char *route = summary->route ? summary->route : "other";
    metrics_count_request(api->metrics, route, summary->status, summary->duration_us);
    bool is_ours = summary->status >= 500 && summary->problem.code != ERROR_CANCELLED;
    bool is_refused = summary->status == 401 || summary->status == 403;
    LogLevel level = is_refused || api->settings->server.log_requests ? LOG_LEVEL_INFO : LOG_LEVEL_DEBUG;
    if (is_ours) level = LOG_LEVEL_WARN;
    if (!log_enabled(level)) return;
    char status[16], duration_ms[32];
    snprintf(status, sizeof status, "%d", summary->status);
    snprintf(duration_ms, sizeof duration_ms, "%.1f", (double)summary->duration_us / US_PER_MS);
    log_fields(level, "request", "method", summary->route ? summary->method : "", "route", route, "status",
               status, "ms", duration_ms, "caller", summary->caller, "track", summary->track_id,
               is_ours ? "cause" : NULL, summary->problem.msg, NULL);
}
