/* layers.h: the network's arithmetic, a chunk of frames at a time. training/network.py is its twin. */
#pragma once

#include "common/analysis/net/kernels.h"

enum {
    CHUNK_PAIRS = 48, /* after three layers over frequency, a row stands for a pair of frames */
    CHUNK_FRAMES = 2 * CHUNK_PAIRS,
    LAYERS_OUTPUTS = 4 + NET_TEMPO_BINS, /* logits: beat and downbeat for both frames, then tempo */
    LAYERS_OUTPUT_RANGE = 200,
};

typedef struct Layers Layers;

Layers *layers_new(Pool *pool, const NetKernels *kernels, const float *weights);

/* Takes CHUNK_FRAMES rows of features, of which the first `pair_count` pairs are real; fewer than a whole
 * chunk means that the audio has ended. Returns CHUNK_PAIRS rows of outputs, valid until the next call. They
 * lag, because the network looks ahead: *first_pair, negative at first,
 * says where in the audio they start. */
const int16_t *layers_run(Layers *layers, const int16_t *features, long pair_count, long *first_pair);
