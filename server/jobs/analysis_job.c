/* One analysis: from the song's first byte to a stored timeline. */
#include "server/jobs/internal.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "server/catalogue/pack.h"

AnalysisJob *analysis_job_new(Jobs *jobs, const char *id, const Variant *variant, TrackAudio *audio)
{
    AnalysisJob *job = NEW(AnalysisJob);
    job->references = 1;
    job->jobs = jobs;
    text_copy(job->id, sizeof job->id, id);
    job->variant = *variant;
    job->audio = audio;
    pthread_mutex_init(&job->lock, NULL);
    pthread_cond_init(&job->ended, NULL);
    return job;
}

void analysis_job_release(AnalysisJob *job)
{
    if (!job || --job->references > 0) return;
    track_audio_release(job->audio);
    free(job->timeline.bytes);
    free(job->packed.bytes);
    free(job);
}

TrackAudio *analysis_job_audio(AnalysisJob *job)
{
    return job->audio;
}

size_t analysis_job_timeline_size(const AnalysisJob *job)
{
    return job->timeline.size;
}

static bool read_stored(const AnalysisJob *job, const char *recording, AnalysisRead how, StoredAnalysis *out,
                        Error *err)
{
    AnalysisKey key = variant_key(&job->variant, recording);
    return store_analysis(job->jobs->store, &key, how, out, err) ||
           (err->code == ERROR_NOT_FOUND && cataloguing_load(job, recording, out));
}

char *analysis_job_load_timeline(const AnalysisJob *job, size_t *size, Error *err)
{
    StoredAnalysis timeline = job->timeline;
    if (timeline.bytes)
        timeline.bytes = memory_copy(timeline.bytes, timeline.size);
    else if (!read_stored(job, track_audio_record(job->audio).recording, ANALYSIS_LOAD, &timeline, err))
        return NULL;
    *size = timeline.size;
    return timeline.bytes;
}

/* JSON comes last, since reading a long mix's takes a second and hundreds of megabytes. */
bool analysis_job_read_timeline(const AnalysisJob *job, Timeline *out, Error *err)
{
    Catalogue *catalogue = job->jobs->catalogue;
    if (timeline_unpack(job->packed.bytes, job->packed.size, out) ||
        (variant_is_catalogued(&job->variant, catalogue) &&
         catalogue_load_timeline(catalogue, track_audio_record(job->audio).recording, out)))
        return true;
    size_t size = 0;
    char *json = analysis_job_load_timeline(job, &size, err);
    bool ok = json && (timeline_from_json(json, size, out, err) ||
                       error_set(err, ERROR_DAMAGED, "the stored timeline is damaged: %s", err->msg));
    free(json);
    return ok;
}

void analysis_job_promise(AnalysisJob *job)
{
    job->is_promised = true;
}

void analysis_job_end(AnalysisJob *job, const Error *outcome)
{
    pthread_mutex_lock(&job->lock);
    job->error = *outcome;
    job->ended_us = clock_now_us();
    pthread_cond_broadcast(&job->ended);
    pthread_mutex_unlock(&job->lock);
}

Progress analysis_job_wait(AnalysisJob *job, int64_t deadline_us)
{
    pthread_mutex_lock(&job->lock);
    while (!job->ended_us && condition_wait_until(&job->ended, &job->lock, deadline_us)) continue;
    bool has_ended = job->ended_us != 0;
    pthread_mutex_unlock(&job->lock);
    Progress progress = track_audio_progress(job->audio);
    if (has_ended) {
        progress.stage = job->error.code == ERROR_NONE ? JOB_READY : JOB_FAILED;
        progress.error = job->error;
    } else if (progress.stage >= JOB_ANALYZING) {
        /* A failed song shows once the job has ended, so that asking again starts afresh. */
        progress.stage = job->has_worker ? JOB_ANALYZING : JOB_QUEUED;
    }
    return progress;
}

bool analysis_job_find_stored(AnalysisJob *job, Error *err)
{
    return read_stored(job, track_audio_record(job->audio).recording, ANALYSIS_VERIFY, &job->timeline, err);
}

static bool answer_worker(void *context, int64_t question, const char *hash)
{
    AnalysisJob *job = context;
    if (question == WORK_ASK_FINGERPRINT)
        return store_has_fingerprint(job->jobs->store, hash) ||
               (variant_is_catalogued(&job->variant, job->jobs->catalogue) &&
                catalogue_has_fingerprint(job->jobs->catalogue, hash));
    return read_stored(job, hash, ANALYSIS_VERIFY, &job->timeline, &(Error){0});
}

static bool wait_for_bytes(TrackAudio *audio, int64_t more_than, Error *err)
{
    Progress progress = track_audio_wait(audio, more_than, INT64_MAX);
    return progress.stage != JOB_FAILED || error_set(err, progress.error.code, "%s", progress.error.msg);
}

static bool run_worker(AnalysisJob *job, Work *work, Error *err)
{
    Jobs *jobs = job->jobs;
    const Demand *demand = track_audio_demand(job->audio);
    if (!gate_enter(&jobs->analyzing, demand)) {
        *err = track_audio_progress(job->audio).error;
        return false;
    }
    job->has_worker = true;
    work->order =
        (WorkOrder){.variant = job->variant,
                    .is_identified = *track_audio_progress(job->audio).recording != '\0',
                    .wants_tags = job->is_new_upload,
                    .is_batch = job->requester.priority == PRIORITY_BATCH && !demand->waiting_players};
    jobs->busy_workers++;
    bool ok = workers_run(&jobs->workers, work, err);
    jobs->busy_workers--;
    gate_leave(&jobs->analyzing);
    return ok;
}

static bool analyze(AnalysisJob *job, Work *work, Error *err)
{
    Jobs *jobs = job->jobs;
    workers_warm(&jobs->workers);
    bool waits_for_all = job->is_new_upload && jobs->uploads_in_work++ >= UPLOADS_ANALYZED_EARLY;
    bool ok = wait_for_bytes(job->audio, waits_for_all ? INT64_MAX : 0, err) &&
              track_audio_open_file(job->audio, jobs->sources, err) && run_worker(job, work, err) &&
              wait_for_bytes(job->audio, INT64_MAX, err);
    jobs->uploads_in_work -= job->is_new_upload;
    return ok;
}

static bool keep_upload(AnalysisJob *job, StoredTrack *record, const Work *work, Error *err)
{
    Store *store = job->jobs->store;
    const WorkReport *report = &work->report;
    track_set_tags(&record->track, &report->tags);
    track_audio_describe(job->audio, &record->track);
    StoredCover cover = {.bytes = work->cover, .size = report->cover_size};
    bool keeps_cover =
        cover.size > 0 &&
        text_choice_word(COVER_TYPES, report->cover_type, cover.media_type, sizeof cover.media_type) &&
        store_claim_upload_room(store, (int64_t)cover.size, NULL);
    bool ok = (!keeps_cover || store_put_cover(store, record->audio_id, &cover, err)) &&
              track_audio_keep_upload(job->audio, record, err);
    if (keeps_cover) store_return_upload_room(store, (int64_t)cover.size);
    return ok;
}

static bool keep(AnalysisJob *job, Work *work, Error *err)
{
    Store *store = job->jobs->store;
    const WorkReport *report = &work->report;
    bool is_new = report->timeline_size > 0;
    memcpy(job->fingerprint, report->fingerprint, HASH_HEX_SIZE);
    if (is_new) {
        free(job->timeline.bytes);
        job->timeline = (StoredAnalysis){work->timeline, report->timeline_size, report->duration_s};
        job->packed = (StoredAnalysis){work->packed, report->packed_size, report->duration_s};
        work->timeline = work->packed = NULL;
    }
    const FileType *type = NULL;
    if (!track_audio_file_type(job->audio, &type, err)) return false;
    StoredTrack record = track_audio_record(job->audio);
    memcpy(record.recording, report->recording, HASH_HEX_SIZE);
    text_copy(record.extension, sizeof record.extension, type->extension);
    record.track.duration_s = job->timeline.duration_s;
    track_audio_identify(job->audio, &record);
    if (job->is_new_upload && !keep_upload(job, &record, work, err)) return false;

    /* A timeline that cannot be stored is still the right answer. */
    AnalysisKey key = variant_key(&job->variant, record.recording);
    job->is_unstored = !store_identify(store, &record, err) ||
                       (is_new && !store_put_analysis(store, &key, report->fingerprint, &job->timeline, err));
    if (job->is_unstored)
        log_fields(LOG_LEVEL_WARN, "timeline not stored", "track", record.track.id, "cause", err->msg, NULL);
    return true;
}

/* What is not a usable song is not worth the rest of its download, nor a place in the cache. */
static void discard_if_useless(AnalysisJob *job, const Error *cause)
{
    if (cause->code != ERROR_NOT_AUDIO && cause->code != ERROR_TOO_LARGE) return;
    if (job->is_new_upload || track_audio_record(job->audio).track.source == SOURCE_UPLOAD) return;
    track_audio_fail(job->audio, cause);
    store_evict(job->jobs->store, track_audio_record(job->audio).audio_id, &(Error){0});
}

void analysis_job_run(AnalysisJob *job, Error *outcome)
{
    Jobs *jobs = job->jobs;
    Work work = {.audio = job->audio, .answer = answer_worker, .context = job};
    /* Another job may have stored the timeline just before this one was listed. */
    bool ok =
        analysis_job_find_stored(job, outcome) || (analyze(job, &work, outcome) && keep(job, &work, outcome));
    work_release(&work);
    if (!ok && job->is_new_upload && outcome->code == ERROR_CANCELLED) return;
    *(ok && work.report.timeline_size == 0 ? &jobs->analyses_reused : &jobs->analyses_run) += job->has_worker;
    if (ok) {
        outcome->code = ERROR_NONE;
        log_fields(LOG_LEVEL_DEBUG, "analysed", "track", job->id, NULL);
        return;
    }
    jobs->analyses_failed += job->has_worker;
    discard_if_useless(job, outcome);
    log_fields(LOG_LEVEL_WARN, "song failed", "track", job->is_new_upload ? "new upload" : job->id, "cause",
               outcome->msg, NULL);
}
