/* fft.h: an in-place radix-4 FFT of Hann-windowed real frames. Each SIMD lane holds one frame, so a
 * butterfly is the same plain arithmetic at every stage and nothing is shuffled after loading. */
#pragma once

#include "common/analysis/simd/simd.h"
#include "common/analysis/spectrum/filterbank.h"

typedef struct {
    float re, im;
} Twiddle;

typedef struct {
    int size;
    int bin_count;     /* the lowest bins, which are all that is worked out */
    float *window;     /* scaled so that a full-scale sine has magnitude 1 */
    Twiddle *twiddles; /* e^(-2 pi i k / size) for k below 3 / 4 of size */
    int *reversed;     /* bit-reversed indices below size / 2 */
    float *work;       /* size / 2 complex numbers in every lane */
} Fft;

typedef struct {
    int lanes;
    /* Transforms `lanes` frames that start `hop` samples apart, and leaves their spectra in the Fft. */
    void (*transform)(Fft *fft, const float *samples, int hop);
    /* Each writes a row for each of those frames, with a value for each filter. */
    void (*filter_magnitudes)(const Fft *fft, const Filterbank *bank, float *rows);
    void (*filter_powers)(const Fft *fft, const Filterbank *bank, float *rows);
} FftKernel;

SIMD_DECLARE(FftKernel, fft_kernel);

Fft fft_make(Pool *pool, int size, int bin_count); /* a size is a power of two from 64 */
