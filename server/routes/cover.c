/* GET /v1/tracks/{id}/cover. */
#include "server/routes/routes.h"

#include "common/base/text.h"

static bool fetch_cover(const Call *call, const StoredTrack *stored, StoredCover *out, Error *err)
{
    Cover cover;
    if (!sources_cover(call->api->sources, call->track_id, &cover, &call->api->stopping, err)) {
        jobs_blame_source(err);
        return false;
    }
    *out = (StoredCover){.bytes = (char *)cover.bytes, .size = cover.size};
    text_copy(out->media_type, sizeof out->media_type, cover.media_type);
    /* Kept with the song if possible, for when the source is gone. */
    if (stored) store_put_cover(call->api->store, stored->audio_id, out, err);
    return true;
}

static bool load_cover(const void *context, Cover *out, Error *err)
{
    const Call *call = context;
    Store *store = call->api->store;
    StoredTrack stored;
    StoredCover cover;
    bool is_stored = store_hold(store, call->track_id, &stored, err);
    bool ok = is_stored && store_cover(store, stored.audio_id, &cover, err);
    if (!ok && err->code == ERROR_NOT_FOUND)
        ok = is_stored && stored.track.source == SOURCE_UPLOAD
                 ? error_set(err, ERROR_NOT_FOUND, "this upload has no cover")
                 : fetch_cover(call, is_stored ? &stored : NULL, &cover, err);
    if (is_stored) store_let_go(store, stored.audio_id);
    if (!ok) return false;
    *out = (Cover){(uint8_t *)cover.bytes, cover.size, "image/jpeg"};
    if (text_equal(cover.media_type, "image/png")) out->media_type = "image/png";
    if (text_equal(cover.media_type, "image/webp")) out->media_type = "image/webp";
    return true;
}

/* Only a few sizes are made, so that clients share them. */
static bool load_thumbnail(const Call *call, double size, Cover *out, Error *err)
{
    ThumbnailRequest request = {.track_id = call->track_id,
                                .side = THUMBNAIL_SMALLEST_SIDE,
                                .fetch = load_cover,
                                .context = call,
                                .cancel = &call->api->stopping};
    while (request.side < size) request.side *= 2;
    return catalogue_thumbnail(call->api->catalogue, request, out, err);
}

bool route_cover(const Call *call, Error *err)
{
    double size = 0;
    Cover cover;
    if (!request_number(call->request, "size", 1, THUMBNAIL_LARGEST_SIDE, &size, err) ||
        !(size > 0 ? load_thumbnail(call, size, &cover, err) : load_cover(call, &cover, err)))
        return false;
    Content *content = content_adopt((char *)cover.bytes, cover.size, cover.media_type);
    bool ok = reply_cache_check_share(call->api->replies, call->caller.token_id, err);
    if (ok) {
        reply_cache_add(call->api->replies, &(ReplyLabel){call->track_id, .token_id = call->caller.token_id},
                        content);
        reply_content(call->request, content);
    }
    content_release(content);
    return ok;
}
