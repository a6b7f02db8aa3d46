#include "common/analysis/tracker/tempo.h"

#include <math.h>

#include "common/base/maths.h"

enum {
    STRETCH_FRAMES = 300 * MEL_RATE_HZ,
    LAGS = 304, /* four beats at the slowest tempo that the settings allow */
};

typedef struct {
    float values[LAGS];
} Autocorrelation;

/* Seconds in which the network is sure count for more than those in which it guesses. */
static NetTempo mean_opinion(const Activations *activations, long first_frame, long end_frame)
{
    NetTempo mean = {0};
    float total = 1e-9F;
    for (long frame = first_frame; frame < end_frame; frame += NET_TEMPO_SPAN_FRAMES) {
        const float *span = activations->tempos.items[frame / NET_TEMPO_SPAN_FRAMES].probability;
        float sureness = 0;
        for (int bin = 0; bin < NET_TEMPO_BINS; bin++) sureness += span[bin] * span[bin];
        for (int bin = 0; bin < NET_TEMPO_BINS; bin++) mean.probability[bin] += sureness * span[bin];
        total += sureness;
    }
    for (int bin = 0; bin < NET_TEMPO_BINS; bin++) mean.probability[bin] /= total;
    return mean;
}

static float share_near(const NetTempo *opinion, double bpm, double reach_bins)
{
    double place = NET_TEMPO_BINS_PER_OCTAVE * log2(bpm / NET_TEMPO_LOWEST_BPM), share = 0;
    for (int bin = 0; bin < NET_TEMPO_BINS; bin++)
        share += opinion->probability[bin] * CLAMP(reach_bins + 0.5 - fabs(bin - place), 0, 1);
    return (float)share;
}

float tempo_belief(const Activations *activations, double bpm)
{
    NetTempo opinion = mean_opinion(activations, 0, (long)activations->frames.count);
    return share_near(&opinion, bpm, 2.5);
}

static Autocorrelation autocorrelate(const Pulse *pulse, long first_frame, long end_frame)
{
    Autocorrelation sums = {0};
    long count = end_frame - first_frame;
    float *centred = NEW_ARRAY(float, count + LAGS);
    for (long i = 0; i < count; i++)
        centred[i] = pulse->values[first_frame + i] - pulse->usual[first_frame + i];
    for (long i = 0; i < count; i++) {
        if (centred[i] <= 0) continue; /* only the peaks matter, and they are few */
        for (int lag = 0; lag < LAGS; lag++) sums.values[lag] += centred[i] * centred[i + lag];
    }
    free(centred);
    for (int lag = LAGS - 1; lag >= 0; lag--) sums.values[lag] /= sums.values[0] + 1e-6F;
    return sums;
}

static double correlation_at(const Autocorrelation *correlation, double lag)
{
    const float *pair = correlation->values + (long)lag;
    return pair[0] + (pair[1] - pair[0]) * (lag - floor(lag));
}

static double plausibility(const NetTempo *opinion, const Autocorrelation *correlation, double bpm,
                           double hint_bpm)
{
    double period = 60 * MEL_RATE_HZ / bpm, repeats = 0;
    for (int beats = 1; beats <= 4; beats++) repeats += correlation_at(correlation, beats * period) / 4;
    /* Unasked, a close call goes to the faster tempo, whose beats include the slower one's. */
    double preferred_bpm = hint_bpm > 0 ? hint_bpm : 150, firmness = hint_bpm > 0 ? 12 : 1;
    return log(share_near(opinion, bpm, 1) + 0.01) + 2 * log(fmax(repeats, 0) + 0.03) -
           firmness * pow(log2(bpm / preferred_bpm), 2);
}

static double leading_tempo(const NetTempo *opinion, const Autocorrelation *correlation,
                            const TrackerSettings *settings)
{
    const double step = 1.005;
    double best = -INFINITY, best_bpm = settings->tempo_min_bpm;
    for (int i = 0; settings->tempo_min_bpm * pow(step, i) <= settings->tempo_max_bpm; i++) {
        double bpm = settings->tempo_min_bpm * pow(step, i);
        double score = plausibility(opinion, correlation, bpm, settings->tempo_hint_bpm);
        if (score > best) {
            best = score;
            best_bpm = bpm;
        }
    }
    return best_bpm;
}

StretchList tempo_choose(const Activations *activations, const Pulse *pulse, const TrackerSettings *settings)
{
    StretchList stretches = {0};
    long count = MAX(1, pulse->count / STRETCH_FRAMES);
    for (long i = 0; i < count; i++) {
        long first = pulse->count * i / count, end = pulse->count * (i + 1) / count;
        NetTempo opinion = mean_opinion(activations, first, end);
        Autocorrelation correlation = autocorrelate(pulse, first, end);
        LIST_PUSH(&stretches, (Stretch){first, end, leading_tempo(&opinion, &correlation, settings)});
    }
    return stretches;
}
