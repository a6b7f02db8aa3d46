/* child.h: runs analyses in child processes, one each, and shares the processor among them. */
#pragma once

#include "server/jobs/protocol.h"
#include "server/jobs/song.h"

#include "common/base/process.h"

typedef struct {
    const ServerSettings *settings;
    Gate computing; /* a child holds a place from getting a piece until it asks for the next */
    pthread_mutex_t lock;
    Process spare; /* started ahead, since loading the libraries takes longer than many a song */
} Children;

typedef struct {
    WorkReport report;
    Attachment result, cover; /* the caller frees their bytes, also after a failure */
} ChildOutput;

void children_init(Children *children, const ServerSettings *settings, int computing_places);
void children_release(Children *children);
/* Starts the spare child unless there is one. */
void children_warm(Children *children);

/* Feeds the song to a child as it grows, and blocks until the child is done. A child that crashes, hangs
 * or passes a limit is ERROR_CRASHED; if the song fails, so does this, with the same cause. The order's size
 * and limits are filled in here. */
bool children_analyze(Children *children, Song *song, WorkOrder order, ChildOutput *out, Error *err);
