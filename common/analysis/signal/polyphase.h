/* polyphase.h: the inner loop of the resampler. */
#pragma once

#include <stddef.h>

#include "common/analysis/simd/simd.h"

enum { POLYPHASE_SCALE_BITS = 16 };

/* Positions in the input are a whole sample and a fraction, counted in `parts`. */
typedef struct {
    int parts, step_samples, step_parts; /* each output lies one step after the last */
    int taps;                            /* a multiple of SIMD_MAX_LANES */
    int phase_scale;                     /* fraction * this >> POLYPHASE_SCALE_BITS picks the filter */
    float *filters;                      /* a row of taps for each phase */
    size_t sample;                       /* of the next output's first tap */
    int fraction;
} Polyphase;

typedef struct {
    /* Writes `count` outputs, a multiple of SIMD_MAX_LANES, and moves the position on. */
    void (*filter)(Polyphase *state, const float *input, float *output, size_t count);
} PolyphaseKernel;

SIMD_DECLARE(PolyphaseKernel, polyphase_kernel);
