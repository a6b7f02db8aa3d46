#include "server/routes/boards/boards.h"

#include "common/base/clock.h"
#include "common/base/text.h"
#include "server/boards/referee.h"

static bool choose_variant(const Api *api, const BeatFix *fix, Variant *out, Error *err)
{
    AnalysisConfig chosen;
    Settings *settings = analysis_config_init(&chosen);
    settings_copy_group(settings, &api->settings->table, SETTINGS_ANALYSIS);
    if ((*fix->detector && !settings_set(settings, "detector", fix->detector, err)) ||
        (*fix->preset && !settings_set(settings, "preset", fix->preset, err)) ||
        (*fix->meter && !settings_set(settings, "tracker.meter", fix->meter, err)))
        return error_set(err, ERROR_INVALID, "in the beat fix, %s", err->msg);
    *out = variant_make(settings, timeline_format_find("json", NULL));
    return true;
}

bool lookup_read_fix(const Call *call, const char *text, char fix[static BEAT_FIX_TEXT_SIZE], Error *err)
{
    BeatFix parsed;
    if (!beat_fix_parse(text, &parsed, err)) return false;
    beat_fix_format(&parsed, fix);
    return choose_variant(call->api, &parsed, &(Variant){0}, err);
}

/* On success the caller releases the waiter. */
static bool await_analysis(Lookup *lookup, const Variant *variant, Waiter *waiter, Error *err)
{
    TimelineQuery query = {.variant = *variant};
    if (!call_requester(lookup->call, &query.requester, err) ||
        !waiter_for_query(lookup->call, &query, waiter, err))
        return false;
    lookup->progress = waiter_await_job(waiter, lookup->deadline_us);
    if (lookup->progress.stage == JOB_READY) return true;
    *err = lookup->progress.error;
    lookup->is_pending = lookup->progress.stage < JOB_READY;
    if (lookup->is_pending) {
        analysis_job_promise(waiter->job);
        error_fill(err, ERROR_BUSY, "the server is still analysing the song; send this again");
    }
    waiter_release(waiter);
    return false;
}

static bool take_record(BoardSong *song, const StoredTrack *record)
{
    song->track = record->track;
    memcpy(song->recording, record->recording, sizeof song->recording);
    memcpy(song->stamp, record->stamp, sizeof song->stamp);
    return *song->recording;
}

/* A song that the cache has let go is not fetched for the sake of its board, unless it has changed. */
static bool recall_song(const Call *call, BoardSong *out, Error *err)
{
    char stamp[STORE_STAMP_SIZE];
    return call->source != SOURCE_UPLOAD &&
           store_board_song(call->api->store, call->track_id, NULL, out, err) &&
           (!sources_stamp(call->api->sources, call->track_id, stamp, &call->api->stopping) ||
            text_equal(stamp, out->stamp));
}

static bool identify_song(Lookup *lookup, Error *err)
{
    Waiter waiter;
    if (!await_analysis(lookup, &lookup->call->api->default_variant, &waiter, err)) return false;
    StoredTrack record = track_audio_record(waiter.audio);
    take_record(&lookup->song, &record);
    waiter_release(&waiter);
    return true;
}

bool lookup_song(Lookup *lookup, const Call *call, const char *recording, Error *err)
{
    Api *api = call->api;
    double wait_s = ANALYSIS_WAIT_S;
    *lookup = (Lookup){.call = call};
    if (!request_number(call->request, "wait", 0, LONGEST_WAIT_S, &wait_s, err)) return false;
    lookup->deadline_us = clock_now_us() + (int64_t)(wait_s * US_PER_SECOND);
    StoredTrack stored;
    bool is_known =
        store_find(api->store, call->track_id, &stored, err) && take_record(&lookup->song, &stored);
    if (is_known && (!*recording || text_equal(recording, stored.recording))) return true;
    return (*recording && store_board_song(api->store, call->track_id, recording, &lookup->song, err)) ||
           is_known || recall_song(call, &lookup->song, err) || identify_song(lookup, err);
}

static char *build_from_job(const Call *call, AnalysisJob *job, Board *board, Error *err)
{
    Timeline timeline = {0};
    gate_enter(&call->api->refereeing, &(Demand){.token_id = call->caller.token_id});
    bool is_read = analysis_job_read_timeline(job, &timeline, err);
    if (!is_read && err->code == ERROR_NOT_FOUND)
        error_fill(err, ERROR_BUSY, "the song's timeline has just left the cache; ask again");
    char *level = is_read ? referee_build(&timeline, board, err) : NULL;
    gate_leave(&call->api->refereeing);
    timeline_release(&timeline);
    return level;
}

char *lookup_build(Lookup *lookup, Board *board, Error *err)
{
    BeatFix fix;
    Variant variant;
    Waiter waiter;
    if (!referee_check_length(lookup->song.track.duration_s, err) || !beat_fix_parse(board->fix, &fix, err) ||
        !choose_variant(lookup->call->api, &fix, &variant, err) ||
        !await_analysis(lookup, &variant, &waiter, err))
        return NULL;
    /* Fetched again, the song may have proved to be another recording. */
    StoredTrack record = track_audio_record(waiter.audio);
    take_record(&lookup->song, &record);
    memcpy(board->recording, record.recording, sizeof board->recording);
    char *level = build_from_job(lookup->call, waiter.job, board, err);
    waiter_release(&waiter);
    return level;
}

bool lookup_reply_if_pending(const Lookup *lookup)
{
    if (!lookup->is_pending) return false;
    reply_header(lookup->call->request, "Retry-After", "1");
    reply_json(lookup->call->request, 202, json_from_progress(&lookup->progress));
    return true;
}
