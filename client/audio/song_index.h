/* song_index.h: the seek index of the loaded song, made in the background. For the frame thread. */
#pragma once

#include "client/platform/work.h"
#include "common/audio/seek_index.h"

/* Zeroed at first. */
typedef struct {
    SongBytes *bytes; /* that it is for, or NULL */
    SeekIndex marks;  /* empty until it is made */
    Work *work;
} SongIndex;

/* Follows the loaded song. A long one is indexed as soon as it is whole, and any other once a run may seek.
 */
void song_index_update(SongIndex *index, Hub *hub);
void song_index_release(SongIndex *index);
