#include "common/analysis/parts/harmonics.h"

#include "common/analysis/simd/shorts.h"
#include "common/base/maths.h"

enum {
    NEIGHBOURS = 8,       /* on each side */
    FIRST_LEVEL_BIN = 80, /* the bass would otherwise set the level */
};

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

void harmonics_measure(HarmonicMemory *memory, const float *magnitudes,
                       int16_t measures[BINS_REACHED][BIN_MEASURES])
{
    const float above_one = 1.001F; /* keeps the running mean out of slow subnormal numbers in silence */
    float padded[PITCH_BINS + 2 * NEIGHBOURS] = {0}, *logs = padded + NEIGHBOURS;
    float gain = 8 / follow_level(memory, magnitudes);
    for (int bin = 0; bin < PITCH_BINS; bin += VEC_LANES)
        vec_store(logs + bin, vec_log(vec_load(magnitudes + bin) * gain + above_one));

    /* Sums of four bins in a row, from which the sums of all the neighbours are made. */
    float fours[PITCH_BINS + 2 * NEIGHBOURS - 4];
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
