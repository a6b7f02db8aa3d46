/* net_kernel.h: the one source of kernels.h's kernels. See simd.h. */
#pragma once

#include "common/analysis/net/kernels.h"
#include "common/analysis/simd/shorts.h"

/* A tile of sums stays in registers, and leaves some for its operands. AVX-512 has twice as many. */
enum { TILE_ROWS = VEC_LANES == 16 ? 8 : 4, MOST_TILE_VECTORS = VEC_LANES == 16 ? 3 : 2 };

static float mean_magnitude(const float *mel)
{
    Vec sum = {0};
    for (int band = 0; band < MEL_BANDS; band += VEC_LANES) sum += vec_load(mel + band);
    return vec_sum(sum) / MEL_BANDS;
}

static inline void store_feature(int16_t *to, Vec value, float gain)
{
    shorts_store(to, shorts_round(value * (gain * INT16_MAX / NET_FEATURE_RANGE)), INT16_MIN);
}

static NetFrame describe(FeatureMemory *memory, const float *mel, int16_t *features)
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
        int16_t *out = features + band;
        store_feature(out, now - 1.5F, 0.5F);
        store_feature(out += MEL_BANDS, rise, 2.5F);
        store_feature(out += MEL_BANDS, change, 1.5F);
        store_feature(out + MEL_BANDS, recent - lasting, 2);
    }
    return (NetFrame){.flux = vec_sum(flux) / MEL_BANDS, .level = level};
}

/* The functions below are inlined, so that `vectors` is a constant and the loops over a tile's
 * rows `r` and vectors `v` are unrolled. */
#define TILE_FUNCTION __attribute__((always_inline)) static inline
#define TILE_EACH(vectors)                                       \
    _Pragma("GCC unroll 8") for (long r = 0; r < TILE_ROWS; r++) \
        _Pragma("GCC unroll 3") for (long v = 0; v < (vectors); v++)

TILE_FUNCTION void multiply_tile(const Dense *layer, const DenseRows *rows, long row, long column,
                                 long vectors)
{
    VecInt sums[TILE_ROWS][MOST_TILE_VECTORS];
    const int16_t *in[TILE_ROWS];
    TILE_EACH(vectors) sums[r][v] = ((const VecInt *)(layer->biases + column))[v];
    TILE_EACH(1) in[r] = rows->in + (row + r) * rows->in_stride;
    const int32_t *place = layer->places, *end = place + layer->pair_count;
    const int32_t *next = layer->weights + column;
    do {
        const VecInt *weights = (const VecInt *)next;
        TILE_EACH(vectors) sums[r][v] = shorts_dot(sums[r][v], weights[v], shorts_splat_pair(in[r] + *place));
        next += layer->width;
    } while (++place < end);
    const long stride = rows->out_stride, corner = row * stride + column;
    if (rows->residual) {
        VecInt weight = layer->residual_weight + (VecInt){0};
        TILE_EACH(vectors)
        {
            VecInt residual = shorts_load(rows->residual + corner + r * stride + v * VEC_LANES);
            sums[r][v] = shorts_dot(sums[r][v], residual, weight);
        }
    }
    TILE_EACH(vectors)
    {
        int16_t *out = rows->out + corner + r * stride + v * VEC_LANES;
        shorts_store(out, sums[r][v] >> DENSE_FRACTION_BITS, layer->lowest);
    }
}

/* It takes copies, which no store can alias. */
TILE_FUNCTION void multiply_by_tiles(Dense layer, DenseRows rows, long vectors)
{
    for (long row = 0; row < rows.count; row += TILE_ROWS)
        for (long column = 0; column < layer.width; column += vectors * VEC_LANES)
            multiply_tile(&layer, &rows, row, column, vectors);
}

static void multiply(const Dense *layer, const DenseRows *rows)
{
    if (VEC_LANES < DENSE_WIDTH_MULTIPLE || layer->width % (2L * VEC_LANES) == 0)
        multiply_by_tiles(*layer, *rows, 2);
    else if (layer->width == (long)MOST_TILE_VECTORS * VEC_LANES)
        multiply_by_tiles(*layer, *rows, MOST_TILE_VECTORS);
    else
        multiply_by_tiles(*layer, *rows, 1);
}

const NetKernels SIMD_NAME(net_kernels) = {describe, multiply};
