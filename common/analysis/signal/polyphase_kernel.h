/* polyphase_kernel.h: the one source of polyphase.h's kernels. See simd.h. */
#pragma once

#include "common/analysis/signal/polyphase.h"
#include "common/analysis/simd/vector.h"

/* Inlined, so that the usual number of taps gets a loop of its own, unrolled. */
__attribute__((always_inline)) static inline void filter_with(Polyphase design, uint64_t position,
                                                              const float *input, float *output, long taps)
{
    for (long done = 0; done < POLYPHASE_BATCH; done += VEC_LANES) {
        Vec products[VEC_LANES];
#pragma GCC unroll 16
        for (int lane = 0; lane < VEC_LANES; lane++, position += design.step) {
            const float *from = input + (position >> 32);
            const float *filter = design.filters + ((position & UINT32_MAX) * design.phases >> 32) * taps;
            Vec sum = vec_load(from) * vec_load(filter);
#pragma GCC unroll 8
            for (long tap = VEC_LANES; tap < taps; tap += VEC_LANES)
                sum = vec_fma(vec_load(from + tap), vec_load(filter + tap), sum);
            products[lane] = sum;
        }
        /* Adding up the lanes of many outputs at once is what makes this faster than a general resampler. */
        vec_store(output + done, vec_sum_each(products));
    }
}

static void filter(const Polyphase *design, uint64_t position, const float *input, float *output)
{
    if (design->taps == POLYPHASE_USUAL_TAPS)
        filter_with(*design, position, input, output, POLYPHASE_USUAL_TAPS);
    else
        filter_with(*design, position, input, output, design->taps);
}

static void halve(const float *filter, const float *input, float *output)
{
    enum { EVEN_TAPS = POLYPHASE_USUAL_TAPS / 2, MIDDLE = EVEN_TAPS - 1 };
    _Alignas(64) float evens[POLYPHASE_BATCH + EVEN_TAPS];
    for (long i = 0; i < POLYPHASE_BATCH + EVEN_TAPS; i += VEC_LANES)
        vec_store(evens + i, vec_evens(vec_load(input + 2 * i), vec_load(input + 2 * i + VEC_LANES)));
    Vec weights[EVEN_TAPS / 2], middle_weight = vec_splat(filter[MIDDLE]);
    for (long tap = 0; tap < EVEN_TAPS / 2; tap++) weights[tap] = vec_splat(filter[2 * tap]);
    for (long i = 0; i < POLYPHASE_BATCH; i += VEC_LANES) {
        const float *middle = input + 2 * i + MIDDLE - 1;
        Vec sum = vec_odds(vec_load(middle), vec_load(middle + VEC_LANES)) * middle_weight;
#pragma GCC unroll 8
        for (long tap = 0; tap < EVEN_TAPS / 2; tap++)
            sum = vec_fma(vec_load(evens + i + tap) + vec_load(evens + i + EVEN_TAPS - 1 - tap), weights[tap],
                          sum);
        vec_store(output + i, sum);
    }
}

const PolyphaseKernel SIMD_NAME(polyphase_kernel) = {filter, halve};
