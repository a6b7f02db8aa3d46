/* A track's description, its cover, and forgetting it. */
#include "server/routes/routes.h"

#include "common/base/text.h"

static bool describe_remote(const Call *call, Track *out, Error *err)
{
    if (sources_describe(call->api->sources, call->track_id, out, &call->api->stopping, err)) return true;
    jobs_blame_source(err);
    return false;
}

bool route_track(const Call *call, Error *err)
{
    StoredTrack stored;
    bool is_stored = store_find(call->api->store, call->track_id, &stored, err);
    if (!is_stored && (err->code != ERROR_NOT_FOUND || !describe_remote(call, &stored.track, err)))
        return false;
    stored.track.cached &= is_stored;
    reply_json(call->request, 200,
               json_from_track_state(call->api, &stored.track, is_stored ? &stored : NULL));
    return true;
}

bool route_delete(const Call *call, Error *err)
{
    Track track;
    bool was_in_work = jobs_cancel(call->api->jobs, call->track_id);
    /* A track that exists and was never fetched is as forgotten as it can be. */
    if (!store_forget(call->api->store, call->track_id, err) &&
        (err->code != ERROR_NOT_FOUND || (!was_in_work && !describe_remote(call, &track, err))))
        return false;
    reply_empty(call->request, 204);
    return true;
}

static bool fetch_cover(const Call *call, const StoredTrack *stored, Attachment *out, Error *err)
{
    Cover cover;
    if (!sources_cover(call->api->sources, call->track_id, &cover, &call->api->stopping, err)) {
        jobs_blame_source(err);
        return false;
    }
    *out = (Attachment){.bytes = (char *)cover.bytes, .size = cover.size};
    text_copy(out->media_type, sizeof out->media_type, cover.media_type);
    /* Kept with the song if possible, for when the source is gone. */
    if (stored) store_attach(call->api->store, stored->audio_id, COVER_ATTACHMENT, out, err);
    return true;
}

bool route_cover(const Call *call, Error *err)
{
    Store *store = call->api->store;
    StoredTrack stored;
    Attachment cover;
    bool is_stored = store_hold(store, call->track_id, &stored, err);
    bool ok = is_stored && store_attachment(store, stored.audio_id, COVER_ATTACHMENT, &cover, err);
    if (!ok && err->code == ERROR_NOT_FOUND)
        ok = is_stored && stored.track.source == SOURCE_UPLOAD
                 ? error_set(err, ERROR_NOT_FOUND, "this upload has no cover")
                 : fetch_cover(call, is_stored ? &stored : NULL, &cover, err);
    if (is_stored) store_let_go(store, stored.audio_id);
    if (!ok) return false;
    Content *content = content_adopt(cover.bytes, cover.size, cover.media_type);
    reply_content(call->request, content);
    content_release(content);
    return true;
}
