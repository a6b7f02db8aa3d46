/* GET /v1/search and /v1/lookup. */
#include "server/routes/routes.h"

#include "common/base/text.h"
#include "server/search/search.h"

#define DEFAULT_WAIT_S 5

json_t *json_with_outcome(json_t *object, const SearchOutcome *outcome)
{
    json_t *pending = json_array(), *errors = json_array();
    for (SourceKind source = 0; source < SOURCE_COUNT; source++) {
        const char *name = source_name(source);
        if (outcome->pending[source]) json_array_append_new(pending, json_string(name));
        if (outcome->failed[source])
            json_array_append_new(
                errors, json_pack("{ss, ss}", "source", name, "detail", outcome->errors[source].msg));
    }
    json_object_set_new(object, "pending", pending);
    json_object_set_new(object, "errors", errors);
    return object;
}

bool route_search(const Call *call, Error *err)
{
    Request *request = call->request;
    SearchRequest search = {.query = request_parameter(request, "q"),
                            .sources = request_parameter(request, "source"),
                            .cursor = request_parameter(request, "cursor"),
                            .wait_s = DEFAULT_WAIT_S,
                            .cancel = &call->api->stopping};
    double limit = 0;
    if (!request_number(request, "limit", 1, SEARCH_MAX_LIMIT, &limit, err) ||
        !request_number(request, "wait", 0, LONGEST_WAIT_S, &search.wait_s, err))
        return false;
    search.limit = (int)limit;
    SearchResult result;
    if (!search_run(call->api->sources, &search, &result, err)) return false;
    json_t *tracks = json_array();
    LIST_EACH(track, &result.tracks) json_array_append_new(tracks, json_from_track(call->api, track));
    json_t *found = json_pack("{so, ss?}", "tracks", tracks, "next", *result.next ? result.next : NULL);
    reply_json(request, 200, json_with_outcome(found, &result.outcome));
    search_result_release(&result);
    return true;
}

static bool refuse_match(const LookupResult *result, Error *err)
{
    error_fill(err, ERROR_NOT_FOUND, "no song matches well enough; the best confidence was %.2f",
               result->confidence);
    for (SourceKind source = 0; source < SOURCE_COUNT; source++) {
        if (result->outcome.pending[source])
            error_fill(err, err->code, "%s; %s is still searching", err->msg, source_name(source));
        if (result->outcome.failed[source])
            error_fill(err, err->code, "%s; %s failed", err->msg, source_name(source));
    }
    return false;
}

bool route_lookup(const Call *call, Error *err)
{
    Request *request = call->request;
    LookupRequest lookup = {.artist = request_parameter(request, "artist"),
                            .title = request_parameter(request, "title"),
                            .sources = request_parameter(request, "source"),
                            .wait_s = DEFAULT_WAIT_S,
                            .cancel = &call->api->stopping};
    if (!lookup.title) return error_set(err, ERROR_INVALID, "a look-up needs a title");
    LookupResult result;
    if (!request_number(request, "duration", 0, TIMELINE_LONGEST_SECONDS, &lookup.duration_s, err) ||
        !request_number(request, "wait", 0, LONGEST_WAIT_S, &lookup.wait_s, err) ||
        !search_lookup(call->api->sources, &lookup, &result, err))
        return false;
    if (!result.found) return refuse_match(&result, err);
    json_t *match = json_pack("{so, sf}", "track", json_from_track(call->api, &result.track), "confidence",
                              result.confidence);
    reply_json(request, 200, json_with_outcome(match, &result.outcome));
    return true;
}
