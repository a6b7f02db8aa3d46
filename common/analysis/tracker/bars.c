#include "common/analysis/tracker/bars.h"

#include <math.h>
#include <stdint.h>

#include "common/base/maths.h"

/* Viterbi over the metre and the place in the bar. Scores and costs are log-odds. */

typedef struct {
    uint8_t meter, place; /* the place counts from 0 */
} State;

typedef struct {
    Pool *pool;
    const TapList *taps;
    const Accent *accents;
    int fixed_meter; /* or 0 */
} Counting;

typedef struct {
    State *states; /* one for each tap */
    double score;
} Reading;

static const double short_bar_cost = 24, recurring_short_bar_cost = 2, new_meter_cost = 14;
/* For starting in each metre, and for each beat in it. Unless asked for, 2 is counted as 4, and 6 as 3. */
static const double start_costs[LONGEST_METER + 1] = {[3] = 2, [5] = 4, [7] = 4};
static const double beat_costs[LONGEST_METER + 1] = {
    [2] = INFINITY, [3] = 0.08, [5] = 0.05, [6] = INFINITY, [7] = 0.05};

static double meter_cost(const Counting *counting, int meter)
{
    if (counting->fixed_meter) return meter == counting->fixed_meter ? 0 : INFINITY;
    return beat_costs[meter];
}

static bool follows_gap(const TapList *taps, size_t index)
{
    return index == 0 || taps->items[index].frame - taps->items[index - 1].frame > 2 * MEL_RATE_HZ;
}

typedef double Scores[LONGEST_METER + 1][LONGEST_METER];

/* The best state for a bar of `meter` to follow. */
static State best_ending(Scores scores, int meter, double cut_cost, double *best_score)
{
    State best = {meter, meter - 1};
    *best_score = scores[meter][meter - 1];
    for (int before = 2; before <= LONGEST_METER; before++) {
        for (int place = 0; place < before; place++) {
            double score =
                scores[before][place] - (place < before - 1) * cut_cost - (before != meter) * new_meter_cost;
            if (score <= *best_score) continue;
            best = (State){before, place};
            *best_score = score;
        }
    }
    return best;
}

static Reading read_bars(const Counting *counting, double cut_cost)
{
    size_t count = counting->taps->count;
    /* Only a downbeat has a choice of what came before it, so that is all there is to remember. */
    State(*endings)[LONGEST_METER + 1] = pool_alloc(counting->pool, count, sizeof *endings);
    Scores scores;
    for (int meter = 2; meter <= LONGEST_METER; meter++)
        for (int place = 0; place < meter; place++)
            scores[meter][place] = -start_costs[meter] - meter_cost(counting, meter);
    for (size_t i = 0; i < count; i++) {
        const Accent *accent = &counting->accents[i];
        double starts[LONGEST_METER + 1] = {0}, cost = follows_gap(counting->taps, i) ? 0 : cut_cost;
        for (int meter = 2; meter <= LONGEST_METER; meter++)
            if (!isinf(meter_cost(counting, meter)))
                endings[i][meter] = best_ending(scores, meter, cost, &starts[meter]);
        for (int meter = 2; meter <= LONGEST_METER; meter++) {
            double gain = accent->repeats[meter] - meter_cost(counting, meter);
            for (int place = meter - 1; place > 0; place--)
                scores[meter][place] = scores[meter][place - 1] + gain;
            scores[meter][0] = starts[meter] + gain + accent->downbeat;
        }
    }
    Reading reading = {POOL_ARRAY(counting->pool, State, count), -INFINITY};
    State state = {0};
    for (int meter = 2; meter <= LONGEST_METER; meter++) {
        for (int place = 0; place < meter; place++) {
            if (scores[meter][place] <= reading.score) continue;
            state = (State){meter, place};
            reading.score = scores[meter][place];
        }
    }
    for (size_t i = count; i-- > 0;) {
        reading.states[i] = state;
        state = state.place ? (State){state.meter, state.place - 1} : endings[i][state.meter];
    }
    pool_drop(counting->pool, endings);
    return reading;
}

/* A short bar is rare, but one that comes round as regularly as a chorus is part of the song. So the bars are
 * read with cheap short bars, and then only those pay the full price that keep no earlier spacing. */
static Reading read_recurring(const Counting *counting, double cut_cost)
{
    enum { LONGEST_SPACING = 256 };
    Reading reading = read_bars(counting, cut_cost);
    bool seen[LONGEST_SPACING] = {0};
    size_t last_cut = 0, cuts = 0, recurring = 0;
    for (size_t i = 1; i < counting->taps->count; i++) {
        State before = reading.states[i - 1];
        if (reading.states[i].place > 0 || before.place == before.meter - 1 || follows_gap(counting->taps, i))
            continue;
        if (cuts++ > 0 && i - last_cut < LONGEST_SPACING) {
            recurring += seen[i - last_cut];
            seen[i - last_cut] = true;
        }
        last_cut = i;
    }
    if (recurring) recurring += 2; /* those that set the spacing */
    reading.score += (double)recurring * (cut_cost - recurring_short_bar_cost) -
                     (double)(cuts - recurring) * (short_bar_cost - cut_cost);
    return reading;
}

static int commonest_length(const BeatList *beats, int otherwise)
{
    int counts[LONGEST_METER + 2] = {0}, commonest = otherwise;
    for (size_t i = 1; i < beats->count; i++) {
        int length = beats->items[i - 1].bar_position;
        if (beats->items[i].bar_position == 1 && (size_t)length <= i) counts[length]++;
    }
    for (int length = 2; length <= LONGEST_METER + 1; length++)
        if (counts[length] > counts[commonest]) commonest = length;
    return commonest;
}

/* Sets the accents of the downbeats against those of the likeliest other place in the bar. */
static float clarity(const Reading *reading, const Accent *accents, size_t count)
{
    double sums[LONGEST_METER] = {0}, bars = 1, rival = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sums[reading->states[i].place] += accents[i].downbeat;
        bars += reading->states[i].place == 0;
    }
    for (int place = 1; place < LONGEST_METER; place++)
        if (sums[place] != 0) rival = fmax(rival, sums[place]);
    return (float)(1 - exp(-fmax(sums[0] - rival, 0) / bars));
}

float bars_count(Pool *pool, const TapList *taps, const Accent *accents, int meter, Timeline *timeline)
{
    const double cheap_cuts[] = {3, 8};
    Counting counting = {pool, taps, accents, meter};
    Reading best = read_bars(&counting, short_bar_cost);
    for (size_t i = 0; i < COUNT_OF(cheap_cuts) && !meter; i++) {
        Reading other = read_recurring(&counting, cheap_cuts[i]);
        if (other.score > best.score) best = other;
    }
    for (size_t i = 0; i < taps->count; i++) {
        Beat beat = {.time = taps->items[i].frame / MEL_RATE_HZ, .bar_position = best.states[i].place + 1};
        /* A bar of one beat is an extra beat in the bar before. */
        bool is_alone = best.states[i].place == 0 && i + 1 < taps->count && best.states[i + 1].place == 0;
        if (is_alone && !meter && !follows_gap(taps, i) &&
            LIST_LAST(&timeline->beats).bar_position <= LONGEST_METER)
            beat.bar_position = LIST_LAST(&timeline->beats).bar_position + 1;
        POOL_PUSH(pool, &timeline->beats, beat);
    }
    timeline->meter = meter ? meter : commonest_length(&timeline->beats, best.states[0].meter);
    return clarity(&best, accents, taps->count);
}
