/* The windowing step of MPEG audio's synthesis filter, on vectors. FFmpeg has such code for each processor
 * but none for WebAssembly, where this step would be over a third of decoding. The linker puts it in place
 * of FFmpeg's own (see mk/web.mk). It adds in the same order, so the samples are the same. */
#include <stddef.h>
#include <string.h>

#include "common/analysis/simd/vector.h"

enum { BANDS = 32, HALF = BANDS / 2, TAP_STRIDE = 2 * BANDS, HISTORY = 512 };

static Vec load_backwards(const float *last)
{
    Vec forwards = vec_load(last - 3);
    return __builtin_shufflevector(forwards, forwards, 3, 2, 1, 0);
}

void mp3_apply_window(float *history, const float *window, const int *dither, float *out,
                      ptrdiff_t stride) __asm__("__wrap_ff_mpadsp_apply_window_float");

void mp3_apply_window(float *history, const float *window, const int *dither, float *out, ptrdiff_t stride)
{
    (void)dither; /* only integer samples have any */
    /* The history is a ring, and with this copy it can be read without wrapping. */
    memcpy(history + HISTORY, history, BANDS * sizeof *history);
    float samples[BANDS];
    for (int n = 0; n < HALF; n += VEC_LANES) {
        Vec early = {0}, late = {0};
        const float *rising = history + HALF + n, *falling = history + BANDS + HALF - n,
                    *weights = window + n;
#pragma GCC unroll 8
        for (int tap = 0; tap < HISTORY; tap += TAP_STRIDE) {
            early += vec_load(weights + tap) * vec_load(rising + tap);
            late -= vec_load(weights + HALF + tap) * load_backwards(falling - HALF + tap);
        }
        if (n == 0) late[0] = 0; /* the middle sample has only its second sum */
#pragma GCC unroll 8
        for (int tap = 0; tap < HISTORY; tap += TAP_STRIDE) {
            early -= vec_load(weights + BANDS + tap) * load_backwards(falling + tap);
            late -= vec_load(weights + BANDS + HALF + tap) * vec_load(rising + HALF + tap);
        }
        vec_store(samples + n, early);
        vec_store(samples + HALF + n, late);
    }
    for (int n = 0; n < BANDS; n++) out[n * stride] = samples[n];
}
