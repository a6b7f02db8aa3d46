#include "common/analysis/spectrum/fft.h"

#include <math.h>
#include <stdlib.h>

#include "common/analysis/pool.h"

Fft fft_make(Pool *pool, int size, int bin_count)
{
    int half = size / 2;
    Fft fft = {.size = size,
               .bin_count = bin_count,
               .window = pool_alloc(pool, size, sizeof(float)),
               .twiddles = pool_alloc(pool, half + half / 2, sizeof(Twiddle)),
               .reversed = pool_alloc(pool, half, sizeof(int)),
               .work = pool_alloc(pool, (size_t)size * SIMD_MAX_LANES, sizeof(float))};
    for (int k = 0; k < half / 2; k++) {
        double angle = -2 * M_PI * k / size;
        Twiddle first = {(float)cos(angle), (float)sin(angle)};
        fft.twiddles[k] = first;
        fft.twiddles[k + half / 2] = (Twiddle){first.im, -first.re};
        fft.twiddles[k + half] = (Twiddle){-first.re, -first.im};
    }
    /* Hann's mean is 1/2 and a sine's peak bin holds half of it; untangling the spectrum doubles it again. */
    for (int i = 0; i < size; i++)
        fft.window[i] = (1 - fft.twiddles[i < half ? i : size - i].re) / (float)size;
    for (int k = 0; k < half; k++) fft.reversed[k] = fft.reversed[k / 2] / 2 + k % 2 * (half / 2);
    return fft;
}
