/* tones.h: turns a spectrogram long enough to tell semitones apart into the features'
 * chromas and held tones. */
#pragma once

#include "common/analysis/features/features.h"
#include "common/analysis/spectrum/spectrogram.h"
#include "common/analysis/tuning.h"

enum { TONE_FFT_SIZE = 4096, TONE_HOP = ANALYSIS_RATE_HZ / SLICE_RATE_HZ, SEMITONES = 88 };

/* The tone that each semitone holds. All are 0 while it is not sounding. */
typedef struct {
    float slices[SEMITONES], highest[SEMITONES], lowest_since[SEMITONES];
    float magnitude_sum[SEMITONES], prominence_sum[SEMITONES];
} ToneRuns;

typedef struct {
    Features *features;
    int shortest_slices;
    Band bands[SEMITONES];
    ToneRuns runs;
} ToneBuilder;

ToneBuilder tone_builder_make(const AnalysisTuning *tuning, Features *features);
Filterbank tone_builder_bank(Pool *pool); /* the magnitudes that the rows must carry */
void tone_builder_push(ToneBuilder *builder, SpectrumRows rows);
void tone_builder_finish(ToneBuilder *builder);
