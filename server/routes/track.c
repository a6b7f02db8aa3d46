/* GET and DELETE /v1/tracks/{id}. */
#include "server/routes/routes.h"

static bool describe_remote(const Call *call, const char *id, Track *out, Error *err)
{
    if (sources_describe(call->api->sources, id, out, &call->api->stopping, err)) return true;
    jobs_blame_source(err);
    return false;
}

bool call_describe(const Call *call, const char *id, StoredTrack *out, bool *is_stored, Error *err)
{
    *is_stored = store_find(call->api->store, id, out, err);
    if (!*is_stored && (err->code != ERROR_NOT_FOUND || !describe_remote(call, id, &out->track, err)))
        return false;
    out->track.cached &= *is_stored;
    return true;
}

bool route_track(const Call *call, Error *err)
{
    StoredTrack stored;
    bool is_stored = false;
    if (!call_describe(call, call->track_id, &stored, &is_stored, err)) return false;
    reply_json(call->request, 200,
               json_from_track_state(call->api, &stored.track, is_stored ? &stored : NULL));
    return true;
}

static bool delete_any(const Call *call, Error *err)
{
    Track track;
    bool was_in_work = jobs_cancel(call->api->jobs, call->track_id);
    bool was_known = catalogue_summary(call->api->catalogue, call->track_id, &(TrackSummary){0});
    bool was_stored = store_forget(call->api->store, call->track_id, err);
    if (was_stored || err->code == ERROR_NOT_FOUND) catalogue_forget(call->api->catalogue, call->track_id);
    if (was_stored) return true;
    /* A track that exists and was never fetched has nothing to delete, which is no failure. */
    return err->code == ERROR_NOT_FOUND &&
           (was_in_work || was_known || describe_remote(call, call->track_id, &track, err));
}

static bool delete_own_upload(const Call *call, Error *err)
{
    Api *api = call->api;
    StoredTrack stored;
    if (call->source == SOURCE_UPLOAD && !store_find(api->store, call->track_id, &stored, err)) return false;
    if (!store_withdraw_upload(api->store, call->track_id, call->caller.token_id, err)) return false;
    if (store_find(api->store, call->track_id, &stored, err)) return true;
    jobs_cancel(api->jobs, call->track_id);
    catalogue_forget(api->catalogue, call->track_id);
    return true;
}

bool route_delete(const Call *call, Error *err)
{
    if (!(call->caller.role == ROLE_OWNER ? delete_any : delete_own_upload)(call, err)) return false;
    reply_empty(call->request, 204);
    return true;
}
