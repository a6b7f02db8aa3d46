/* The JSON objects that several calls return. */
#include "server/routes/routes.h"

#include "common/timeline/key_names.h"
#include "server/routes/track_json.h"

enum { DURATION_DECIMALS = 6, FIGURE_DECIMALS = 3 };

static const char *const stage_names[] = {
    [JOB_QUEUED] = "queued",       [JOB_CONNECTING] = "connecting", [JOB_DOWNLOADING] = "downloading",
    [JOB_ANALYZING] = "analyzing", [JOB_READY] = "ready",           [JOB_FAILED] = "failed",
};

static void write_if_known(JsonWriter *json, const char *key, const char *text)
{
    if (*text) json_write_text(json, key, text);
}

static void write_names(JsonWriter *json, const Track *track)
{
    json_write_text(json, "id", track->id);
    json_write_text(json, "title", track->title);
    json_write_text(json, "artist", track->artist);
    json_write_text(json, "album", track->album);
    if (track->duration_s > 0)
        json_write_real(json, "duration", track->duration_s, DURATION_DECIMALS);
    else
        json_write_text(json, "duration", NULL);
    json_write_text(json, "source", source_name(track->source));
    json_write_bool(json, "cached", track->cached);
    write_if_known(json, "album_artist", track->album_artist);
    write_if_known(json, "genre", track->genre);
    write_if_known(json, "isrc", track->isrc);
    if (track->disc_number > 0) json_write_int(json, "disc_number", track->disc_number);
    if (track->track_number > 0) json_write_int(json, "track_number", track->track_number);
}

static void write_key(JsonWriter *json, SongKey key)
{
    if (!key.found) {
        json_write_text(json, "key", NULL);
        return;
    }
    KeyNames names = key_names(key);
    json_write_open(json, "key", '{');
    json_write_text(json, "name", names.name);
    json_write_text(json, "camelot", names.camelot);
    json_write_int(json, "tonic", key.tonic);
    json_write_text(json, "mode", key.is_minor ? "minor" : "major");
    json_write_real(json, "confidence", key.confidence, FIGURE_DECIMALS);
    json_write_close(json, '}');
}

static void write_summary(JsonWriter *json, const TrackSummary *summary)
{
    json_write_text(json, "recording", summary->recording);
    json_write_real(json, "tempo", summary->song.tempo, FIGURE_DECIMALS);
    json_write_int(json, "meter", summary->song.meter);
    json_write_real(json, "loudness", summary->song.loudness, FIGURE_DECIMALS);
    json_write_real(json, "energy", summary->song.energy, FIGURE_DECIMALS);
    write_key(json, summary->song.key);
    json_write_open(json, "stars", '{');
    for (LevelMode mode = 0; mode < MODE_COUNT; mode++) {
        json_write_open(json, level_mode_names[mode], '{');
        for (Difficulty difficulty = 0; difficulty < DIFFICULTY_COUNT; difficulty++)
            json_write_real(json, difficulty_names[difficulty],
                            summary->stars_tenths[mode][difficulty] / 10.0, 1);
        json_write_close(json, '}');
    }
    json_write_close(json, '}');
}

void json_write_track(JsonWriter *json, const ListedTrack *listed)
{
    json_write_open(json, NULL, '{');
    write_names(json, &listed->track);
    write_if_known(json, "album_id", listed->album_id);
    if (listed->is_analyzed) write_summary(json, &listed->summary);
    json_write_close(json, '}');
}

json_t *json_from_track(Api *api, const Track *track)
{
    ListedTrack listed = catalogue_describe(api->catalogue, track);
    char *text = NULL;
    size_t size = 0;
    JsonWriter json = {.out = memory_require(open_memstream(&text, &size))};
    json_write_track(&json, &listed);
    fclose(json.out);
    json_t *object = memory_require(json_loadb(text, size, 0, NULL));
    free(text);
    return object;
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
