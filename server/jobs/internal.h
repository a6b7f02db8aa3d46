/* internal.h: what the files behind jobs.h share. */
#pragma once

#include "common/base/threads.h"
#include "server/jobs/jobs.h"
#include "server/jobs/workers.h"

/* A slow sender keeps its worker for long, so further uploads are analysed only once they are whole. */
enum { UPLOADS_ANALYZED_EARLY = 2 };

struct AnalysisJob {
    atomic_int references;
    Jobs *jobs;
    char id[TRACK_ID_SIZE]; /* empty for a new upload, whose id is the hash of bytes that are still to come */
    Variant variant;
    TrackAudio *audio;
    Requester requester; /* whoever asked first */
    bool is_new_upload;
    bool is_outdated; /* under the lock of Jobs: the song has changed at its source, so nobody may join */
    char fingerprint[HASH_HEX_SIZE]; /* once a worker has read the song */
    bool is_unstored;                /* it succeeded, but the store could not take the timeline */
    atomic_bool has_worker, is_promised;

    pthread_mutex_t lock;
    pthread_cond_t ended;
    int64_t ended_us;        /* 0 while it runs; afterwards the rest never changes */
    Error error;             /* ERROR_NONE on success */
    StoredAnalysis timeline; /* without its bytes if it was found in the store */
    StoredAnalysis packed;   /* from timeline_pack, if a worker has just made a timeline in JSON */
};

typedef struct {
    Jobs *jobs;
    char id[TRACK_ID_SIZE];
    TrackAudio *audio;
} Download;

typedef struct {
    Jobs *jobs;
    char id[TRACK_ID_SIZE];
    TrackAudio *original, *copy;
    Requester requester; /* whoever asked first */
} Encoding;

struct Jobs {
    const ServerSettings *settings;
    Store *store;
    Sources *sources;
    Catalogue *catalogue;
    Workers workers;
    Gate downloading, analyzing; /* the second counts workers, of which most wait for bytes or their turn */
    atomic_int uploads_in_work, busy_workers;
    _Atomic int64_t downloads_started, downloads_failed, downloaded_bytes;
    _Atomic int64_t analyses_run, analyses_failed, analyses_reused, encodings_started;

    pthread_mutex_t lock;
    bool is_stopping;
    /* Those that run, and those with an outcome that is kept nowhere else. Each entry holds a reference. */
    LIST(AnalysisJob *) analyses;
    LIST(Download *) downloads;
    LIST(Encoding *) encodings;
    Threads threads;
};

/* Under the lock. ERROR_BUSY if the queue, or the token's share of it, has no place for more work. */
bool jobs_check_queue(const Jobs *jobs, const Requester *requester, bool is_upload, Error *err);

/* Takes over the caller's reference to the audio. */
AnalysisJob *analysis_job_new(Jobs *jobs, const char *id, const Variant *variant, TrackAudio *audio);
/* These block until done, each on a thread of its own. */
void analysis_job_run(AnalysisJob *job, Error *outcome);
void download_run(const Download *download);
/* ERROR_NOT_FOUND unless the song's recording is known and the store has its timeline. */
bool analysis_job_find_stored(AnalysisJob *job, Error *err);
void analysis_job_end(AnalysisJob *job, const Error *outcome);

/* cataloguing.c. Fills *out, with its bytes, if the catalogue has the job's timeline of that recording. */
bool cataloguing_load(const AnalysisJob *job, const char *recording, StoredAnalysis *out);
/* For a job that has succeeded: the first is quick, and is NULL if there is nothing new. The second does the
 * work, needs the job no longer, and accepts NULL. */
typedef struct NewAnalysis NewAnalysis;
NewAnalysis *cataloguing_begin(const AnalysisJob *job);
void cataloguing_finish(NewAnalysis *analysis);
