/* workers.h: runs each analysis or encoding in a child process, and shares the processor among them. */
#pragma once

#include "server/jobs/protocol.h"
#include "server/jobs/track_audio.h"

#include "common/base/process.h"

typedef struct {
    const ServerSettings *settings;
    Gate computing; /* an analysis holds a place from getting a piece until it asks for the next */
    pthread_mutex_t lock;
    Process spare; /* started ahead, since loading the libraries takes longer than many a song */
} Workers;

typedef struct {
    WorkOrder order; /* workers_run fills in its size and limits */
    TrackAudio *audio;
    TrackAudio *output; /* of an encoding: is appended to, and its demand and failure count too */
    /* Answers WORK_ASK_FINGERPRINT and WORK_ASK_RECORDING. NULL for an encoding. */
    bool (*answer)(void *context, int64_t question, const char *hash);
    void *context;

    WorkReport report;
    char *timeline, *packed, *cover;
} Work;

void workers_init(Workers *workers, const ServerSettings *settings, int computing_places);
void workers_release(Workers *workers);
/* Starts the spare worker unless there is one. */
void workers_warm(Workers *workers);

/* Feeds the song to a worker as it grows, and blocks until the worker is done. A worker that crashes, hangs
 * or passes a limit is ERROR_CRASHED. If the song fails, so does this, with the same cause. */
bool workers_run(Workers *workers, Work *work, Error *err);
/* Frees what the worker sent, which there can be after a failure too. */
void work_release(Work *work);
