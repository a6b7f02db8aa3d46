/* net.h: mel frames in, beat and downbeat probabilities out, while the audio still arrives. */
#pragma once

#include <stddef.h>

#include "common/analysis/pool.h"
#include "common/analysis/spectrum/mel.h"

enum {
    NET_TEMPO_BINS = 44, /* bin i stands for NET_TEMPO_LOWEST_BPM * 2^(i / NET_TEMPO_BINS_PER_OCTAVE) */
    NET_TEMPO_LOWEST_BPM = 40,
    NET_TEMPO_BINS_PER_OCTAVE = 16,
    NET_TEMPO_SPAN_FRAMES = 50, /* frames that one NetTempo covers */
};

typedef struct {
    float beat;     /* probability of a beat at this frame */
    float downbeat; /* probability that a beat here starts a bar */
    float flux;     /* rise of the level-normalised spectrum: what the sound says without the network */
    float level;    /* mean mel magnitude, to tell silence */
} NetFrame;

typedef struct {
    float probability[NET_TEMPO_BINS];
} NetTempo;

typedef struct {
    LIST(NetFrame) frames; /* one for each mel frame */
    LIST(NetTempo) tempos;
} Activations;

typedef struct Net Net; /* used by one thread at a time */

Net *net_new(Pool *pool);
/* For training: takes weights laid out as the built-in ones are. */
Net *net_new_with_weights(Pool *pool, const float *weights);
/* Borrows frame_count rows of MEL_BANDS linear magnitudes. Any count will do, and how
 * the frames are divided among calls does not change the result. */
void net_push(Net *net, const float *mel, size_t frame_count);
/* Call once, after the last frame. */
const Activations *net_finish(Net *net);
