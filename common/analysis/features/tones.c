#include "common/analysis/features/tones.h"

#include <math.h>

#include "common/analysis/simd/vector.h"
#include "common/base/maths.h"

enum {
    LOWEST_NOTE = 24, /* C1, as MIDI counts */
    TREBLE_SEMITONE = 30,
    CHROMA_END_SEMITONE = 76,
    VALLEY_REACH = 4, /* semitones */
    SWELL_SLICES = 2, /* which the window needs to take a new note in */
};

static double semitone_hz(int semitone)
{
    return 440 * exp2((LOWEST_NOTE + semitone - 69) / 12.0);
}

ToneBuilder tone_builder_make(const AnalysisTuning *tuning, Features *features)
{
    ToneBuilder builder = {.features = features,
                           .shortest_slices = MAX(tuning->sustain_min_ms * SLICE_RATE_HZ / 1000, 2)};
    for (int semitone = 0; semitone < SEMITONES; semitone++)
        builder.bands[semitone] =
            (semitone_hz(semitone) >= tuning->low_band_hz) + (semitone_hz(semitone) >= tuning->high_band_hz);
    return builder;
}

Filterbank tone_builder_bank(Pool *pool)
{
    Filterbank bank = {0};
    for (int semitone = 0; semitone < SEMITONES; semitone++) {
        double hz = semitone_hz(semitone);
        double reach_hz = fmax(hz - semitone_hz(semitone - 1), (double)ANALYSIS_RATE_HZ / TONE_FFT_SIZE);
        filterbank_add_triangle(pool, &bank, TONE_FFT_SIZE, hz - reach_hz, hz, hz + reach_hz);
    }
    return bank;
}

_Static_assert(SEMITONES % VEC_LANES == 0, "they are taken a vector at a time");

/* What one row holds at each semitone. Each is 0 where there is none. */
typedef struct {
    float crests[SEMITONES];  /* magnitudes that are near a peak: less strict, for vibrato and odd tuning */
    float heights[SEMITONES]; /* of the peaks, above their valleys */
    float tones[SEMITONES];   /* the crests that stand well above their valleys */
} Peaks;

/* The level that the spectrum falls to on both sides: what noise and drums put under a tone. */
static Vec valley(const float *at)
{
    Vec below = vec_load(at), above = below;
#pragma GCC unroll 4
    for (int step = 1; step <= VALLEY_REACH; step++) {
        below = vec_min(below, vec_load(at - step));
        above = vec_min(above, vec_load(at + step));
    }
    return vec_max(below, above);
}

static Vec only_where(VecInt mask, Vec values)
{
    return (Vec)(mask & (VecInt)values);
}

static void find_peaks(const float *row, Peaks *peaks)
{
    /* Beside an infinite neighbour, the semitones at the ends are never peaks. */
    float padded[SEMITONES + 2 * VALLEY_REACH];
    for (int i = 0; i < VALLEY_REACH; i++) padded[i] = padded[VALLEY_REACH + SEMITONES + i] = INFINITY;
    memcpy(padded + VALLEY_REACH, row, SEMITONES * sizeof *row);
    for (int i = 0; i < SEMITONES; i += VEC_LANES) {
        const float *at = padded + VALLEY_REACH + i;
        Vec magnitude = vec_load(at), neighbour = vec_max(vec_load(at - 1), vec_load(at + 1)),
            ground = valley(at);
        Vec crest = only_where(magnitude >= 0.7F * neighbour, magnitude);
        vec_store(peaks->crests + i, crest);
        vec_store(peaks->heights + i, only_where(magnitude >= neighbour, magnitude - ground));
        vec_store(peaks->tones + i, only_where((crest > 2 * ground) & (crest * crest > SILENT_POWER), crest));
    }
}

/* Keeps the runs that end here, from that semitone on, if they were long and prominent enough. */
static void keep_runs(ToneBuilder *builder, int first, VecInt ending)
{
    const ToneRuns *runs = &builder->runs;
    Vec slices = vec_load(runs->slices + first), prominences = vec_load(runs->prominence_sum + first);
    VecInt kept = ending & (slices >= (float)builder->shortest_slices) & (prominences >= 0.6F * slices);
    if (vec_sum(only_where(kept, slices)) == 0) return;
    int end = (int)builder->features->chromas.count;
    for (int lane = 0; lane < VEC_LANES; lane++)
        if (kept[lane])
            POOL_PUSH(builder->features->pool, &builder->features->held_tones,
                      (HeldTone){.start = end - (int)slices[lane],
                                 .end = end,
                                 .band = builder->bands[first + lane],
                                 .prominence = prominences[lane] / slices[lane],
                                 .magnitude = runs->magnitude_sum[first + lane] / slices[lane]});
}

static void follow_runs(ToneBuilder *builder, int first, Vec magnitude, Vec prominence)
{
    ToneRuns *runs = &builder->runs;
    Vec slices = vec_load(runs->slices + first), highest = vec_load(runs->highest + first);
    Vec lowest_since = vec_load(runs->lowest_since + first);
    VecInt faded = magnitude < 0.3F * highest;
    VecInt struck_again = (slices > (float)SWELL_SLICES) & (magnitude > 1.7F * lowest_since);
    keep_runs(builder, first, faded | struck_again);

    VecInt goes_on = ~(faded | struck_again);
    slices = only_where(goes_on, slices) + only_where(magnitude > 0, vec_splat(1));
    highest = only_where(goes_on, highest);
    VecInt swelling = (slices <= (float)SWELL_SLICES) | (magnitude > highest);
    vec_store(runs->slices + first, slices);
    vec_store(runs->lowest_since + first, vec_select(swelling, magnitude, vec_min(lowest_since, magnitude)));
    vec_store(runs->highest + first, vec_max(highest, magnitude));
    vec_store(runs->magnitude_sum + first,
              only_where(goes_on, vec_load(runs->magnitude_sum + first)) + magnitude);
    vec_store(runs->prominence_sum + first,
              only_where(goes_on, vec_load(runs->prominence_sum + first)) + prominence);
}

static void follow_tones(ToneBuilder *builder, const Peaks *peaks)
{
    float strongest[SEMITONES]; /* in that semitone's band */
    for (int first = 0, end = 0; first < SEMITONES; first = end) {
        float highest = SILENT_POWER;
        for (; end < SEMITONES && builder->bands[end] == builder->bands[first]; end++)
            highest = MAX(highest, peaks->crests[end]);
        for (int i = first; i < end; i++) strongest[i] = highest;
    }
    for (int i = 0; i < SEMITONES; i += VEC_LANES) {
        Vec tones = vec_load(peaks->tones + i);
        follow_runs(builder, i, tones, tones / vec_load(strongest + i));
    }
}

static void push_row(ToneBuilder *builder, const float *row)
{
    Peaks peaks;
    find_peaks(row, &peaks);
    follow_tones(builder, &peaks);
    Chroma chroma = {0};
#pragma GCC unroll 76
    for (int semitone = 0; semitone < CHROMA_END_SEMITONE; semitone++)
        (semitone < TREBLE_SEMITONE ? chroma.bass : chroma.treble)[semitone % PITCH_CLASSES] +=
            peaks.heights[semitone];
    POOL_PUSH(builder->features->pool, &builder->features->chromas, chroma);
}

void tone_builder_push(ToneBuilder *builder, SpectrumRows rows)
{
    for (long row = 0; row < rows.count; row++) push_row(builder, rows.magnitudes + row * SEMITONES);
}

void tone_builder_finish(ToneBuilder *builder)
{
    for (int i = 0; i < SEMITONES; i += VEC_LANES) keep_runs(builder, i, ~(VecInt){0});
}
