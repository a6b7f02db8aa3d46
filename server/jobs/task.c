/* One analysis: from the song's first byte to a stored result. */
#include "server/jobs/internal.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/text.h"

Task *task_new(Jobs *jobs, const char *id, const Variant *variant, Song *song)
{
    Task *task = NEW(Task);
    task->references = 1;
    task->jobs = jobs;
    text_copy(task->id, sizeof task->id, id);
    task->variant = *variant;
    task->song = song;
    pthread_mutex_init(&task->lock, NULL);
    pthread_cond_init(&task->ended, NULL);
    return task;
}

void task_release(Task *task)
{
    if (!task || --task->references > 0) return;
    song_release(task->song);
    free(task->result.bytes);
    free(task);
}

Song *task_song(Task *task)
{
    return task->song;
}

const Attachment *task_result(const Task *task)
{
    return &task->result;
}

void task_promise(Task *task)
{
    task->is_promised = true;
}

void task_end(Task *task, const Error *outcome)
{
    pthread_mutex_lock(&task->lock);
    task->error = *outcome;
    task->ended_us = clock_now_us();
    pthread_cond_broadcast(&task->ended);
    pthread_mutex_unlock(&task->lock);
}

Progress task_wait(Task *task, int64_t deadline_us)
{
    pthread_mutex_lock(&task->lock);
    while (!task->ended_us && condition_wait_until(&task->ended, &task->lock, deadline_us)) continue;
    bool has_ended = task->ended_us != 0;
    pthread_mutex_unlock(&task->lock);
    Progress progress = song_progress(task->song);
    if (has_ended) {
        progress.stage = task->error.code == ERROR_NONE ? STAGE_READY : STAGE_FAILED;
        progress.error = task->error;
    } else if (progress.stage >= STAGE_ANALYZING) {
        /* A failed song shows once the task has ended, so that asking again starts afresh. */
        progress.stage = task->has_child ? STAGE_ANALYZING : STAGE_QUEUED;
    }
    return progress;
}

bool task_load_stored(Task *task, Error *err)
{
    return store_attachment(task->jobs->store, song_record(task->song).audio_id, task->variant.key,
                            &task->result, err);
}

static bool wait_for_bytes(Song *song, int64_t more_than, Error *err)
{
    Progress progress = song_wait(song, more_than, INT64_MAX);
    return progress.stage != STAGE_FAILED || error_set(err, progress.error.code, "%s", progress.error.msg);
}

static bool run_child(Task *task, ChildOutput *out, Error *err)
{
    Jobs *jobs = task->jobs;
    jobs->analyses_started++;
    if (!gate_enter(&jobs->analyzing, song_demand(task->song))) {
        *err = song_progress(task->song).error;
        return false;
    }
    task->has_child = true;
    bool is_batch = task->priority == PRIORITY_BATCH && song_demand(task->song)->waiting_players == 0;
    WorkOrder order = {.variant = task->variant, .wants_tags = task->adopts_upload, .is_batch = is_batch};
    bool ok = children_analyze(&jobs->children, task->song, order, out, err);
    gate_leave(&jobs->analyzing);
    return ok;
}

static bool analyze(Task *task, ChildOutput *out, Error *err)
{
    Jobs *jobs = task->jobs;
    children_warm(&jobs->children);
    bool waits_for_all = task->adopts_upload && jobs->uploads_in_work++ >= UPLOADS_ANALYZED_EARLY;
    bool ok = wait_for_bytes(task->song, waits_for_all ? INT64_MAX : 0, err) &&
              song_reach(task->song, jobs->sources, err) && run_child(task, out, err) &&
              wait_for_bytes(task->song, INT64_MAX, err);
    jobs->uploads_in_work -= task->adopts_upload;
    return ok;
}

static bool keep_upload(Task *task, StoredTrack *record, const ChildOutput *output, Error *err)
{
    Store *store = task->jobs->store;
    const WorkReport *report = &output->report;
    if (*report->title) track_set_text(record->track.title, report->title);
    if (*report->artist) track_set_text(record->track.artist, report->artist);
    if (*report->album) track_set_text(record->track.album, report->album);
    record->track.duration_s = report->duration_s;
    return (!output->cover.size ||
            store_attach(store, record->audio_id, COVER_ATTACHMENT, &output->cover, err)) &&
           store_commit(store, record, err);
}

static bool keep(Task *task, const ChildOutput *output, Error *err)
{
    Store *store = task->jobs->store;
    StoredTrack record = song_record(task->song);
    bool kept = store_attach(store, record.audio_id, task->variant.key, &output->result, err);
    if (task->adopts_upload) return kept && keep_upload(task, &record, output, err);
    /* A timeline that cannot be stored is still the right answer. */
    task->is_unstored = !kept;
    if (!kept || !store_set_duration(store, task->id, output->report.duration_s, err))
        log_fields(LOG_LEVEL_WARN, "timeline not stored", "track", task->id, "cause", err->msg, NULL);
    return true;
}

/* What is not a usable song is not worth the rest of its download, nor a place in the cache. */
static void discard_if_useless(Task *task, const Error *cause)
{
    if (cause->code != ERROR_NOT_AUDIO && cause->code != ERROR_TOO_LARGE) return;
    if (task->adopts_upload || song_record(task->song).track.source == SOURCE_UPLOAD) return;
    Error ignored;
    song_fail(task->song, cause);
    store_forget(task->jobs->store, task->id, &ignored);
}

void task_run(Task *task, Error *outcome)
{
    /* Another task may have stored the result just before this one was listed. */
    bool ok = task_load_stored(task, outcome);
    if (!ok) {
        ChildOutput output = {0};
        ok = analyze(task, &output, outcome) && keep(task, &output, outcome);
        task->result = output.result;
        free(output.cover.bytes);
    }
    if (ok) {
        outcome->code = ERROR_NONE;
        log_fields(LOG_LEVEL_DEBUG, "analysed", "track", task->id, NULL);
        return;
    }
    if (task->adopts_upload && outcome->code == ERROR_CANCELLED) return;
    task->jobs->analyses_failed += task->has_child;
    discard_if_useless(task, outcome);
    log_fields(LOG_LEVEL_WARN, "song failed", "track", task->id, "cause", outcome->msg, NULL);
}
