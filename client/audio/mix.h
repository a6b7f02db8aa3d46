/* mix.h: the samples that are played: a song from some moment on, with tones on top. Before the song and
 * after it there is silence without end, so a clock can follow the device through both. */
#pragma once

#include "client/audio/playhead.h"
#include "client/audio/tone.h"
#include "client/platform/sound_device.h"

typedef struct Mix Mix; /* used by one thread at a time */

typedef struct {
    SongBytes *bytes;     /* NULL for tones alone */
    int64_t from_us;      /* song time of the first frame; may be negative */
    int64_t song_from_us; /* the song is silent before this, and fades in from it */
    int64_t song_to_us;   /* if not 0, it has faded out by this */
    int64_t fade_us;
    int speed_percent; /* 0 means 100; the pitch is kept, and tones sound as they always do */
    float song_gain;
    ToneList tones; /* in any order; this sorts them, and moves them for the speed */
} MixOpts;

/* Borrows what *opts refers to, and a playhead in its bytes if it has any. */
Mix *mix_new(const MixOpts *opts, Playhead *playhead);
void mix_free(Mix *mix); /* accepts NULL */
/* Seconds of the song for each one that is played. */
double mix_speed(const MixOpts *opts);
/* The mix's samples, as left, right pairs. */
SoundFeed mix_feed(Mix *mix);
