/* The JSON objects that several calls return. */
#include "server/routes/routes.h"

static const char *const stage_names[] = {
    [STAGE_QUEUED] = "queued",       [STAGE_CONNECTING] = "connecting", [STAGE_DOWNLOADING] = "downloading",
    [STAGE_ANALYZING] = "analyzing", [STAGE_READY] = "ready",           [STAGE_FAILED] = "failed",
};

json_t *json_from_track(const Track *track)
{
    return json_pack("{ss, ss, ss, ss, so?, ss, sb}", "id", track->id, "title", track->title, "artist",
                     track->artist, "album", track->album, "duration",
                     track->duration_s > 0 ? json_real(track->duration_s) : NULL, "source",
                     source_name(track->source), "cached", track->cached);
}

json_t *json_from_track_state(Api *api, const Track *track, const StoredTrack *stored)
{
    json_t *object = json_from_track(track);
    const char *state = stored ? "stored" : "remote";
    Error ignored;
    Progress progress;
    if (stored && store_attachment(api->store, stored->audio_id, api->default_variant.key, NULL, &ignored)) {
        state = stage_names[STAGE_READY];
    } else if (jobs_progress(api->jobs, track->id, &progress)) {
        state = stage_names[progress.stage];
        if (progress.stage == STAGE_FAILED)
            json_object_set_new(object, "error", problem_to_json(&progress.error));
    }
    json_object_set_new(object, "state", json_string(state));
    if (stored)
        json_object_update_new(
            object, json_pack("{sI, ss}", "size", (json_int_t)stored->size_bytes, "sha256", stored->sha256));
    return object;
}

json_t *json_from_progress(const Progress *progress)
{
    return json_pack("{ss, sI, so?, ss*, so*}", "stage", stage_names[progress->stage], "bytes_done",
                     (json_int_t)progress->done_bytes, "bytes_total",
                     progress->total_bytes == SIZE_UNKNOWN ? NULL : json_integer(progress->total_bytes),
                     "sha256", *progress->sha256 ? progress->sha256 : NULL, "error",
                     progress->stage == STAGE_FAILED ? problem_to_json(&progress->error) : NULL);
}
