/* GET /spotify/v1/tracks and /spotify/v1/audio-analysis. */
#include "server/routes/spotify.h"

#include "common/base/text.h"

enum { MOST_TRACKS = 50 };

static json_t *describe(const Call *call, const char *track_id, Error *err)
{
    StoredTrack found;
    jobs_drop_if_changed(call->api->jobs, track_id, &call->api->stopping);
    if (!call_describe(call, track_id, &found, &(bool){false}, err)) return NULL;
    ListedTrack listed = catalogue_describe(call->api->catalogue, &found.track);
    return spotify_track(spotify_origin(call).text, &listed.track);
}

bool route_spotify_track(const Call *call, Error *err)
{
    char track_id[TRACK_ID_SIZE];
    json_t *track = spotify_track_in_path(call, track_id, err) ? describe(call, track_id, err) : NULL;
    if (track) reply_json(call->request, 200, track);
    return track != NULL;
}

/* Null means that there is no such track, so a source that fails makes the whole call fail. */
bool route_spotify_tracks(const Call *call, Error *err)
{
    TextList ids;
    if (!spotify_tracks_in_batch(call, MOST_TRACKS, &ids, err)) return false;
    json_t *tracks = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < ids.count; i++) {
        bool is_ours = *ids.items[i];
        json_t *track = is_ours ? describe(call, ids.items[i], err) : NULL;
        ok = track || !is_ours || err->code == ERROR_NOT_FOUND;
        json_array_append_new(tracks, track ? track : json_null());
    }
    if (ok) reply_json(call->request, 200, json_pack("{sO}", "tracks", tracks));
    json_decref(tracks);
    text_list_release(&ids);
    return ok;
}

static bool reply_with_analysis(const Call *call, Error *err)
{
    TimelineQuery query = {.format = timeline_format_find("spotify", err), .wait_s = WAIT_UNTIL_DONE_S};
    query.variant = variant_make(&call->api->settings->table, query.format);
    return call_requester(call, &query.requester, err) && reply_with_timeline(call, &query, err);
}

bool route_spotify_analysis(const Call *call, Error *err)
{
    Call for_track = *call;
    if (!spotify_track_in_path(call, for_track.track_id, err)) return false;
    jobs_drop_if_changed(call->api->jobs, for_track.track_id, &call->api->stopping);
    return call_with_retry(reply_with_analysis, &for_track, err);
}
