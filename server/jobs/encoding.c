/* A song's Opus copy: made once by a worker, however many ask, and readable while it grows. */
#include "server/jobs/internal.h"

#include "common/base/log.h"
#include "common/base/text.h"
#include "server/store/opus_copies.h"

static bool encode(const Encoding *encoding, Error *err)
{
    Jobs *jobs = encoding->jobs;
    const Demand *demand = track_audio_demand(encoding->copy);
    if (!gate_enter(&jobs->analyzing, demand)) return error_set(err, ERROR_CANCELLED, "cancelled");
    Work work = {
        .order = {.is_encoding = true,
                  .is_batch = encoding->requester.priority == PRIORITY_BATCH && !demand->waiting_players},
        .audio = encoding->original,
        .output = encoding->copy};
    jobs->encodings_started++;
    jobs->busy_workers++;
    bool ok = workers_run(&jobs->workers, &work, err);
    jobs->busy_workers--;
    gate_leave(&jobs->analyzing);
    work_release(&work);
    return ok;
}

static bool keep(const Encoding *encoding, Error *err)
{
    StoredTrack original = track_audio_record(encoding->original), copy = {0};
    if (!track_audio_finish(encoding->copy, &copy, err) ||
        !store_commit_opus(encoding->jobs->store, &original, &copy, err))
        return false;
    track_audio_mark_whole(encoding->copy, &copy);
    return true;
}

static void release(Encoding *encoding)
{
    track_audio_release(encoding->original);
    track_audio_release(encoding->copy);
    free(encoding);
}

static void *encoding_thread(void *argument)
{
    Encoding *encoding = argument;
    Jobs *jobs = encoding->jobs;
    Error err = {0};
    if (!encode(encoding, &err) || !keep(encoding, &err)) {
        track_audio_fail(encoding->copy, &err);
        log_fields(LOG_LEVEL_WARN, "Opus copy failed", "track", encoding->id, "cause",
                   track_audio_progress(encoding->copy).error.msg, NULL);
    }
    pthread_mutex_lock(&jobs->lock);
    LIST_EACH(listed, &jobs->encodings)
        if (*listed == encoding) *listed = jobs->encodings.items[--jobs->encodings.count];
    pthread_mutex_unlock(&jobs->lock);
    release(encoding);
    return NULL;
}

/* From here to the public call, the lock is held. */

static TrackAudio *join_encoding(const Jobs *jobs, const StoredTrack *original)
{
    LIST_EACH(encoding, &jobs->encodings) {
        TrackAudio *copy = (*encoding)->copy;
        /* Once it is whole or has failed, the store knows better. */
        if (text_equal(track_audio_progress((*encoding)->original).sha256, original->sha256) &&
            track_audio_progress(copy).stage < JOB_ANALYZING)
            return track_audio_retain(copy);
    }
    return NULL;
}

static TrackAudio *open_stored(const Jobs *jobs, const StoredTrack *original, Error *err)
{
    char *name = store_name_opus(original);
    TrackAudio *copy = track_audio_open_stored(jobs->store, name, 0, err);
    free(name);
    return copy;
}

static TrackAudio *start_encoding(Jobs *jobs, TrackAudio *original, Requester requester, Error *err)
{
    if (!jobs_check_queue(jobs, &requester, false, err)) return NULL;
    Encoding *encoding = NEW(Encoding);
    TrackAudioOpts opts = {.max_bytes = jobs->settings->audio_mb * MEGABYTE, .token_id = requester.token_id};
    *encoding = (Encoding){.jobs = jobs,
                           .original = track_audio_retain(original),
                           .copy = track_audio_new(jobs->store, &opts),
                           .requester = requester};
    text_copy(encoding->id, sizeof encoding->id, track_audio_record(original).track.id);
    if (!threads_start(&jobs->threads, encoding_thread, encoding, err)) {
        release(encoding);
        return NULL;
    }
    LIST_PUSH(&jobs->encodings, encoding);
    return track_audio_retain(encoding->copy);
}

TrackAudio *jobs_open_opus(Jobs *jobs, TrackAudio *original, Requester requester, Error *err)
{
    StoredTrack record = track_audio_record(original);
    pthread_mutex_lock(&jobs->lock);
    TrackAudio *copy = join_encoding(jobs, &record);
    if (!copy) copy = open_stored(jobs, &record, err);
    if (!copy && err->code == ERROR_NOT_FOUND) copy = start_encoding(jobs, original, requester, err);
    pthread_mutex_unlock(&jobs->lock);
    return copy;
}
