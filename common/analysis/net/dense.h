/* dense.h: makes layers, in the integers of kernels.h, from the floats that training wrote. */
#pragma once

#include <math.h>

#include "common/analysis/net/kernels.h"

/* A file of weights, which is read in order. */
typedef struct {
    Pool *pool;
    const float *next;
} WeightReader;

/* A row's inputs are `taps` runs of `depth` values, an even number. Run i starts at i * tap_stride. */
typedef struct {
    long taps, tap_stride; /* 0 taps means 1 */
    const int *tap_places; /* if not NULL, run i starts at tap_places[i] * tap_stride */
    long depth, width;
    float in_range, out_range;
    float residual_range; /* 0 for a layer that has a bias and no residual */
    bool rectify;
} DenseShape;

/* Reads a matrix, [taps][depth][width], and then the bias if there is one. */
Dense dense_read(WeightReader *reader, DenseShape shape);
/* Writes `count` floats, a multiple of SIMD_MAX_LANES, as integers of that range. */
void dense_quantise(const float *values, long count, float range, int16_t *out);

static inline float dense_value(int16_t integer, float range)
{
    return (float)integer * (range / INT16_MAX);
}

static inline float probability_of(float logit)
{
    return 1 / (1 + expf(-logit));
}
