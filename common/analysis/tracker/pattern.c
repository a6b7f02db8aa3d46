#include "common/analysis/tracker/pattern.h"

#include <math.h>

#include "common/base/maths.h"

double tap_time_s(TapRun run, size_t index)
{
    return run.taps[index].frame / MEL_RATE_HZ;
}

static double interval_s(TapRun run, size_t index)
{
    return tap_time_s(run, index + 1) - tap_time_s(run, index);
}

double tap_length_s(TapRun run, size_t index)
{
    const double longest_s = 1.6;
    double next_s = interval_s(run, MIN(index, run.count - 2));
    double last_s = index > 0 ? interval_s(run, index - 1) : next_s;
    return fmin(next_s < 1.8 * last_s ? next_s : last_s, longest_s);
}

static const double hit_reach_s = 0.05;

/* Of the first hit that is not too early to count at that time. */
static size_t first_in_reach(const DrumHitList *drums, double time_s)
{
    size_t low = 0, high = drums->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (drums->items[middle].time < time_s - hit_reach_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static float hit_from(const DrumHitList *drums, size_t first, DrumKind kind, double time_s)
{
    for (size_t i = first; i < drums->count && drums->items[i].time <= time_s + hit_reach_s; i++)
        if (drums->items[i].kind == kind) return drums->items[i].strength;
    return 0;
}

float pattern_hit(const DrumHitList *drums, DrumKind kind, double time_s)
{
    return hit_from(drums, first_in_reach(drums, time_s), kind, time_s);
}

Pattern pattern_measure(TapRun run, double offset, const Features *features, const DrumHitList *drums)
{
    Pattern pattern = {0};
    float share = (float)PATTERN_PLACES / (float)run.count;
    for (size_t i = 0; i < run.count; i++) {
        double time_s = tap_time_s(run, i) + offset * tap_length_s(run, i);
        for (Band band = 0; band < BAND_COUNT; band++)
            pattern.flux[band][i % PATTERN_PLACES] += share * features_flux_near(features, time_s, band);
        size_t first = first_in_reach(drums, time_s);
        for (DrumKind kind = 0; kind < DRUM_COUNT; kind++)
            pattern.hits[kind][i % PATTERN_PLACES] += share * hit_from(drums, first, kind, time_s);
    }
    return pattern;
}

bool pattern_is_clicks(TapRun run, const Features *features)
{
    double on = 0, between = 0;
    for (size_t i = 0; i < run.count; i++) {
        double time_s = tap_time_s(run, i), length_s = tap_length_s(run, i);
        on += features_mean_power(features, time_s - 0.1 * length_s, time_s + 0.3 * length_s);
        between += features_mean_power(features, time_s + 0.45 * length_s, time_s + 0.85 * length_s);
    }
    return between < 0.005 * on;
}
