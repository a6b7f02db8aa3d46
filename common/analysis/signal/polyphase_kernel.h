/* polyphase_kernel.h: the one source of polyphase.h's kernel. See simd.h. */
#pragma once

#include "common/analysis/signal/polyphase.h"
#include "common/analysis/simd/vector.h"

/* Inlined, so that the usual number of taps gets a loop of its own, unrolled. */
__attribute__((always_inline)) static inline void filter_with(Polyphase *state, const float *input,
                                                              float *output, size_t count, long taps)
{
    Polyphase at = *state;
    for (size_t done = 0; done < count; done += VEC_LANES) {
        Vec products[VEC_LANES], columns[VEC_LANES], sums = {0};
        for (int lane = 0; lane < VEC_LANES; lane++) {
            const float *from = input + at.sample;
            const float *filter = at.filters + (at.fraction * at.phase_scale >> POLYPHASE_SCALE_BITS) * taps;
            Vec sum = vec_load(from) * vec_load(filter);
#pragma GCC unroll 8
            for (long tap = VEC_LANES; tap < taps; tap += VEC_LANES)
                sum = vec_fma(vec_load(from + tap), vec_load(filter + tap), sum);
            products[lane] = sum;
            at.fraction += at.step_parts;
            int carry = at.fraction >= at.parts;
            at.fraction -= carry ? at.parts : 0;
            at.sample += at.step_samples + carry;
        }
        /* Adding up the lanes of many outputs at once is what makes this faster than a general resampler. */
        vec_load_columns((const float *)products, VEC_LANES, columns);
#pragma GCC unroll 16
        for (int lane = 0; lane < VEC_LANES; lane++) sums += columns[lane];
        vec_store(output + done, sums);
    }
    *state = at;
}

static void filter(Polyphase *state, const float *input, float *output, size_t count)
{
    enum { USUAL_TAPS = 32 };
    if (state->taps == USUAL_TAPS)
        filter_with(state, input, output, count, USUAL_TAPS);
    else
        filter_with(state, input, output, count, state->taps);
}

const PolyphaseKernel SIMD_NAME(polyphase_kernel) = {filter};
