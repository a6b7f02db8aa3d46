#include "common/analysis/parts/harmonics.h"

#include <math.h>

/* Where 1/2, 2/3, 1, 3/2, 2, 5/2, 3, 4 ... 12 times the lowest pitch lie. The fractions are there to tell a
 * note from its own overtones. */
const int harmonics_multiple_bins[MULTIPLES] = {0,   15,  36,  57,  72,  84,  93,  108,
                                                120, 129, 137, 144, 150, 156, 161, 165};

static double bin_hz(int bin)
{
    return 440 * exp2((LOWEST_PITCH - 12 + (bin - 1.0) / BINS_PER_SEMITONE - 69) / 12);
}

Filterbank harmonics_filterbank(Pool *pool)
{
    Filterbank bank = {0};
    for (int bin = 0; bin < PITCH_BINS; bin++) {
        double hz = bin_hz(bin),
               reach_hz = fmax(hz - bin_hz(bin - 1), (double)ANALYSIS_RATE_HZ / PITCH_FFT_SIZE);
        filterbank_add_triangle(pool, &bank, PITCH_FFT_SIZE, hz - reach_hz, hz, hz + reach_hz);
    }
    return bank;
}
