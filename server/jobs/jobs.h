/* jobs.h: the work behind a timeline. However many ask, a song has one download, and one analysis for each
 * variant. Work carries on when those who asked have left. Every call may be made from any thread. */
#pragma once

#include "server/catalogue/catalogue.h"
#include "server/jobs/track_audio.h"
#include "server/jobs/variant.h"
#include "server/search/sources.h"

typedef struct Jobs Jobs;
typedef struct AnalysisJob AnalysisJob; /* one analysis of one song; counted by reference */

typedef enum { PRIORITY_BATCH, PRIORITY_PLAYER } Priority;

/* Who asks for work. Each token has a share of the queue, and tokens take turns. */
typedef struct {
    int64_t token_id;
    bool is_owner;
    Priority priority;
} Requester;

/* Borrows its arguments. */
Jobs *jobs_new(const ServerSettings *settings, Store *store, Sources *sources, Catalogue *catalogue);
/* Fails all work, now and from now on, with ERROR_UNAVAILABLE. */
void jobs_stop(Jobs *jobs);
/* Stops, and waits for the threads. Every job and all audio must have been released. Accepts NULL. */
void jobs_free(Jobs *jobs);
/* About once a second. */
void jobs_upkeep(Jobs *jobs);

/* Drops the stored copy of a track if its source says that the song has changed since. May block on the
 * network. If the source cannot say, the copy stays. */
void jobs_drop_if_changed(Jobs *jobs, const char *id, const Cancel *cancel);

/* Joins or starts the work; the job is already done if its timeline was stored. A full queue is ERROR_BUSY.
 * The caller releases the job. */
AnalysisJob *jobs_analyze(Jobs *jobs, const char *id, const Variant *variant, Requester requester,
                          Error *err);
/* Analyses an upload as the caller writes it. Once it is marked whole, it is stored under its tags if it
 * proves to be audio. One that will never be marked whole must be dropped. */
AnalysisJob *jobs_analyze_upload(Jobs *jobs, TrackAudio *upload, const Variant *variant, Requester requester,
                                 Error *err);
/* Waits for the job to end, so that releasing it frees the room that the upload took. */
void jobs_drop_upload(Jobs *jobs, AnalysisJob *job);
/* The audio, stored or on its way. A download that this starts is analysed too, which shows whether it is
 * audio. The caller releases the audio. */
TrackAudio *jobs_open_audio(Jobs *jobs, const char *id, const Variant *variant, Requester requester,
                            Error *err);
/* The Opus copy of audio that is whole, stored or being made. Making it takes a place in the queue. The
 * caller releases the copy. */
TrackAudio *jobs_open_opus(Jobs *jobs, TrackAudio *original, Requester requester, Error *err);
/* Adds 1 when a player starts to wait for the audio, and -1 afterwards. */
void jobs_count_player(Jobs *jobs, TrackAudio *audio, int change);

/* Of any work on the track. False if there is none. */
bool jobs_progress(Jobs *jobs, const char *id, Progress *out);
/* Ends all work on the track. False if there was none. */
bool jobs_cancel(Jobs *jobs, const char *id);
/* Ends a token's uploads that are not stored yet. */
void jobs_cancel_uploads(Jobs *jobs, int64_t token_id);
/* Whether the catalogue is where this variant's timelines are kept for good. */
bool variant_is_catalogued(const Variant *variant, const Catalogue *catalogue);
/* Gives a source's failure a code that cannot be taken for a fault in the request or its token. */
void jobs_blame_source(Error *err);

typedef struct {
    /* Since the start. An analysis counts when it ends, as reused if the recording had that timeline. */
    int64_t downloads, failed_downloads, downloaded_bytes, analyses, failed_analyses, reused_analyses;
    int64_t encodings;
    /* Now. */
    int64_t jobs, waiting_jobs, workers;
} JobCounts;

JobCounts jobs_counts(Jobs *jobs);

void analysis_job_release(AnalysisJob *job);
TrackAudio *analysis_job_audio(AnalysisJob *job);
/* Waits until the job is ready or has failed, or until the deadline. */
Progress analysis_job_wait(AnalysisJob *job, int64_t deadline_us);
/* These two are for a job that is ready. The caller frees the timeline, which is in the variant's format. It
 * is NULL with ERROR_NOT_FOUND if it has been evicted since. */
size_t analysis_job_timeline_size(const AnalysisJob *job);
char *analysis_job_load_timeline(const AnalysisJob *job, size_t *size, Error *err);
/* The same for a variant in JSON, as a timeline that the caller releases. */
bool analysis_job_read_timeline(const AnalysisJob *job, Timeline *out, Error *err);
/* Notes that a client was told to ask again, so that even a failure is kept until the next one asks. */
void analysis_job_promise(AnalysisJob *job);
