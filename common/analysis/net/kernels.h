/* kernels.h: the two loops in which the network spends its time. */
#pragma once

#include <stdbool.h>

#include "common/analysis/net/net.h"
#include "common/analysis/simd/simd.h"

enum {
    NET_FEATURES = 4 * MEL_BANDS, /* the log spectrum, its rise, and its change over 0.1 s and over 0.6 s */
    PRODUCT_ROW_MULTIPLE = 12,
    PRODUCT_WIDTH_MULTIPLE = 16,
};

/* What the features remember of earlier frames. Zeroed at the start. */
typedef struct {
    float level;
    float previous[MEL_BANDS], recent[MEL_BANDS], lasting[MEL_BANDS];
} FeatureMemory;

/* out[row] = start[row] + the sum over taps of in[row, tap] x weights[tap]. Strides count floats. */
typedef struct {
    const float *in, *weights, *start;
    float *out;
    long rows, taps, depth, width; /* weights are [taps][depth][width] */
    long in_stride, tap_stride, out_stride;
    long start_stride; /* 0 makes `start` a bias */
    bool rectify;
} Product;

typedef struct {
    /* Turns one mel frame into NET_FEATURES values, and gives that frame's flux and level. */
    NetFrame (*describe)(FeatureMemory *memory, const float *mel, float *features);
    void (*multiply)(const Product *product);
} NetKernels;

SIMD_DECLARE(NetKernels, net_kernels);
