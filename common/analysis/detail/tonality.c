#include <math.h>

#include "common/analysis/detail/detail.h"
#include "common/analysis/statistics.h"
#include "common/base/maths.h"

enum { MINOR, MAJOR, MODES };

/* How much each degree sounds in a key: the tonic most, then its chord, then the rest of the scale. Minor
 * keys use both sevenths. */
static const float profiles[MODES][PITCH_CLASSES] = {
    [MINOR] = {6, 1, 2.8F, 4, 1, 3, 1, 5, 2.6F, 1.2F, 3, 1.6F},
    [MAJOR] = {6, 1, 3.2F, 1, 4.2F, 3, 1, 5, 1, 3, 1.2F, 2.6F},
};

/* Most songs are in major keys, and their blue notes fit the minor profile. */
static const float minor_handicap = 0.05F;

/* Below this, the pitch classes are too even for any key: noise, drums or speech. */
static const float least_unevenness = 0.2F;

static float unevenness(const float *pitches)
{
    float sum = 0, squares = 0;
    for (int pitch = 0; pitch < PITCH_CLASSES; pitch++) {
        sum += pitches[pitch];
        squares += pitches[pitch] * pitches[pitch];
    }
    return sum * sum > SILENT_POWER ? sqrtf(fmaxf(PITCH_CLASSES * squares / (sum * sum) - 1, 0)) : 0;
}

Tonality tonality_find(const Features *features, double start_s, double end_s)
{
    Chroma chroma = features_chroma(features, start_s, end_s);
    float pitches[2 * PITCH_CLASSES]; /* twice over, so that any key's twelve lie in a row */
    for (int pitch = 0; pitch < 2 * PITCH_CLASSES; pitch++)
        pitches[pitch] = chroma.treble[pitch % PITCH_CLASSES] + 0.4F * chroma.bass[pitch % PITCH_CLASSES];
    if (unevenness(pitches) < least_unevenness) return (Tonality){.key = -1};

    float fits[MODES][PITCH_CLASSES];
    Tonality best = {0};
    for (int mode = 0; mode < MODES; mode++) {
        for (int key = 0; key < PITCH_CLASSES; key++) {
            fits[mode][key] = statistics_correlation(pitches + key, profiles[mode], PITCH_CLASSES) -
                              (mode == MINOR ? minor_handicap : 0);
            if (fits[mode][key] > fits[best.mode][best.key]) best = (Tonality){.key = key, .mode = mode};
        }
    }
    float fit = fits[best.mode][best.key], other_key = -1, other_mode = -1;
    for (int key = 0; key < PITCH_CLASSES; key++) {
        other_mode = MAX(other_mode, fits[1 - best.mode][key]);
        if (key != best.key) other_key = MAX(other_key, MAX(fits[MINOR][key], fits[MAJOR][key]));
    }
    best.key_confidence = MAX(fit, 0) * sqrtf(MIN(4 * (fit - other_key), 1));
    best.mode_confidence = MAX(fit, 0) * sqrtf(MIN(4 * (fit - other_mode), 1));
    return best;
}
