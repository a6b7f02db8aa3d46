/* The lists of running downloads and analyses, through which those who want the same work share it. */
#include "server/jobs/internal.h"

#include "common/base/clock.h"
#include "common/base/text.h"
#include "server/folder/share.h"

/* Batch work can fill the queue, and must not shut a player out. */
enum { PLAYER_QUEUE_PLACES = 16 };
#define OUTCOME_KEPT_US (60 * US_PER_SECOND)

Jobs *jobs_new(const ServerSettings *settings, Store *store, Sources *sources, Catalogue *catalogue)
{
    Jobs *jobs = NEW(Jobs);
    jobs->settings = settings;
    jobs->store = store;
    jobs->sources = sources;
    jobs->catalogue = catalogue;
    int computing = settings->analyses ? settings->analyses : process_core_count();
    workers_init(&jobs->workers, settings, computing);
    gate_init(&jobs->downloading, settings->downloads, settings->downloads);
    /* Workers that wait for slow bytes must leave places for songs that are already here. */
    int workers = computing + settings->downloads;
    gate_init(&jobs->analyzing, workers + UPLOADS_ANALYZED_EARLY, workers);
    pthread_mutex_init(&jobs->lock, NULL);
    return jobs;
}

static void wake_gates(Jobs *jobs)
{
    gate_wake(&jobs->downloading);
    gate_wake(&jobs->analyzing);
    gate_wake(&jobs->workers.computing);
}

/* The list's reference passes to the caller. */
static void unlist_job(Jobs *jobs, const AnalysisJob *job)
{
    size_t kept = 0;
    LIST_EACH(listed, &jobs->analyses)
        if (*listed != job) jobs->analyses.items[kept++] = *listed;
    jobs->analyses.count = kept;
}

/* Under the lock. With a NULL id, on every track. */
static bool fail_work(Jobs *jobs, const char *id, const Error *cause)
{
    bool any = false;
    LIST_EACH(job, &jobs->analyses) {
        if (id && !text_equal((*job)->id, id)) continue;
        track_audio_fail((*job)->audio, cause);
        any = true;
    }
    LIST_EACH(download, &jobs->downloads) {
        if (id && !text_equal((*download)->id, id)) continue;
        track_audio_fail((*download)->audio, cause);
        any = true;
    }
    LIST_EACH(encoding, &jobs->encodings)
        if (!id || text_equal((*encoding)->id, id)) track_audio_fail((*encoding)->copy, cause);
    wake_gates(jobs);
    return any;
}

static const Error stopping = {ERROR_UNAVAILABLE, "the server is stopping"};

void jobs_stop(Jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    jobs->is_stopping = true;
    fail_work(jobs, NULL, &stopping);
    pthread_mutex_unlock(&jobs->lock);
}

bool jobs_cancel(Jobs *jobs, const char *id)
{
    pthread_mutex_lock(&jobs->lock);
    bool any = fail_work(jobs, id, &(Error){ERROR_CANCELLED, "the track was deleted meanwhile"});
    pthread_mutex_unlock(&jobs->lock);
    return any;
}

void jobs_cancel_uploads(Jobs *jobs, int64_t token_id)
{
    pthread_mutex_lock(&jobs->lock);
    LIST_EACH(job, &jobs->analyses)
        if ((*job)->is_new_upload && (*job)->requester.token_id == token_id)
            track_audio_fail((*job)->audio, &(Error){ERROR_UNAUTHORIZED, "the token has been revoked"});
    wake_gates(jobs);
    pthread_mutex_unlock(&jobs->lock);
}

void jobs_drop_if_changed(Jobs *jobs, const char *id, const Cancel *cancel)
{
    int64_t audio_id = 0;
    char stored_stamp[STORE_STAMP_SIZE], stamp[STORE_STAMP_SIZE];
    if (!store_find_stamp(jobs->store, id, &audio_id, stored_stamp) ||
        !sources_stamp(jobs->sources, id, stamp, cancel) || text_equal(stamp, stored_stamp))
        return;
    pthread_mutex_lock(&jobs->lock);
    LIST_EACH(job, &jobs->analyses)
        (*job)->is_outdated |= track_audio_record((*job)->audio).audio_id == audio_id;
    pthread_mutex_unlock(&jobs->lock);
    store_evict(jobs->store, audio_id, &(Error){0});
}

void jobs_free(Jobs *jobs)
{
    if (!jobs) return;
    jobs_stop(jobs);
    threads_join(&jobs->threads);
    LIST_EACH(job, &jobs->analyses) analysis_job_release(*job);
    LIST_RELEASE(&jobs->analyses);
    LIST_RELEASE(&jobs->downloads);
    LIST_RELEASE(&jobs->encodings);
    workers_release(&jobs->workers);
    gate_release(&jobs->downloading);
    gate_release(&jobs->analyzing);
    free(jobs);
}

void jobs_upkeep(Jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    threads_reap(&jobs->threads);
    for (size_t i = jobs->analyses.count; i-- > 0;) {
        AnalysisJob *job = jobs->analyses.items[i];
        if (!job->ended_us || clock_now_us() < job->ended_us + OUTCOME_KEPT_US) continue;
        unlist_job(jobs, job);
        analysis_job_release(job);
    }
    pthread_mutex_unlock(&jobs->lock);
    workers_warm(&jobs->workers);
}

static void *download_thread(void *argument)
{
    Download *download = argument;
    Jobs *jobs = download->jobs;
    download_run(download);
    pthread_mutex_lock(&jobs->lock);
    LIST_EACH(listed, &jobs->downloads)
        if (*listed == download) *listed = jobs->downloads.items[--jobs->downloads.count];
    pthread_mutex_unlock(&jobs->lock);
    wake_gates(jobs); /* analyses of a failed song leave the lines */
    track_audio_release(download->audio);
    free(download);
    return NULL;
}

static void *job_thread(void *argument)
{
    AnalysisJob *job = argument;
    Jobs *jobs = job->jobs;
    Error outcome = {0};
    analysis_job_run(job, &outcome);
    NewAnalysis *analysis = outcome.code == ERROR_NONE ? cataloguing_begin(job) : NULL;
    /* A program finds its song in the lists as soon as it has the timeline, but a player need not wait. */
    bool is_awaited = track_audio_demand(job->audio)->waiting_players > 0;
    if (!is_awaited) cataloguing_finish(analysis);
    pthread_mutex_lock(&jobs->lock);
    bool stays = job->is_promised && (outcome.code != ERROR_NONE || job->is_unstored);
    if (!stays) unlist_job(jobs, job);
    analysis_job_end(job, &outcome);
    if (!stays) analysis_job_release(job); /* before any new work starts, which may need the song's room */
    pthread_mutex_unlock(&jobs->lock);
    if (is_awaited) cataloguing_finish(analysis);
    return NULL;
}

/* From here to the public calls, the lock is held. */

static TrackAudio *find_audio(Jobs *jobs, const char *id, int64_t token_id, Error *err)
{
    LIST_EACH(download, &jobs->downloads) {
        TrackAudio *audio = (*download)->audio;
        /* Once it is whole or has failed, the store knows better. */
        if (text_equal((*download)->id, id) && track_audio_progress(audio).stage < JOB_ANALYZING)
            return track_audio_retain(audio);
    }
    return track_audio_open_stored(jobs->store, id, token_id, err);
}

static TrackAudio *start_download(Jobs *jobs, const char *id, int64_t token_id, Error *err)
{
    if (!sources_may_have(jobs->sources, id, err)) return NULL;
    Download *download = NEW(Download);
    download->jobs = jobs;
    text_copy(download->id, sizeof download->id, id);
    TrackAudio *audio = download->audio =
        track_audio_new(jobs->store, &(TrackAudioOpts){.max_bytes = jobs->settings->audio_mb * MEGABYTE,
                                                       .token_id = token_id});
    if (threads_start(&jobs->threads, download_thread, download, err)) {
        LIST_PUSH(&jobs->downloads, download);
        return track_audio_retain(audio);
    }
    track_audio_release(audio);
    free(download);
    return NULL;
}

static AnalysisJob *join_job(Jobs *jobs, const char *id, const Variant *variant)
{
    LIST_EACH(listed, &jobs->analyses) {
        AnalysisJob *job = *listed;
        if (job->is_outdated || !text_equal(job->id, id) || !text_equal(job->variant.name, variant->name))
            continue;
        if (job->ended_us) {
            unlist_job(jobs, job);
            return job;
        }
        /* A job whose audio has failed is about to end. Only a client who was told to ask again wants that.
         */
        if (!atomic_exchange(&job->is_promised, false) &&
            cancel_requested(&track_audio_demand(job->audio)->cancel))
            continue;
        job->references++;
        return job;
    }
    return NULL;
}

static ShareTally running_jobs(const Jobs *jobs, int64_t token_id)
{
    ShareTally tally = {.token_id = token_id};
    LIST_EACH(job, &jobs->analyses) share_count(&tally, (*job)->requester.token_id, !(*job)->ended_us);
    LIST_EACH(encoding, &jobs->encodings) share_count(&tally, (*encoding)->requester.token_id, 1);
    return tally;
}

/* A token may hold as many places as it leaves free: half of them when it is alone, and half of the rest when
 * it comes second. So no token can fill the queue. The owner may, except with uploads, which the sender can
 * draw out. */
bool jobs_check_queue(const Jobs *jobs, const Requester *requester, bool is_upload, Error *err)
{
    if (jobs->is_stopping) return error_set(err, stopping.code, "%s", stopping.msg);
    int places =
        jobs->settings->queue_length + (requester->priority == PRIORITY_PLAYER ? PLAYER_QUEUE_PLACES : 0);
    ShareTally tally = running_jobs(jobs, requester->token_id);
    if (tally.all >= places)
        return error_set(err, ERROR_BUSY, "the queue is full: %d songs are waiting (limit.queue)",
                         jobs->settings->queue_length);
    return share_has_room(&tally, places, 1) || (requester->is_owner && !is_upload) ||
           error_set(err, ERROR_BUSY, "this token has its share of the queue, with %d songs (limit.queue)",
                     (int)tally.own);
}

static AnalysisJob *start_job(Jobs *jobs, const char *id, const Variant *variant, TrackAudio *upload,
                              Requester requester, Error *err)
{
    if (!jobs_check_queue(jobs, &requester, upload != NULL, err)) return NULL;
    TrackAudio *audio = upload ? track_audio_retain(upload) : find_audio(jobs, id, requester.token_id, err);
    if (!audio && err->code == ERROR_NOT_FOUND) audio = start_download(jobs, id, requester.token_id, err);
    if (!audio) return NULL;
    AnalysisJob *job = analysis_job_new(jobs, id, variant, audio);
    job->requester = requester;
    job->is_new_upload = upload != NULL;
    if (!threads_start(&jobs->threads, job_thread, job, err)) {
        analysis_job_release(job);
        return NULL;
    }
    job->references++;
    LIST_PUSH(&jobs->analyses, job);
    return job;
}

static AnalysisJob *join_or_start(Jobs *jobs, const char *id, const Variant *variant, Requester requester,
                                  Error *err)
{
    pthread_mutex_lock(&jobs->lock);
    AnalysisJob *job = join_job(jobs, id, variant);
    if (!job) job = start_job(jobs, id, variant, NULL, requester, err);
    pthread_mutex_unlock(&jobs->lock);
    return job;
}

AnalysisJob *jobs_analyze(Jobs *jobs, const char *id, const Variant *variant, Requester requester, Error *err)
{
    TrackAudio *audio = track_audio_open_stored(jobs->store, id, requester.token_id, err);
    if (audio) {
        AnalysisJob *job = analysis_job_new(jobs, id, variant, audio);
        if (analysis_job_find_stored(job, err)) {
            cataloguing_finish(cataloguing_begin(job));
            analysis_job_end(job, &(Error){0});
            return job;
        }
        analysis_job_release(job);
    }
    return err->code == ERROR_NOT_FOUND ? join_or_start(jobs, id, variant, requester, err) : NULL;
}

AnalysisJob *jobs_analyze_upload(Jobs *jobs, TrackAudio *upload, const Variant *variant, Requester requester,
                                 Error *err)
{
    pthread_mutex_lock(&jobs->lock);
    AnalysisJob *job = start_job(jobs, "", variant, upload, requester, err);
    pthread_mutex_unlock(&jobs->lock);
    return job;
}

void jobs_drop_upload(Jobs *jobs, AnalysisJob *job)
{
    track_audio_fail(job->audio, &(Error){ERROR_CANCELLED, "the upload is not needed"});
    wake_gates(jobs);
    analysis_job_wait(job, INT64_MAX);
}

TrackAudio *jobs_open_audio(Jobs *jobs, const char *id, const Variant *variant, Requester requester,
                            Error *err)
{
    pthread_mutex_lock(&jobs->lock);
    TrackAudio *audio = find_audio(jobs, id, requester.token_id, err);
    if (!audio && err->code == ERROR_NOT_FOUND) {
        AnalysisJob *job = start_job(jobs, id, variant, NULL, requester, err);
        if (job) audio = track_audio_retain(job->audio);
        analysis_job_release(job);
    }
    pthread_mutex_unlock(&jobs->lock);
    if (!audio || track_audio_open_file(audio, jobs->sources, err)) return audio;
    track_audio_release(audio);
    return NULL;
}

void jobs_count_player(Jobs *jobs, TrackAudio *audio, int change)
{
    track_audio_demand(audio)->waiting_players += change;
    catalogue_count_player(jobs->catalogue, change);
    wake_gates(jobs);
}

bool jobs_progress(Jobs *jobs, const char *id, Progress *out)
{
    AnalysisJob *newest = NULL;
    pthread_mutex_lock(&jobs->lock);
    LIST_EACH(job, &jobs->analyses)
        if (text_equal((*job)->id, id) && !(*job)->is_outdated) newest = *job;
    if (newest) *out = analysis_job_wait(newest, 0);
    pthread_mutex_unlock(&jobs->lock);
    return newest != NULL;
}

JobCounts jobs_counts(Jobs *jobs)
{
    JobCounts counts = {.downloads = jobs->downloads_started,
                        .failed_downloads = jobs->downloads_failed,
                        .downloaded_bytes = jobs->downloaded_bytes,
                        .analyses = jobs->analyses_run,
                        .reused_analyses = jobs->analyses_reused,
                        .encodings = jobs->encodings_started,
                        .workers = jobs->busy_workers,
                        .failed_analyses = jobs->analyses_failed};
    counts.waiting_jobs =
        (int64_t)(gate_line_length(&jobs->downloading) + gate_line_length(&jobs->analyzing));
    pthread_mutex_lock(&jobs->lock);
    counts.jobs = running_jobs(jobs, 0).all;
    pthread_mutex_unlock(&jobs->lock);
    return counts;
}
