/* tone.h: the one voice from which every sound of the game's own is made. A tone is a pure function of time,
 * so any stretch of it can be mixed, in any order. */
#pragma once

#include <stdint.h>

#include "common/base/list.h"

#define TONE_LONGEST_S 10.0

typedef struct {
    double start_s;
    float hz;
    float
        drop_hz; /* it starts this much higher and falls within some hundredths of a second, as a drum does */
    float hold_s;  /* at full strength */
    float decay_s; /* then to a third in this time */
    float gain;
    float bright; /* strength of the overtones */
    float noise;  /* share of hiss, 0 to 1 */
} Tone;

typedef LIST(Tone) ToneList;

double tone_length_s(const Tone *tone);
/* Adds to left, right pairs, of which the first is frame `first_frame` of the tone's time scale. */
void tone_mix(const Tone *tone, int rate_hz, int64_t first_frame, float *stereo, int64_t frames);
