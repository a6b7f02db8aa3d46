/* Takes a request to its handler, past the checks that all of them share. */
#include "server/routes/routes.h"

#include <stdio.h>

#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/http/fields.h"
#include "server/web/web.h"

#define ID_MARK "{id}"
#define TIMELINE_PARAMETERS "format|detector|preset|set|priority|wait"

typedef struct {
    const char *method, *path;
    Handler *handle;
    Role role;
    const char *parameters;
} Route;

#define ROUTE(method, path, handler, role, parameters) {method, path, handler, role, parameters},
static const Route routes[] = {
#include "server/routes/routes.def"
};
#undef ROUTE

static const Route page_route = {"GET", "/", route_page, ROLE_ANYONE, NULL};

/* Copies the part of the path that stands where the route has braces. One that is too long becomes empty. */
static bool path_matches(const Route *route, const char *path, char part[static TRACK_ID_SIZE])
{
    const char *mark = strchr(route->path, '{');
    if (!mark) return text_equal(route->path, path);
    size_t prefix = (size_t)(mark - route->path);
    if (strncmp(route->path, path, prefix) != 0) return false;
    size_t length = strcspn(path + prefix, "/");
    if (length == 0 || !text_equal(path + prefix + length, strchr(mark, '}') + 1)) return false;
    snprintf(part, TRACK_ID_SIZE, "%.*s", length < TRACK_ID_SIZE ? (int)length : 0, path + prefix);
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
    if (route->role == ROLE_ANYONE) return true;
    char token[sizeof call->api->settings->server.player_tokens];
    bool has_token = field_bearer_token(request_header(call->request, "Authorization"), token, sizeof token);
    const Caller *caller = &call->caller;
    bool admitted = callers_admit(call->api->callers, has_token ? token : NULL, &call->caller, err);
    if (caller->token_id && !request_know_caller(call->request, caller->name, caller->token_id, err))
        return false;
    if (caller->retry_after_s) reply_header(call->request, "Retry-After", "%d", caller->retry_after_s);
    if (!admitted || caller->role <= route->role) return admitted;
    return error_set(err, ERROR_FORBIDDEN, "%s",
                     caller->role == ROLE_MONITOR
                         ? "this token can only read /metrics"
                         : "this call needs the owner's token, and that is a player's");
}

static bool check_request(Call *call, const Route *route, Error *err)
{
    bool has_id = strstr(route->path, ID_MARK) != NULL;
    if (has_id) {
        TrackId parsed;
        if (!track_id_parse(call->track_id, &parsed, err)) return false;
        call->source = parsed.source;
        request_label(call->request, route->path, call->track_id);
    }
    if (route->parameters && !request_check_parameters(call->request, route->parameters, err)) return false;
    /* Done here, so that no route can answer from the copy of a song that has changed since. */
    if (has_id && call->source != SOURCE_UPLOAD && text_equal(route->method, "GET"))
        jobs_drop_if_changed(call->api->jobs, call->track_id, &call->api->stopping);
    return true;
}

bool call_with_retry(Handler *handler, const Call *call, Error *err)
{
    return handler(call, err) || (err->code == ERROR_DAMAGED && handler(call, err));
}

static json_t *spotify_problem(const Error *err, int status)
{
    return json_pack("{s{si, ss}}", "error", "status", status, "message", err->msg);
}

void api_handle(void *context, Request *request)
{
    if (text_starts_with(request_path(request), "/spotify/"))
        request_shape_problems(request, spotify_problem);
    Call call = {.api = context, .request = request};
    const Route *route = cors_answer(call.api, request) ? NULL : find_route(&call);
    if (!route) return;
    request_label(request, route->path, NULL);
    Error err = {0};
    if (!check_caller(&call, route, &err) || !check_request(&call, route, &err) ||
        !route->handle(&call, &err))
        reply_problem(request, &err);
}
