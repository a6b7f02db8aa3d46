/* filterbank.h: weighted sums of neighbouring FFT bins. A zeroed bank is empty. */
#pragma once

#include "common/analysis/pool.h"
#include "common/analysis/signal/sink.h"

typedef struct {
    int first_bin, bin_count;
} Filter;

typedef struct {
    LIST(Filter) filters;
    LIST(float) weights; /* each filter's, one after another */
} Filterbank;

/* Adds a filter over the bins from min_hz up to, but without, max_hz. A NULL `weight` is 1 everywhere. */
void filterbank_add(Pool *pool, Filterbank *bank, int fft_size, double min_hz, double max_hz,
                    double (*weight)(double hz));
/* Adds a filter that is 1 at peak_hz and falls to 0 at the other two. */
void filterbank_add_triangle(Pool *pool, Filterbank *bank, int fft_size, double min_hz, double peak_hz,
                             double max_hz);
/* One past the highest bin that any filter reads. */
int filterbank_reach(const Filterbank *bank);
