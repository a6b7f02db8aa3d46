/* kernels.h: the two loops in which the networks spend their time.
 *
 * The networks run on 16-bit integers. Each array of them has a range, which is the value that INT16_MAX
 * stands for. A value beyond its range is clipped. */
#pragma once

#include <stdint.h>

#include "common/analysis/net/net.h"
#include "common/analysis/simd/simd.h"

enum {
    NET_FEATURES = 4 * MEL_BANDS, /* the log spectrum, its rise, and its change over 0.1 s and over 0.6 s */
    NET_FEATURE_RANGE = 20,
    DENSE_ROW_MULTIPLE = 8,
    DENSE_WIDTH_MULTIPLE = 16,
    DENSE_FRACTION_BITS = 12, /* of a weight; so a sum can reach 16 times its range before it overflows */
};

/* What the features remember of earlier frames. Zeroed at the start. */
typedef struct {
    float level;
    float previous[MEL_BANDS], recent[MEL_BANDS], lasting[MEL_BANDS];
} FeatureMemory;

/* A layer, as dense.h makes it. It takes the inputs of a row two at a time. */
typedef struct {
    long pair_count, width;
    const int32_t *places;  /* of each pair, from the start of its row */
    const int32_t *weights; /* [pair_count][width], with the two weights for a pair in each */
    const int32_t *biases;
    int32_t residual_weight;
    int16_t lowest; /* 0 rectifies */
} Dense;

/* The rows that a layer is run on. */
typedef struct {
    const int16_t *in, *residual; /* the residual is added to the output, and may be NULL */
    int16_t *out;
    long count;
    long in_stride, out_stride; /* the residual has the output's */
} DenseRows;

typedef struct {
    /* Turns one mel frame into NET_FEATURES values, and gives that frame's flux and level. */
    NetFrame (*describe)(FeatureMemory *memory, const float *mel, int16_t *features);
    void (*multiply)(const Dense *layer, const DenseRows *rows);
} NetKernels;

SIMD_DECLARE(NetKernels, net_kernels);
