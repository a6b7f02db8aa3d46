/* GET /spotify/v1/audio-features. */
#include "server/routes/spotify.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"

enum { MOST_FEATURES = 100 };

/* A song whose features are wanted. If they are not known, `waiter` holds its analysis. */
typedef struct {
    const char *track_id;
    json_t *features;
    Waiter waiter;
} Wanted;

/* If the source cannot say whether the song has changed, it is taken to be the same. */
static bool find_known(Api *api, const char *track_id, TrackSummary *out)
{
    char stamp[SOURCE_STAMP_SIZE];
    return catalogue_summary(api->catalogue, track_id, out) &&
           (!sources_stamp(api->sources, track_id, stamp, &api->stopping) ||
            catalogue_find_song(api->catalogue, track_id, stamp, &(KnownSong){0}));
}

static bool start(const Call *call, const char *track_id, Wanted *out, Error *err)
{
    Api *api = call->api;
    *out = (Wanted){.track_id = track_id};
    TrackSummary known;
    if (find_known(api, track_id, &known)) {
        out->features = spotify_features(spotify_origin(call).text, track_id, &known.song);
        return true;
    }
    Requester requester;
    if (!call_requester(call, &requester, err)) return false;
    jobs_drop_if_changed(api->jobs, track_id, &api->stopping);
    AnalysisJob *job = jobs_analyze(api->jobs, track_id, &api->default_variant, requester, err);
    if (job) out->waiter = waiter_for_job(call, requester.priority, job);
    return job != NULL;
}

static json_t *features_from_job(const Call *call, const Wanted *wanted, Error *err)
{
    Timeline timeline = {0};
    json_t *features = NULL;
    gate_enter(&call->api->rendering, &(Demand){.token_id = call->caller.token_id});
    if (analysis_job_read_timeline(wanted->waiter.job, &timeline, err)) {
        SongSummary summary = song_summary_of(&timeline);
        features = spotify_features(spotify_origin(call).text, wanted->track_id, &summary);
    }
    timeline_release(&timeline);
    gate_leave(&call->api->rendering);
    return features;
}

/* NULL if the analysis fails or is not done by the deadline, after which it goes on. */
static json_t *finish(const Call *call, Wanted *wanted, int64_t deadline_us, Error *err)
{
    if (!wanted->waiter.job) return wanted->features;
    Progress progress = waiter_await_job(&wanted->waiter, deadline_us);
    *err =
        progress.stage < JOB_READY ? (Error){ERROR_TIMEOUT, "the analysis is not done yet"} : progress.error;
    json_t *features = progress.stage == JOB_READY ? features_from_job(call, wanted, err) : NULL;
    waiter_release(&wanted->waiter);
    return features;
}

static bool reply_with_features(const Call *call, Error *err)
{
    char track_id[TRACK_ID_SIZE];
    Wanted wanted;
    if (!spotify_track_in_path(call, track_id, err) || !start(call, track_id, &wanted, err)) return false;
    json_t *features =
        finish(call, &wanted, clock_now_us() + (int64_t)WAIT_UNTIL_DONE_S * US_PER_SECOND, err);
    if (features) reply_json(call->request, 200, features);
    return features != NULL;
}

bool route_spotify_features(const Call *call, Error *err)
{
    return call_with_retry(reply_with_features, call, err);
}

bool route_spotify_batch_features(const Call *call, Error *err)
{
    int64_t deadline_us = clock_now_us() + SPOTIFY_WAIT_S * US_PER_SECOND;
    TextList ids;
    if (!spotify_tracks_in_batch(call, MOST_FEATURES, &ids, err)) return false;
    Wanted wanted[MOST_FEATURES] = {0};
    Error ignored;
    for (size_t i = 0; i < ids.count; i++)
        if (*ids.items[i]) start(call, ids.items[i], &wanted[i], &ignored);
    json_t *all = json_array();
    for (size_t i = 0; i < ids.count; i++) {
        json_t *features = finish(call, &wanted[i], deadline_us, &ignored);
        json_array_append_new(all, features ? features : json_null());
    }
    reply_json(call->request, 200, json_pack("{so}", "audio_features", all));
    text_list_release(&ids);
    return true;
}
