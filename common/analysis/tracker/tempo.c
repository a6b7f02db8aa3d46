#include "common/analysis/tracker/tempo.h"

#include <math.h>

#include "common/analysis/simd/vector.h"
#include "common/base/maths.h"

enum {
    BLOCK_FRAMES = 8 * MEL_RATE_HZ,
    MOST_CANDIDATES = 376, /* from the slowest tempo that the settings allow to the fastest */
    LAGS = 304,            /* four beats at the slowest tempo that the settings allow */
};

typedef struct {
    float values[LAGS];
} Autocorrelation;

typedef LIST(long) FrameList;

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

static double place_among_bins(double bpm)
{
    return NET_TEMPO_BINS_PER_OCTAVE * log2(bpm / NET_TEMPO_LOWEST_BPM);
}

static float share_near(const NetTempo *opinion, double place, double reach_bins)
{
    double share = 0;
    int end = MIN((int)(place + reach_bins) + 2, NET_TEMPO_BINS);
    for (int bin = MAX((int)(place - reach_bins), 0); bin < end; bin++)
        share += opinion->probability[bin] * CLAMP(reach_bins + 0.5 - fabs(bin - place), 0, 1);
    return (float)share;
}

float tempo_belief(const Activations *activations, const Stretch *stretch, double bpm)
{
    NetTempo opinion = mean_opinion(activations, stretch->first_frame, stretch->end_frame);
    return share_near(&opinion, place_among_bins(bpm), 2.5);
}

double tempo_rarity(double bpm)
{
    return fmax(0, 12 * log2(55 / bpm));
}

TapRun stretch_taps(const Stretch *stretch, const TapList *taps)
{
    size_t first = 0, end = taps->count;
    while (first < end && taps->items[first].frame < (double)stretch->first_frame) first++;
    while (first < end && taps->items[end - 1].frame >= (double)stretch->end_frame) end--;
    return first < end ? (TapRun){taps->items + first, end - first} : (TapRun){0};
}

static Autocorrelation autocorrelate(Pool *pool, const Pulse *pulse, long first_frame, long end_frame)
{
    Autocorrelation sums = {0};
    long count = end_frame - first_frame;
    float *centred = POOL_ARRAY(pool, float, count + LAGS);
    for (long i = 0; i < count; i++)
        centred[i] = pulse->values[first_frame + i] - pulse->usual[first_frame + i];
    for (long i = 0; i < count; i++) {
        if (centred[i] <= 0) continue; /* only the peaks matter, and they are few */
        Vec peak = vec_splat(centred[i]);
#pragma GCC unroll 4
        for (int lag = 0; lag < LAGS; lag += VEC_LANES)
            vec_store(sums.values + lag, vec_load(sums.values + lag) + peak * vec_load(centred + i + lag));
    }
    pool_drop(pool, centred);
    for (int lag = LAGS - 1; lag >= 0; lag--) sums.values[lag] /= sums.values[0] + 1e-6F;
    return sums;
}

static double correlation_at(const Autocorrelation *correlation, double lag)
{
    const float *pair = correlation->values + (long)lag;
    return pair[0] + (pair[1] - pair[0]) * (lag - (double)(long)lag);
}

typedef struct {
    double bpm, place;
    double cost; /* whatever the music */
} Candidate;

static Candidate candidate_at(double bpm, double hint_bpm)
{
    /* Without a hint, a close call goes to the faster tempo, whose beats include the slower one's. */
    double preferred_bpm = hint_bpm > 0 ? hint_bpm : 150, firmness = hint_bpm > 0 ? 12 : 1;
    return (Candidate){bpm, place_among_bins(bpm),
                       firmness * pow(log2(bpm / preferred_bpm), 2) + (hint_bpm > 0 ? 0 : tempo_rarity(bpm))};
}

static double plausibility(const NetTempo *opinion, const Autocorrelation *correlation,
                           const Candidate *candidate)
{
    double period = 60 * MEL_RATE_HZ / candidate->bpm, repeats = 0;
    for (int beats = 1; beats <= 4; beats++) repeats += correlation_at(correlation, beats * period) / 4;
    repeats = MAX(repeats, 0) + 0.03;
    return log((share_near(opinion, candidate->place, 1) + 0.01) * repeats * repeats * repeats) -
           candidate->cost;
}

typedef struct {
    const Activations *activations;
    const Pulse *pulse;
    int count;
    Candidate each[MOST_CANDIDATES];
} Candidates;

/* Adds each candidate's plausibility in these frames to its score, and returns the one that then leads. */
static int add_plausibility(Pool *pool, const Candidates *candidates, long first_frame, long end_frame,
                            double *scores)
{
    NetTempo opinion = mean_opinion(candidates->activations, first_frame, end_frame);
    Autocorrelation correlation = autocorrelate(pool, candidates->pulse, first_frame, end_frame);
    int leader = 0;
    for (int i = 0; i < candidates->count; i++) {
        scores[i] += plausibility(&opinion, &correlation, &candidates->each[i]);
        if (scores[i] > scores[leader]) leader = i;
    }
    return leader;
}

/* Viterbi over blocks of a few seconds. A change costs more than a half-time passage gains from it.
 * Returns the frames at which the likeliest reading changes, last first. */
static FrameList find_changes(Pool *pool, const Candidates *candidates)
{
    const double change_cost = 16;
    long blocks = candidates->pulse->count / BLOCK_FRAMES;
    double scores[MOST_CANDIDATES] = {0};
    /* The block from which each candidate has held,
     * and the same for the leader after each count of blocks. */
    long held_since[MOST_CANDIDATES] = {0}, *leader_since = POOL_ARRAY(pool, long, blocks + 1);
    for (long block = 0; block < blocks; block++) {
        int leader =
            add_plausibility(pool, candidates, block * BLOCK_FRAMES, (block + 1) * BLOCK_FRAMES, scores);
        leader_since[block + 1] = held_since[leader];
        for (int i = 0; i < candidates->count; i++) {
            if (scores[i] >= scores[leader] - change_cost) continue;
            scores[i] = scores[leader] - change_cost;
            held_since[i] = block + 1;
        }
    }
    FrameList changes = {0};
    for (long block = leader_since[blocks]; block > 0; block = leader_since[block])
        POOL_PUSH(pool, &changes, block * BLOCK_FRAMES);
    pool_drop(pool, leader_since);
    return changes;
}

StretchList tempo_choose(Pool *pool, const Activations *activations, const Pulse *pulse,
                         const AnalysisTuning *tuning)
{
    const double step = 1.005;
    Candidates candidates = {.activations = activations, .pulse = pulse};
    for (double bpm; (bpm = tuning->tempo_min_bpm * pow(step, candidates.count)) <= tuning->tempo_max_bpm;)
        candidates.each[candidates.count++] = candidate_at(bpm, tuning->tempo_hint_bpm);
    FrameList changes = find_changes(pool, &candidates);
    StretchList stretches = {0};
    for (long first = 0, end = 0; first < pulse->count; first = end) {
        end = changes.count ? changes.items[--changes.count] : pulse->count;
        int leader = add_plausibility(pool, &candidates, first, end, (double[MOST_CANDIDATES]){0});
        POOL_PUSH(pool, &stretches, (Stretch){first, end, candidates.each[leader].bpm, 1});
    }
    pool_drop(pool, changes.items);
    return stretches;
}
