#include "common/analysis/tracker/phase.h"

#include <math.h>

#include "common/base/maths.h"

enum { PHRASE_BEATS = 16 };

/* How strongly the drums mark these places as beats: by the kick, and by a snare on some of them only. A
 * snare on all of them is no support, since fast rock and polka put it on every off-beat. */
static float drum_support(const Evidence *evidence, TapRun run, double offset)
{
    float support = 0;
    size_t phrases = run.count / PHRASE_BEATS;
    for (size_t i = 0; i < phrases; i++) {
        Pattern pattern = pattern_measure((TapRun){run.taps + i * PHRASE_BEATS, PHRASE_BEATS}, offset,
                                          evidence->features, evidence->drums);
        const float *kicks = pattern.hits[DRUM_KICK], *snares = pattern.hits[DRUM_SNARE];
        support += (kicks[0] + kicks[1] + kicks[2] + kicks[3]) / 4 +
                   fabsf(snares[0] + snares[2] - snares[1] - snares[3]) / 2;
    }
    return support / (float)MAX(phrases, 1);
}

/* How far the drums play that figure the wrong way round: the snare on every beat, and the kick harder
 * between the beats than on them. */
static float reversed_polka(const Evidence *evidence, TapRun run)
{
    if (run.count < PHRASE_BEATS) return 0;
    Pattern on = pattern_measure(run, 0, evidence->features, evidence->drums);
    Pattern off = pattern_measure(run, 0.5, evidence->features, evidence->drums);
    float kick_lead = 0, least_snare_lead = 1;
    for (int place = 0; place < PATTERN_PLACES; place++) {
        kick_lead += off.hits[DRUM_KICK][place] - on.hits[DRUM_KICK][place];
        least_snare_lead = fminf(least_snare_lead, on.hits[DRUM_SNARE][place] - off.hits[DRUM_SNARE][place]);
    }
    return kick_lead > 0 ? fmaxf(least_snare_lead, 0) : 0;
}

static bool is_hit(const Evidence *evidence, double time_s)
{
    return pattern_hit(evidence->drums, DRUM_KICK, time_s) +
               pattern_hit(evidence->drums, DRUM_SNARE, time_s) >
           0;
}

static void add_beat(const Evidence *evidence, const Pulse *pulse, TapList *beats, double time_s)
{
    double frame = CLAMP(time_s * MEL_RATE_HZ, 0, (double)(pulse->count - 1));
    if (beats->count == 0 || frame > LIST_LAST(beats).frame + SHORTEST_BEAT_FRAMES)
        POOL_PUSH(evidence->features->pool, beats, (Tap){frame, pulse_near(pulse, frame)});
}

/* Beside a rest, a beat is added only if a drum plays it. */
static void add_off_beats(const Evidence *evidence, const Pulse *pulse, TapRun run, TapList *beats)
{
    for (size_t i = 0; i < run.count; i++) {
        double time_s = tap_time_s(run, i), half_s = tap_length_s(run, i) / 2;
        bool starts = i == 0 || time_s - tap_time_s(run, i - 1) > 3 * half_s;
        bool ends = i + 1 == run.count || tap_time_s(run, i + 1) - time_s > 3 * half_s;
        if (starts && is_hit(evidence, time_s - half_s)) add_beat(evidence, pulse, beats, time_s - half_s);
        if (!ends || is_hit(evidence, time_s + half_s)) add_beat(evidence, pulse, beats, time_s + half_s);
    }
}

TapList phase_review(const Evidence *evidence, const Pulse *pulse, const TapList *beats,
                     StretchList *stretches)
{
    TapList reviewed = {0};
    LIST_EACH(stretch, stretches) {
        TapRun run = stretch_taps(stretch, beats);
        /* The network has chosen already, and is right far more often than not, so the drums must lead by a
         * margin. */
        const double margin = 0.08, firmness = 15;
        float between = drum_support(evidence, run, 0.5);
        double odds = exp(firmness * (between + reversed_polka(evidence, run) / 2 -
                                      1.2 * drum_support(evidence, run, 0) - margin));
        if (between > 0.1F) stretch->sureness *= (float)(fmax(odds, 1) / (1 + odds));
        if (odds > 1)
            add_off_beats(evidence, pulse, run, &reviewed);
        else
            for (size_t i = 0; i < run.count; i++)
                if (reviewed.count == 0 ||
                    run.taps[i].frame > LIST_LAST(&reviewed).frame + SHORTEST_BEAT_FRAMES / 2.0)
                    POOL_PUSH(evidence->features->pool, &reviewed, run.taps[i]);
    }
    return reviewed;
}
