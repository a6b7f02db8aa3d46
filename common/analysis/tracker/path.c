#include "common/analysis/tracker/path.h"

#include <stdint.h>

#include "common/analysis/simd/vector.h"
#include "common/base/maths.h"

/* A state is a beat at some frame with some tempo. Its period seldom is a whole number of frames, so the beat
 * before may lie the whole number below or above it away. The shortest period is longer than a vector, which
 * lets each lane take a frame of its own. */

enum {
    MOST_TEMPOS = 80,
    RING_FRAMES = 128, /* more than the longest period */
    TOOK_LONGER = 0x80,
};
static const double tempo_step = 1.025;
static const float step_cost = 1.2F; /* of each step from one beat's tempo to the next's */

typedef struct {
    int count;
    double bpm[MOST_TEMPOS];
    long period_frames[MOST_TEMPOS]; /* rounded down */
    float cost[MOST_TEMPOS];         /* of each beat */
    /* The best score with which a beat of this tempo can follow a beat at that frame. The first vector is
     * stored again after the last, so that none straddles the end. */
    float onward[MOST_TEMPOS][RING_FRAMES + VEC_LANES];
    /* For each frame and tempo: the tempo that `onward` came from, and whether the beat of this very tempo at
     * this frame TOOK_LONGER. */
    uint8_t *trail;
} Search;

/* What a beat pays for straying from its stretch's tempo. Music seldom moves to a related tempo, but a
 * half-time passage or a dotted figure often seems to. */
static float straying_cost(double ratio)
{
    double apart = fabs(log(ratio));
    if (apart < 0.06) return 0;
    if (fabs(apart - log(2)) < 0.09 || fabs(apart - log(3)) < 0.09) return 3;
    if (fabs(apart - log(1.5)) < 0.05) return 1;
    return 0.5F;
}

static Vec rewards(const Pulse *pulse, long first_frame)
{
    /* Measured against its surroundings, so that a passage with no evidence favours no tempo. */
    const float doubt = 0.03F, par = 1.2F;
    Vec ratios = vec_splat(1);
    for (long lane = 0, frame = first_frame; lane < VEC_LANES && frame < pulse->count; lane++, frame++)
        ratios[lane] = (pulse->values[frame] + doubt) / (par * pulse->usual[frame] + doubt);
    return vec_log(ratios);
}

static uint8_t *trail_at(const Search *search, long frame, int tempo)
{
    return search->trail + (frame / VEC_LANES * search->count + tempo) * VEC_LANES + frame % VEC_LANES;
}

/* A tie goes to the other. */
static inline void keep_better(Vec *score, VecInt *origin, Vec other_score, VecInt other_origin)
{
    VecInt better = *score > other_score;
    *origin = (better & *origin) | (~better & other_origin);
    *score = vec_max(*score, other_score);
}

static inline void store_bytes(uint8_t *to, VecInt values)
{
    /* In two steps, which compilers do without taking the vector apart. */
    typedef uint16_t Shorts __attribute__((vector_size(2 * VEC_LANES)));
    typedef uint8_t Bytes __attribute__((vector_size(VEC_LANES), aligned(1), may_alias));
    *(Bytes *)to = __builtin_convertvector(__builtin_convertvector(values, Shorts), Bytes);
}

static void advance(Search *search, const Pulse *pulse, long frame, float slowing_cost)
{
    Vec scores[MOST_TEMPOS], reward = rewards(pulse, frame), best = vec_splat(-INFINITY);
    VecInt origins[MOST_TEMPOS], took_longer[MOST_TEMPOS], best_origin = {0}, tempo = {0};
    int count = search->count;
    for (int k = 0; k < count; k++, tempo += 1) {
        const float *before =
            search->onward[k] + ((frame - search->period_frames[k] - 1) & (RING_FRAMES - 1));
        Vec longer = vec_load(before), shorter = vec_load(before + 1);
        took_longer[k] = (longer > shorter) & TOOK_LONGER;
        best -= step_cost;
        keep_better(&best, &best_origin, vec_max(longer, shorter) + reward - search->cost[k], tempo);
        scores[k] = best;
        origins[k] = best_origin;
    }
    uint8_t *trail = trail_at(search, frame, 0);
    best = vec_splat(-INFINITY);
    for (long k = count - 1; k >= 0; k--) {
        best -= slowing_cost;
        keep_better(&best, &best_origin, scores[k], origins[k]);
        float *onward = search->onward[k] + (frame & (RING_FRAMES - 1));
        vec_store(onward, best);
        if (onward == search->onward[k]) vec_store(onward + RING_FRAMES, best);
        store_bytes(trail + k * VEC_LANES, best_origin | took_longer[k]);
    }
}

static TapList trace_back(Pool *pool, const Search *search, const Pulse *pulse)
{
    float best = -INFINITY;
    long frame = -1;
    int tempo = 0;
    for (int k = 0; k < search->count; k++) {
        for (long last = MAX(0, pulse->count - search->period_frames[k] - 1); last < pulse->count; last++) {
            if (!(search->onward[k][last % RING_FRAMES] > best)) continue;
            best = search->onward[k][last % RING_FRAMES];
            frame = last;
            tempo = k;
        }
    }
    TapList taps = {0};
    while (frame >= 0) {
        POOL_PUSH(pool, &taps, pulse_tap(pulse, frame));
        tempo = *trail_at(search, frame, tempo) & ~TOOK_LONGER;
        frame -= search->period_frames[tempo] + (*trail_at(search, frame, tempo) >= TOOK_LONGER);
    }
    for (size_t i = 0; i < taps.count / 2; i++) {
        Tap later = taps.items[i];
        taps.items[i] = taps.items[taps.count - 1 - i];
        taps.items[taps.count - 1 - i] = later;
    }
    return taps;
}

TapList path_find(Pool *pool, const Pulse *pulse, const StretchList *stretches, const AnalysisTuning *tuning)
{
    Search *search = POOL_NEW(pool, Search);
    search->count = (int)(log(tuning->tempo_max_bpm / tuning->tempo_min_bpm) / log(tempo_step)) + 1;
    for (int k = 0; k < search->count; k++) {
        search->bpm[k] = tuning->tempo_min_bpm * pow(tempo_step, k);
        search->period_frames[k] = (long)(60 * MEL_RATE_HZ / search->bpm[k]);
    }
    search->trail = pool_alloc(pool, pulse->count + VEC_LANES, search->count);
    /* Players often slow down at the end, so there the tempo may fall freely. */
    const float slower_cost = 0.05F, slowing_cost = 0.2F;
    const long ending_s = 12;
    long frame = 0, ending_frame = pulse->last_sound - ending_s * MEL_RATE_HZ;
    LIST_EACH(stretch, stretches) {
        for (int k = 0; k < search->count; k++)
            search->cost[k] = straying_cost(search->bpm[k] / stretch->bpm);
        for (; frame < MIN(stretch->end_frame, ending_frame); frame += VEC_LANES)
            advance(search, pulse, frame, step_cost);
        for (int k = 0; k < search->count; k++)
            if (search->bpm[k] < stretch->bpm && search->bpm[k] > 0.55 * stretch->bpm)
                search->cost[k] = MIN(search->cost[k], slower_cost);
        for (; frame < stretch->end_frame; frame += VEC_LANES) advance(search, pulse, frame, slowing_cost);
    }
    TapList taps = trace_back(pool, search, pulse);
    pool_drop(pool, search->trail);
    pool_drop(pool, search);
    return taps;
}
