/* pitch_kernel.h: the one source of pitch.h's kernels. See simd.h. */
#pragma once

#include "common/analysis/parts/pitch.h"
#include "common/analysis/simd/shorts.h"
#include "common/base/maths.h"

enum {
    NEIGHBOURS = 8,       /* on each side */
    FIRST_LEVEL_BIN = 80, /* the bass would otherwise set the level */
};

static float follow_level(HarmonicMemory *memory, const float *magnitudes)
{
    const float decay = 0.995F; /* 8 s */
    const float quietest = 1e-5F;
    Vec sum = {0};
    for (int bin = FIRST_LEVEL_BIN; bin < PITCH_BINS; bin += VEC_LANES) sum += vec_load(magnitudes + bin);
    float level = vec_sum(sum) / (PITCH_BINS - FIRST_LEVEL_BIN);
    memory->level = MAX(level, memory->level * decay + quietest * (1 - decay));
    return memory->level + quietest;
}

static void measure(HarmonicMemory *memory, const float *magnitudes,
                    int16_t measures[BINS_REACHED][BIN_MEASURES])
{
    const float above_one = 1.001F; /* keeps the running mean out of slow subnormal numbers in silence */
    float padded[PITCH_BINS + 2 * NEIGHBOURS + VEC_LANES] = {0}, *logs = padded + NEIGHBOURS;
    float gain = 8 / follow_level(memory, magnitudes);
    for (int bin = 0; bin < PITCH_BINS; bin += VEC_LANES)
        vec_store(logs + bin, vec_log(vec_load(magnitudes + bin) * gain + above_one));

    /* Sums of four bins in a row, from which the sums of all the neighbours are made. */
    float fours[PITCH_BINS + 2 * NEIGHBOURS];
    _Static_assert(COUNT_OF(fours) % VEC_LANES == 0, "it is filled a vector at a time");
    for (const float *at = padded; at < padded + COUNT_OF(fours); at += VEC_LANES)
        vec_store(fours + (at - padded),
                  (vec_load(at) + vec_load(at + 1)) + (vec_load(at + 2) + vec_load(at + 3)));

    const float scale = 1.5F * INT16_MAX / MEASURE_RANGE;
    for (int bin = 0; bin < PITCH_BINS; bin += VEC_LANES) {
        Vec now = vec_load(logs + bin), recent = vec_load(memory->recent + bin);
        Vec around = vec_load(logs + bin + NEIGHBOURS);
#pragma GCC unroll 4
        for (int offset = 0; offset < 2 * NEIGHBOURS; offset += 4) around += vec_load(fours + bin + offset);
        Vec contrast = now - around * (0.7F / (2 * NEIGHBOURS + 1)) - 0.4F, change = now - recent;
        vec_store(memory->recent + bin, recent + change * 0.25F);
        *(VecInt *)measures[bin] = shorts_pair(shorts_round(contrast * scale), shorts_round(change * scale));
    }
}

static void share(const int16_t *rows, const float *weights, float *shares)
{
    Vec scores[PITCHES / VEC_LANES], highs = vec_splat(-INFINITY), totals = {0};
    for (size_t some = 0; some < COUNT_OF(scores); some++, rows += (long)VEC_LANES * PITCH_WIDTH) {
        Vec sums[VEC_LANES];
#pragma GCC unroll 16
        for (long lane = 0; lane < VEC_LANES; lane++) {
            sums[lane] = (Vec){0};
#pragma GCC unroll 8
            for (long i = 0; i < PITCH_WIDTH; i += VEC_LANES)
                sums[lane] = vec_fma(shorts_load_as_floats(rows + lane * PITCH_WIDTH + i),
                                     vec_load(weights + i), sums[lane]);
        }
        scores[some] = vec_sum_each(sums);
        highs = vec_max(highs, scores[some]);
    }
    float highest = highs[0];
    for (int lane = 1; lane < VEC_LANES; lane++) highest = MAX(highest, highs[lane]);
    const Vec lowest = vec_splat(-20); /* keeps products of shares out of slow subnormal numbers */
    for (size_t some = 0; some < COUNT_OF(scores); some++) {
        scores[some] = vec_exp(vec_max(scores[some] - highest, lowest));
        totals += scores[some];
    }
    float gain = 1 / vec_sum(totals);
    for (size_t some = 0; some < COUNT_OF(scores); some++)
        vec_store(shares + some * VEC_LANES, scores[some] * gain);
}

static void blend(const int16_t *rows, const float *shares, float gain, int16_t *out)
{
    Vec sums[PITCH_WIDTH / VEC_LANES] = {0};
    for (int row = 0; row < PITCHES; row++) {
#pragma GCC unroll 8
        for (size_t i = 0; i < COUNT_OF(sums); i++, rows += VEC_LANES)
            sums[i] = vec_fma(shorts_load_as_floats(rows), vec_splat(shares[row]), sums[i]);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        shorts_store(out + i * VEC_LANES, shorts_round(sums[i] * gain), INT16_MIN);
}

const PitchKernel SIMD_NAME(pitch_kernel) = {measure, share, blend};
