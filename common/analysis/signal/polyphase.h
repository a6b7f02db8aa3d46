/* polyphase.h: the inner loops of the resampler. */
#pragma once

#include <stdint.h>

#include "common/analysis/simd/simd.h"

enum { POLYPHASE_USUAL_TAPS = 32, POLYPHASE_BATCH = 2048 };

/* Positions in the input count samples, with 32 bits of fraction. */
typedef struct {
    uint64_t step;  /* from each output to the next */
    int taps;       /* a multiple of SIMD_MAX_LANES */
    int phases;     /* into which the fraction is divided */
    float *filters; /* a row of taps for each phase */
} Polyphase;

/* Each writes POLYPHASE_BATCH outputs. */
typedef struct {
    /* `position` is that of the first output's first tap. */
    void (*filter)(const Polyphase *design, uint64_t position, const float *input, float *output);
    /* The same for a step of exactly 2 and the usual taps. That filter is symmetric, and every second tap but
     * the middle one is zero. */
    void (*halve)(const float *filter, const float *input, float *output);
} PolyphaseKernel;

SIMD_DECLARE(PolyphaseKernel, polyphase_kernel);
