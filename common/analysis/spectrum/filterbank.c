#include "common/analysis/spectrum/filterbank.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/maths.h"

static int bin_at_or_above(int fft_size, double hz)
{
    return MIN((int)ceil(hz * fft_size / ANALYSIS_RATE_HZ), fft_size / 2);
}

void filterbank_add(Pool *pool, Filterbank *bank, int fft_size, double min_hz, double max_hz,
                    double (*weight)(double hz))
{
    int first = bin_at_or_above(fft_size, min_hz), end = MAX(first, bin_at_or_above(fft_size, max_hz));
    Filter filter = {.first_bin = first, .bin_count = end - first};
    POOL_PUSH(pool, &bank->filters, filter);
    for (int bin = first; bin < end; bin++)
        POOL_PUSH(pool, &bank->weights,
                  weight ? (float)weight((double)bin * ANALYSIS_RATE_HZ / fft_size) : 1);
}

void filterbank_add_triangle(Pool *pool, Filterbank *bank, int fft_size, double min_hz, double peak_hz,
                             double max_hz)
{
    size_t start = bank->weights.count;
    filterbank_add(pool, bank, fft_size, min_hz, max_hz, NULL);
    Filter filter = bank->filters.items[bank->filters.count - 1];
    for (int i = 0; i < filter.bin_count; i++) {
        double hz = (double)(filter.first_bin + i) * ANALYSIS_RATE_HZ / fft_size;
        bank->weights.items[start + i] =
            (float)fmin((hz - min_hz) / (peak_hz - min_hz), (max_hz - hz) / (max_hz - peak_hz));
    }
}

int filterbank_reach(const Filterbank *bank)
{
    int reach = 0;
    LIST_EACH(filter, &bank->filters) reach = MAX(reach, filter->first_bin + filter->bin_count);
    return reach;
}
