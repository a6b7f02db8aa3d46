/* The JSON objects that several calls return. */
#include "server/routes/routes.h"

#include <math.h>

#include "common/timeline/key_names.h"

static const char *const stage_names[] = {
    [JOB_QUEUED] = "queued",       [JOB_CONNECTING] = "connecting", [JOB_DOWNLOADING] = "downloading",
    [JOB_ANALYZING] = "analyzing", [JOB_READY] = "ready",           [JOB_FAILED] = "failed",
};

static json_t *json_from_names(const Track *track)
{
    json_t *object = json_pack("{ss, ss, ss, ss, so?, ss, sb}", "id", track->id, "title", track->title,
                               "artist", track->artist, "album", track->album, "duration",
                               track->duration_s > 0 ? json_real(track->duration_s) : NULL, "source",
                               source_name(track->source), "cached", track->cached);
    if (*track->album_artist) json_object_set_new(object, "album_artist", json_string(track->album_artist));
    if (*track->genre) json_object_set_new(object, "genre", json_string(track->genre));
    if (*track->isrc) json_object_set_new(object, "isrc", json_string(track->isrc));
    if (track->disc_number > 0) json_object_set_new(object, "disc_number", json_integer(track->disc_number));
    if (track->track_number > 0)
        json_object_set_new(object, "track_number", json_integer(track->track_number));
    return object;
}

static json_t *json_from_thousandths(double value)
{
    return json_real(round(1000 * value) / 1000);
}

static json_t *json_from_key(SongKey key)
{
    if (!key.found) return json_null();
    KeyNames names = key_names(key);
    return json_pack("{si, ss, so, ss, ss}", "tonic", key.tonic, "mode", key.is_minor ? "minor" : "major",
                     "confidence", json_from_thousandths(key.confidence), "name", names.name, "camelot",
                     names.camelot);
}

static json_t *json_from_stars(const TrackSummary *summary)
{
    json_t *modes = json_object();
    for (LevelMode mode = 0; mode < MODE_COUNT; mode++) {
        json_t *stars = json_object();
        for (Difficulty difficulty = 0; difficulty < DIFFICULTY_COUNT; difficulty++)
            json_object_set_new(stars, difficulty_names[difficulty],
                                json_real(summary->stars_tenths[mode][difficulty] / 10.0));
        json_object_set_new(modes, level_mode_names[mode], stars);
    }
    return modes;
}

json_t *json_from_listed_track(const ListedTrack *listed)
{
    json_t *object = json_from_names(&listed->track);
    if (*listed->album_id) json_object_set_new(object, "album_id", json_string(listed->album_id));
    if (!listed->is_analyzed) return object;
    const SongSummary *song = &listed->summary.song;
    json_object_set_new(object, "recording", json_string(listed->summary.recording));
    json_object_set_new(object, "tempo", json_from_thousandths(song->tempo));
    json_object_set_new(object, "meter", json_integer(song->meter));
    json_object_set_new(object, "loudness", json_from_thousandths(song->loudness));
    json_object_set_new(object, "energy", json_from_thousandths(song->energy));
    json_object_set_new(object, "key", json_from_key(song->key));
    json_object_set_new(object, "stars", json_from_stars(&listed->summary));
    return object;
}

json_t *json_from_track(Api *api, const Track *track)
{
    ListedTrack listed = catalogue_describe(api->catalogue, track);
    return json_from_listed_track(&listed);
}

static bool has_default_timeline(Api *api, const StoredTrack *stored)
{
    AnalysisKey key = variant_key(&api->default_variant, stored->recording);
    return store_analysis(api->store, &key, ANALYSIS_PEEK, &(StoredAnalysis){0}, &(Error){0}) ||
           catalogue_has_recording(api->catalogue, stored->recording);
}

json_t *json_from_track_state(Api *api, const Track *track, const StoredTrack *stored)
{
    json_t *object = json_from_track(api, track);
    const char *state = stored ? "stored" : "remote";
    Progress progress;
    if (stored && has_default_timeline(api, stored)) {
        state = stage_names[JOB_READY];
    } else if (jobs_progress(api->jobs, track->id, &progress)) {
        state = stage_names[progress.stage];
        if (progress.stage == JOB_FAILED)
            json_object_set_new(object, "error", problem_to_json(&progress.error));
    }
    json_object_set_new(object, "state", json_string(state));
    if (stored)
        json_object_update_new(object, json_pack("{sI, ss, ss*}", "size", (json_int_t)stored->size_bytes,
                                                 "sha256", stored->sha256, "recording",
                                                 *stored->recording ? stored->recording : NULL));
    return object;
}

json_t *json_from_progress(const Progress *progress)
{
    return json_pack("{ss, sI, so?, ss*, ss*, so*}", "stage", stage_names[progress->stage], "bytes_done",
                     (json_int_t)progress->done_bytes, "bytes_total",
                     progress->total_bytes == SIZE_UNKNOWN ? NULL : json_integer(progress->total_bytes),
                     "sha256", *progress->sha256 ? progress->sha256 : NULL, "recording",
                     *progress->recording ? progress->recording : NULL, "error",
                     progress->stage == JOB_FAILED ? problem_to_json(&progress->error) : NULL);
}
