/* work.h: slow work, kept off the frame thread. Work takes bytes and gives bytes, and shares no other memory
 * with the game, so it can run on a thread or in a browser's worker alike. */
#pragma once

#include "client/hub/hub.h"
#include "client/platform/song_bytes.h"

typedef struct Work Work;

typedef struct {
    const void *request;
    ByteList data;
    SongBytes *audio;
    const Cancel *cancel;
    Work *work; /* only for work_set_progress */
} WorkInput;

typedef struct {
    bool (*run)(const WorkInput *input, ByteList *output, Error *err);
    const void *request; /* a struct with no pointers in it, which is copied */
    size_t request_size;
    ByteList data;    /* taken over; may be empty */
    SongBytes *audio; /* held; may be NULL */
    bool reads_kept;  /* it calls storage_read, which in a browser only a worker can wait for */
    /* Optional. Called on the frame thread, unless cancelled. `failure` is NULL on success. It may take the
     * output, leaving a zeroed list. The work is freed after it. */
    void (*on_done)(void *context, ByteList *output, Error *failure);
    void *context;
} WorkOpts;

/* For the frame thread. Work that is not cancelled is finished before the game ends. */
Work *work_start(Hub *hub, const WorkOpts *opts);
void work_cancel(Work **work); /* does not wait; accepts NULL, and clears the pointer */
int64_t work_progress(const Work *work);

/* For `run`. */
void work_set_progress(const WorkInput *input, int64_t progress);
