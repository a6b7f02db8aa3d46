#include "common/timeline/summary.h"

#include <math.h>

#include "common/base/maths.h"

static double share_between(double value, double low, double high)
{
    return CLAMP((value - low) / (high - low), 0, 1);
}

static double mean_band_db(const Energy *energy, Band band)
{
    double power = 0;
    LIST_EACH(amplitude, &energy->bands[band]) power += *amplitude * *amplitude;
    return energy->full_db[band] + 10 * log10(power / (double)MAX(energy->bands[band].count, 1) + 1e-12);
}

/* A song feels energetic when it is loud, when its highs are, and when its drums are busy. */
static float energy_of(const Timeline *timeline)
{
    double struck = 0;
    LIST_EACH(hit, &timeline->drums) struck += hit->strength;
    double loudness = share_between(timeline->loudness, -28, -6),
           highs = share_between(mean_band_db(&timeline->energy, BAND_HIGH), -55, -20),
           drums = share_between(struck / MAX(timeline->duration, 1), 0, 6);
    return (float)(round(1000 * (0.3 * loudness + 0.35 * highs + 0.35 * drums)) / 1000);
}

SongSummary song_summary_of(const Timeline *timeline)
{
    return (SongSummary){.duration_s = timeline->duration,
                         .tempo = timeline->tempo,
                         .meter = timeline->meter,
                         .loudness = timeline->loudness,
                         .energy = energy_of(timeline),
                         .key = timeline->key};
}
