#include "common/analysis/tracker/accents.h"

#include <math.h>

#include "common/analysis/statistics.h"
#include "common/base/maths.h"

enum {
    STEPS_A_BEAT = 4,
    CHORD_CHANGE = STEPS_A_BEAT * BAND_COUNT, /* the last value of a Figure */
    FIGURE_SIZE,
    NEARBY_BEATS = 16,
};

/* What is played within one beat: each band's flux at each step, then how much the chord changes. */
typedef struct {
    float values[FIGURE_SIZE];
} Figure;

static float chord_likeness(const Chord *a, const Chord *b)
{
    float sum = 0;
    for (int pitch = 0; pitch < PITCH_CLASSES; pitch++) sum += a->pitches[pitch] * b->pitches[pitch];
    return sum;
}

/* A bar brings a chord that is new and then stays: it has a closer match in the next beats than in the last.
 * A passing note has a match in neither, and so counts for nothing. */
static float chord_change(const Chord *chords, size_t count, size_t index)
{
    enum { REACH = 4 };
    float ahead = -1, behind = -1, change = 0;
    for (size_t step = 1; step <= REACH && index > 0 && index + 1 < count; step++) {
        if (index + step < count) ahead = fmaxf(ahead, chord_likeness(&chords[index], &chords[index + step]));
        if (index >= step) behind = fmaxf(behind, chord_likeness(&chords[index], &chords[index - step]));
        change += (ahead - behind) * (step == 1 ? 0.5F : 0.5F / (REACH - 1));
    }
    return change;
}

static Figure *describe_beats(TapRun run, const Features *features)
{
    Figure *figures = POOL_ARRAY(features->pool, Figure, run.count);
    Chord *chords = POOL_ARRAY(features->pool, Chord, run.count);
    for (size_t i = 0; i < run.count; i++)
        chords[i] = features_chord(features, tap_time_s(run, i), tap_time_s(run, i) + tap_length_s(run, i));
    float usual_flux[BAND_COUNT] = {1e-4F, 1e-4F, 1e-4F};
    LIST_EACH(frame, &features->frames)
        for (Band band = 0; band < BAND_COUNT; band++)
            usual_flux[band] += frame->flux[band] / (float)features->frames.count;
    for (size_t i = 0; i < run.count; i++) {
        double time_s = tap_time_s(run, i), length_s = tap_length_s(run, i);
        for (int step = 0; step < STEPS_A_BEAT; step++) {
            for (Band band = 0; band < BAND_COUNT; band++) {
                float flux = features_flux_near(features, time_s + step * length_s / STEPS_A_BEAT, band);
                figures[i].values[step * BAND_COUNT + band] = sqrtf(flux / usual_flux[band]);
            }
        }
        figures[i].values[CHORD_CHANGE] = chord_change(chords, run.count, i);
    }
    pool_drop(features->pool, chords);
    return figures;
}

/* Leaves only how each beat differs from those near it. */
static Figure *without_the_usual(Pool *pool, const Figure *figures, size_t count)
{
    Figure *rest = POOL_ARRAY(pool, Figure, count);
    double sums[FIGURE_SIZE] = {0}; /* of the figures from `first` up to `end` */
    for (size_t i = 0, first = 0, end = 0; i < count; i++) {
        for (; end < MIN(i + NEARBY_BEATS + 1, count); end++)
            for (int k = 0; k < FIGURE_SIZE; k++) sums[k] += figures[end].values[k];
        for (; first + NEARBY_BEATS < i; first++)
            for (int k = 0; k < FIGURE_SIZE; k++) sums[k] -= figures[first].values[k];
        for (int k = 0; k < FIGURE_SIZE; k++)
            rest[i].values[k] = figures[i].values[k] - (float)(sums[k] / (double)(end - first));
    }
    return rest;
}

/* From -1 to 1, and near 0 if either beat is much like the usual one. */
static float likeness(const Figure *a, const Figure *b)
{
    const float slight = 0.1F, chord_weight = 10;
    float ab = 0, aa = slight, bb = slight;
    for (int k = 0; k < FIGURE_SIZE; k++) {
        float weight = k == CHORD_CHANGE ? chord_weight : 1;
        ab += weight * a->values[k] * b->values[k];
        aa += weight * a->values[k] * a->values[k];
        bb += weight * b->values[k] * b->values[k];
    }
    return ab / sqrtf(aa * bb);
}

/* The mean likeness of a beat to those one and two bars away. */
static float repetition(const Figure *figures, long count, long index, long meter)
{
    float sum = 0, compared = 1e-6F;
    for (long other = index - 2 * meter; other <= index + 2 * meter; other += meter) {
        if (other < 0 || other == index || other >= count) continue;
        sum += likeness(&figures[index], &figures[other]);
        compared++;
    }
    return sum / compared;
}

/* Where no beat is heard, the network's view of the bar counts less. */
static float network_evidence(const Activations *activations, Tap tap)
{
    const float doubt = 0.4F, offset = 0.8F;
    float downbeat = activations->frames.items[lrint(tap.frame)].downbeat;
    return (logf((downbeat + doubt) / (1 - downbeat + doubt)) + offset) * fminf(1, 0.3F + tap.support);
}

/* A metronome has no chords or drums to tell its bars by. It marks them with a click unlike the others. */
static void mark_odd_clicks(Accent *accents, TapRun run, const Features *features)
{
    Timbre *timbres = POOL_ARRAY(features->pool, Timbre, run.count), usual;
    FloatList values = {POOL_ARRAY(features->pool, float, run.count), run.count, 0};
    for (size_t i = 0; i < run.count; i++)
        timbres[i] = features_timbre(features, tap_time_s(run, i) - 0.125, tap_time_s(run, i) + 0.125);
    float total = SILENT_POWER;
    for (int band = 0; band < TIMBRE_BANDS; band++) {
        for (size_t i = 0; i < run.count; i++) values.items[i] = timbres[i].bands[band];
        total += usual.bands[band] = statistics_quantile(&values, 0.5);
    }
    float *distances = POOL_ARRAY(features->pool, float, run.count);
    for (size_t i = 0; i < run.count; i++) {
        for (int band = 0; band < TIMBRE_BANDS; band++)
            distances[i] += fabsf(timbres[i].bands[band] - usual.bands[band]) / total;
        values.items[i] = distances[i];
    }
    float plain = statistics_quantile(&values, 0.55), odd = statistics_quantile(&values, 0.9);
    if (odd < 0.1F || odd < 2 * plain) return;
    const float certain = 8;
    for (size_t i = 0; i < run.count; i++)
        accents[i].downbeat = distances[i] > (plain + odd) / 2 ? certain : -certain;
}

Accent *accents_measure(TapRun run, const Evidence *evidence)
{
    const Features *features = evidence->features;
    Accent *accents = POOL_ARRAY(features->pool, Accent, run.count);
    const float chord_weight = 7, snare_weight = 0.8F, repetition_weight = 2.5F;
    Figure *whole = describe_beats(run, features);
    Figure *figures = without_the_usual(features->pool, whole, run.count);
    for (size_t i = 0; i < run.count; i++) {
        accents[i].downbeat = network_evidence(evidence->activations, run.taps[i]) +
                              chord_weight * figures[i].values[CHORD_CHANGE] -
                              snare_weight * pattern_hit(evidence->drums, DRUM_SNARE, tap_time_s(run, i));
        for (int meter = 2; meter <= LONGEST_METER; meter++)
            accents[i].repeats[meter] =
                repetition_weight * repetition(figures, (long)run.count, (long)i, meter);
    }
    if (pattern_is_clicks(run, features)) mark_odd_clicks(accents, run, features);
    pool_drop(features->pool, figures);
    pool_drop(features->pool, whole);
    return accents;
}
