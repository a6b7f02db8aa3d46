/* net_kernel.h: the one source of kernels.h's kernels. See simd.h. */
#pragma once

#include "common/analysis/net/kernels.h"
#include "common/analysis/simd/vector.h"

/* A tile is twelve vectors in every build, which leaves registers for its operands. */
enum {
    TILE_VECTORS = PRODUCT_WIDTH_MULTIPLE / VEC_LANES,
    TILE_ROWS = PRODUCT_ROW_MULTIPLE / TILE_VECTORS,
};

static float mean_magnitude(const float *mel)
{
    Vec sum = {0};
    for (int band = 0; band < MEL_BANDS; band += VEC_LANES) sum += vec_load(mel + band);
    return vec_sum(sum) / MEL_BANDS;
}

static NetFrame describe(FeatureMemory *memory, const float *mel, float *features)
{
    const float level_decay = 0.9975F; /* 8 s */
    const float quietest_level = 1e-5F;
    const float above_one = 1.001F; /* keeps the running means out of slow subnormal numbers in silence */
    float level = mean_magnitude(mel),
          decayed = memory->level * level_decay + quietest_level * (1 - level_decay);
    memory->level = level > decayed ? level : decayed;
    Vec gain = vec_splat(20 / (memory->level + quietest_level)), flux = {0};
    for (int band = 0; band < MEL_BANDS; band += VEC_LANES) {
        Vec now = vec_log(vec_fma(vec_load(mel + band), gain, vec_splat(above_one)));
        Vec recent = vec_load(memory->recent + band), lasting = vec_load(memory->lasting + band);
        Vec rise = vec_max(now - vec_load(memory->previous + band), (Vec){0}), change = now - recent;
        recent += change * 0.2F;
        lasting += (now - lasting) * 0.035F;
        flux += rise;
        vec_store(memory->previous + band, now);
        vec_store(memory->recent + band, recent);
        vec_store(memory->lasting + band, lasting);
        float *out = features + band;
        vec_store(out, now * 0.5F - 0.75F);
        vec_store(out += MEL_BANDS, rise * 2.5F);
        vec_store(out += MEL_BANDS, change * 1.5F);
        vec_store(out + MEL_BANDS, (recent - lasting) * 2.0F);
    }
    return (NetFrame){.flux = vec_sum(flux) / MEL_BANDS, .level = level};
}

static inline void accumulate(Vec sums[TILE_ROWS][TILE_VECTORS], const float *in, long in_stride,
                              const float *weights)
{
#pragma GCC unroll 12
    for (long r = 0; r < TILE_ROWS; r++) {
        Vec value = vec_splat(in[r * in_stride]);
#pragma GCC unroll 4
        for (long v = 0; v < TILE_VECTORS; v++)
            sums[r][v] = vec_fma(value, vec_load(weights + v * VEC_LANES), sums[r][v]);
    }
}

static inline void multiply_tile(const Product *p, long row, long column)
{
    Vec sums[TILE_ROWS][TILE_VECTORS];
    const float *start = p->start + row * p->start_stride + column, *weights = p->weights + column;
#pragma GCC unroll 12
    for (long i = 0; i < PRODUCT_ROW_MULTIPLE; i++) {
        long r = i / TILE_VECTORS, v = i % TILE_VECTORS;
        sums[r][v] = vec_load(start + r * p->start_stride + v * VEC_LANES);
    }
    for (long tap = 0; tap < p->taps; tap++) {
        const float *in = p->in + row * p->in_stride + tap * p->tap_stride;
        for (long k = 0; k < p->depth; k++, weights += p->width)
            accumulate(sums, in + k, p->in_stride, weights);
    }
    Vec lowest = vec_splat(p->rectify ? 0 : -INFINITY);
    float *out = p->out + row * p->out_stride + column;
#pragma GCC unroll 12
    for (long i = 0; i < PRODUCT_ROW_MULTIPLE; i++) {
        long r = i / TILE_VECTORS, v = i % TILE_VECTORS;
        vec_store(out + r * p->out_stride + v * VEC_LANES, vec_max(sums[r][v], lowest));
    }
}

static void multiply(const Product *product)
{
    const Product copy = *product; /* which no store can alias, so it stays in registers */
    for (long column = 0; column < copy.width; column += PRODUCT_WIDTH_MULTIPLE)
        for (long row = 0; row < copy.rows; row += TILE_ROWS) multiply_tile(&copy, row, column);
}

const NetKernels SIMD_NAME(net_kernels) = {describe, multiply};
