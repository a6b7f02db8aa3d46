/* harmonics.h: the spectrum in which the melody is sought, and what the network is given of it.
 * Changing any of it means retraining. */
#pragma once

#include "common/analysis/spectrum/mel.h"

enum {
    PITCH_FFT_SIZE = 2048,
    PITCH_HOP = 2 * MEL_HOP, /* a step: row i is centred on mel frame 2 * i */
    PITCH_BINS = 256,        /* thirds of a semitone, from an octave below the lowest pitch */
    LOWEST_PITCH = 42,       /* F sharp 2, as MIDI counts */
    PITCHES = 48,            /* candidates for the melody, a semitone apart */
    BINS_PER_SEMITONE = 3,
    BIN_MEASURES = 2,   /* how far it stands above its neighbours, and above its own past */
    MEASURE_RANGE = 16, /* as net/kernels.h means it */
    BINS_REACHED = 320, /* by the highest multiple of the highest pitch */
    MULTIPLES = 16,
    SEMITONE_MEASURES = BINS_PER_SEMITONE * BIN_MEASURES,
};

/* The features of a candidate are the measures of a semitone's bins at each multiple of it. These are the
 * first bins for the lowest candidate, and each next one's lie a semitone higher. */
extern const int harmonics_multiple_bins[MULTIPLES];

/* What the features remember of earlier steps. Zeroed at the start. */
typedef struct {
    float level;
    float recent[PITCH_BINS];
} HarmonicMemory;

Filterbank harmonics_filterbank(Pool *pool);
