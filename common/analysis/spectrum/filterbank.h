/* filterbank.h: weighted sums of neighbouring FFT bins. A zeroed bank is empty. */
#pragma once

#include "common/base/list.h"

enum { ANALYSIS_RATE_HZ = 22050 }; /* of every sample after the downmix */

typedef struct {
    int first_bin, bin_count;
} Filter;

typedef struct {
    LIST(Filter) filters;
    LIST(float) weights; /* each filter's, one after another */
} Filterbank;

/* Adds a filter over the bins from min_hz up to, but without, max_hz. A NULL `weight` is 1 everywhere. */
void filterbank_add(Filterbank *bank, int fft_size, double min_hz, double max_hz,
                    double (*weight)(double hz));
/* Adds a filter that is 1 at peak_hz and falls to 0 at the other two. */
void filterbank_add_triangle(Filterbank *bank, int fft_size, double min_hz, double peak_hz, double max_hz);
void filterbank_release(Filterbank *bank);
