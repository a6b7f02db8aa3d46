/* playhead.h: a place in a song's samples. It lasts through a pause and remembers the last few seconds, so
 * resuming a long mix needs no seek from its start. It never waits: a call that needs bytes which have not
 * arrived fails with ERROR_STALLED. */
#pragma once

#include "client/platform/song_bytes.h"
#include "common/audio/seek_index.h"

typedef struct Playhead Playhead; /* used by one thread at a time, but for _interrupt and _is_starved */

/* Holds the bytes, and reads none yet. */
Playhead *playhead_new(SongBytes *bytes);
void playhead_free(Playhead *playhead); /* accepts NULL */
SongBytes *playhead_bytes(const Playhead *playhead);

/* Copies the index of its bytes, unless it has it already. Seeks then take the same time however far they go.
 */
void playhead_set_index(Playhead *playhead, const SeekIndex *index);

/* While this is on, the calls below fail as soon as they read the song. */
void playhead_interrupt(Playhead *playhead, bool on);

/* Whether it has run out of bytes, and more have not arrived since. */
bool playhead_is_starved(const Playhead *playhead);

/* Comes first, and again after any failure. Returns the song's rate, or 0. */
int playhead_open(Playhead *playhead, Error *err);
/* As decoder_seek and decoder_read_stereo. */
bool playhead_seek(Playhead *playhead, int64_t frame, Error *err);
int64_t playhead_read(Playhead *playhead, float *stereo, int64_t frames, Error *err);
