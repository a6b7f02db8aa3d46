#include <math.h>

#include "common/analysis/events/events.h"
#include "common/analysis/events/peaks.h"
#include "common/base/maths.h"

static const double attack_reach_s = 0.028, same_hit_s = 0.02;
static const float weakest_strength = 0.1F;

/* A steady tone or hiss flickers by about this share of its level; the fewer mel bands, the more. */
static const float flicker[BAND_COUNT] = {0.2F, 0.06F, 0.06F};

static PeakList find_peaks(const Features *features, const AnalysisSettings *settings, Band band)
{
    FloatList flux = {0};
    LIST_RESERVE(&flux, features->frames.count);
    LIST_EACH(frame, &features->frames) flux.items[flux.count++] = frame->flux[band];
    PeakList peaks = peaks_pick(&flux, &(PeakOpts){.rate_hz = MEL_RATE_HZ,
                                                   .window_s = 2,
                                                   .threshold = settings->onset_threshold,
                                                   .gap_s = settings->onset_gap_ms / 1000.0});
    LIST_RELEASE(&flux);
    size_t kept = 0;
    LIST_EACH(peak, &peaks) {
        const Frame *frame = &features->frames.items[peak->index];
        const Frame *later = &features->frames.items[MIN(peak->index + 2, features->frames.count - 1)];
        bool audible = MAX(frame->power, later->power) > SILENT_POWER;
        if (audible && peak->height > flicker[band] * frame->level[band]) peaks.items[kept++] = *peak;
    }
    peaks.count = kept;
    return peaks;
}

static int by_time_then_band(const void *a, const void *b)
{
    const Onset *first = a, *second = b;
    if (first->time != second->time) return first->time < second->time ? -1 : 1;
    return (int)first->band - (int)second->band;
}

static void add_band(OnsetList *onsets, const Features *features, const PeakList *peaks, Band band,
                     float full_height)
{
    size_t first = onsets->count;
    LIST_EACH(peak, peaks) {
        Onset onset = {.time = features_attack_near(features, peak->time_s, attack_reach_s, NULL),
                       .band = band,
                       .strength = MIN(peak->height / full_height, 1)};
        bool repeated = onsets->count > first && onset.time - LIST_LAST(onsets).time < same_hit_s;
        if (onset.strength >= weakest_strength && !repeated) LIST_PUSH(onsets, onset);
    }
}

/* The higher a band, the sharper its timing, so that one speaks for the hit. */
static void join_hits(OnsetList *onsets)
{
    for (size_t first = 0, end; first < onsets->count; first = end) {
        const Onset *sharpest = &onsets->items[first];
        for (end = first + 1; end < onsets->count; end++) {
            if (onsets->items[end].time - onsets->items[first].time >= same_hit_s) break;
            if (onsets->items[end].band > sharpest->band) sharpest = &onsets->items[end];
        }
        for (size_t i = first; i < end; i++) onsets->items[i].time = sharpest->time;
        qsort(onsets->items + first, end - first, sizeof(Onset), by_time_then_band);
    }
}

OnsetList onsets_find(const Features *features, const AnalysisSettings *settings)
{
    PeakList peaks[BAND_COUNT];
    float full_heights[BAND_COUNT], highest = 0;
    for (Band band = 0; band < BAND_COUNT; band++) {
        peaks[band] = find_peaks(features, settings, band);
        full_heights[band] = peaks_full_height(&peaks[band]);
        highest = MAX(highest, full_heights[band]);
    }
    OnsetList onsets = {0};
    for (Band band = 0; band < BAND_COUNT; band++) {
        /* What merely spills into an empty band is not blown up to full strength. */
        add_band(&onsets, features, &peaks[band], band, MAX(full_heights[band], highest / 5));
        LIST_RELEASE(&peaks[band]);
    }
    if (onsets.count > 0) qsort(onsets.items, onsets.count, sizeof(Onset), by_time_then_band);
    join_hits(&onsets);
    return onsets;
}
