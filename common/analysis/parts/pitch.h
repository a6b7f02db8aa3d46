/* pitch.h: the melody network's arithmetic before and after its blocks over pitch. */
#pragma once

#include <stdint.h>

#include "common/analysis/parts/harmonics.h"
#include "common/analysis/simd/simd.h"

enum { PITCH_WIDTH = 32 }; /* of a pitch's row in those blocks */

typedef struct {
    /* Measures one row of PITCH_BINS magnitudes. The bins past those are left alone, and must be zero. */
    void (*measure)(HarmonicMemory *memory, const float *magnitudes,
                    int16_t measures[BINS_REACHED][BIN_MEASURES]);
    /* Scores the row of each of the PITCHES by PITCH_WIDTH weights, and writes the softmax of the scores. */
    void (*share)(const int16_t *rows, const float *weights, float *shares);
    /* Writes the sum of the rows, each weighted by its share, times `gain`. */
    void (*blend)(const int16_t *rows, const float *shares, float gain, int16_t *out);
} PitchKernel;

SIMD_DECLARE(PitchKernel, pitch_kernel);
