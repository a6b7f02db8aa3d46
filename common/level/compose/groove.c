#include "common/level/compose/groove.h"

#include <math.h>

#include "common/base/maths.h"

typedef struct {
    int32_t least_gap_ms;
    float shortest_step_ms; /* the finest subdivision whose slots may be used */
    float metre_weight;     /* how much the strong places in the bar count, against what sounds */
    float evenness_weight;  /* how much even spacing does */
    float least_presence;   /* an off-beat must be struck in this share of the bars */
} Taste;

static const Taste TASTES[DIFFICULTY_COUNT] = {
    {480, 480, 2.0F, 1.2F, 0.6F},
    {230, 215, 1.3F, 0.6F, 0.6F},
    {160, 100, 0.9F, 0.35F, 0.5F},
    {120, 75, 0.7F, 0.25F, 0.4F},
};

static const float STEP_SHARES[SLOTS_PER_BEAT] = {1, 0.25F, 1.0F / 3, 0.5F, 1.0F / 3, 0.25F};

static const float OTHER_LAYERS = 0.4F, TWIN_BONUS = 0.12F;
static const float WIDEST_ROOM =
    1.7F; /* in usual gaps: a hole is the more worth filling the wider it is, up to this */
static const float LAYER_LEANING[ROLE_COUNT][BAND_COUNT] = {
    [ROLE_CALM] = {0.9F, 1.2F, 0.8F},  [ROLE_STEADY] = {1.0F, 1.1F, 0.8F}, [ROLE_BUILD] = {0.9F, 1.1F, 1.0F},
    [ROLE_DROP] = {1.25F, 1.1F, 0.7F}, [ROLE_BREAK] = {0.8F, 1.2F, 0.9F},
};

/* Sums over every bar of the phrase and its returns. */
typedef struct {
    float strength[CYCLE_SLOTS][BAND_COUNT];
    float struck[CYCLE_SLOTS], audible[CYCLE_SLOTS];
    float bars[CYCLE_BARS];
    float seconds, beats;
} Heard;

int32_t groove_least_gap_ms(Difficulty difficulty)
{
    return TASTES[difficulty].least_gap_ms;
}

static void hear_phrase(const Composer *composer, const Phrase *phrase, int bar_slots, Heard *heard)
{
    for (int i = 0; i < phrase->bars; i++) {
        const Bar *bar = &composer->bars.items[phrase->first_bar + i];
        SlotSound sounds[SLOTS_PER_BAR];
        listen_to_bar(composer, bar, sounds);
        for (int slot = 0, at = i % CYCLE_BARS * bar_slots; slot < bar_slots; slot++, at++) {
            for (Band band = 0; band < BAND_COUNT; band++)
                heard->strength[at][band] += sounds[slot].strength[band];
            heard->struck[at] += (float)sounds[slot].struck;
            heard->audible[at] += (float)sounds[slot].audible;
        }
        heard->bars[i % CYCLE_BARS]++;
        heard->seconds += (float)(bar->end_ms - bar->start_ms) / 1000;
        heard->beats += (float)bar->beats;
    }
}

/* The band that is busier here than it usually is: an instrument that has just come in. */
static Band choose_layer(const Heard *heard, int slots, SectionRole role, const GrooveOpts *opts)
{
    Band best = BAND_LOW;
    float best_score = 0;
    for (Band band = 0; band < BAND_COUNT; band++) {
        float sum = 0;
        for (int at = 0; at < slots; at++) sum += heard->strength[at][band];
        float score =
            sum / heard->seconds / (opts->usual_hits_a_second[band] + 0.5F) * LAYER_LEANING[role][band];
        if ((int)band == opts->tired_layer) score *= 0.8F;
        if (score <= best_score) continue;
        best = band;
        best_score = score;
    }
    return best;
}

static void weigh_slots(const Heard *heard, Groove *groove)
{
    int slots = CYCLE_BARS * groove->bar_slots;
    float strongest = 1e-6F;
    for (int at = 0; at < slots; at++) {
        float sum = 0;
        for (Band band = 0; band < BAND_COUNT; band++)
            sum += heard->strength[at][band] * (band == groove->layer ? 1 : OTHER_LAYERS);
        groove->salience[at] = sum / MAX(heard->bars[at / groove->bar_slots], 1);
        strongest = MAX(strongest, groove->salience[at]);
    }
    for (int at = 0; at < slots; at++) groove->salience[at] /= strongest;
}

static bool is_triplet(Slot slot)
{
    return slot == SLOT_THIRD || slot == SLOT_TWO_THIRDS;
}

static bool swings(const Groove *groove)
{
    float lean = 0;
    for (int at = 0; at < CYCLE_BARS * groove->bar_slots; at++)
        if (at % SLOTS_PER_BEAT)
            lean += groove->salience[at] * (is_triplet(at % SLOTS_PER_BEAT) ? 1.0F : -1.0F);
    return lean > 0;
}

static float metrical_weight(int at, int meter)
{
    int beat = at / SLOTS_PER_BEAT % meter, slot = at % SLOTS_PER_BEAT;
    if (slot != SLOT_BEAT) return slot == SLOT_HALF || slot == SLOT_TWO_THIRDS ? 0.08F : 0;
    if (beat == 0) return at == 0 ? 0.9F : 0.6F;
    if (2 * beat == meter) return at < meter * SLOTS_PER_BEAT ? 0.45F : 0.42F;
    /* If one beat must go it is the cycle's last, where a gap sounds like a breath and not like a slip. */
    return at / SLOTS_PER_BEAT == CYCLE_BARS * meter - 1 ? 0.08F : 0.3F;
}

typedef struct {
    int at;
    float time_ms, worth;
    float presence; /* the share of the bars in which it sounds */
    float room_ms;  /* to the nearest slot already taken */
} Candidate;

/* One subdivision, straight or in threes, and only what really sounds. */
static int list_candidates(const Heard *heard, const Groove *groove, const Taste *taste, Candidate *out)
{
    bool triplets = swings(groove);
    int count = 0;
    for (int at = 0; at < CYCLE_BARS * groove->bar_slots; at++) {
        Slot slot = at % SLOTS_PER_BEAT;
        int beat = at / SLOTS_PER_BEAT;
        float bars = heard->bars[at / groove->bar_slots];
        if (!heard->audible[at]) continue;
        if (slot != SLOT_BEAT &&
            (is_triplet(slot) != triplets || heard->struck[at] < taste->least_presence * bars ||
             STEP_SHARES[slot] * groove->beat_ms < taste->shortest_step_ms))
            continue;
        float presence = heard->audible[at] / bars;
        float metre = taste->metre_weight * metrical_weight(at, groove->bar_slots / SLOTS_PER_BEAT);
        out[count++] = (Candidate){at, ((float)beat + slot_shares[slot]) * groove->beat_ms,
                                   (groove->salience[at] + metre) * presence, presence, INFINITY};
    }
    return count;
}

static const Candidate *best_candidate(const Candidate *candidates, int count, const Taste *taste, float rate)
{
    const Candidate *best = NULL;
    float best_score = -1;
    for (const Candidate *candidate = candidates; candidate < candidates + count; candidate++) {
        float score = candidate->worth + candidate->presence * taste->evenness_weight *
                                             MIN(WIDEST_ROOM, candidate->room_ms * rate / 1000);
        if (candidate->room_ms < (float)taste->least_gap_ms || score <= best_score) continue;
        best = candidate;
        best_score = score;
    }
    return best;
}

static void rank_slots(const Heard *heard, const Taste *taste, float rate, Groove *groove)
{
    Candidate candidates[CYCLE_SLOTS];
    int count = list_candidates(heard, groove, taste, candidates);
    float cycle_ms = groove->beat_ms * (float)(CYCLE_BARS * groove->bar_slots) / SLOTS_PER_BEAT;
    for (int at = 0; at < CYCLE_SLOTS; at++) groove->rank[at] = UNRANKED;
    const Candidate *taken;
    float notes = 0;
    while ((taken = best_candidate(candidates, count, taste, rate))) {
        groove->rank[taken->at] = (int)lroundf(notes);
        notes += taken->presence;
        for (Candidate *other = candidates; other < candidates + count; other++) {
            float apart_ms = fabsf(other->time_ms - taken->time_ms);
            other->room_ms = MIN(other->room_ms, MIN(apart_ms, cycle_ms - apart_ms));
            if (abs(other->at - taken->at) == groove->bar_slots) other->worth += TWIN_BONUS;
        }
    }
}

void groove_find(const Composer *composer, const Phrase *original, const GrooveOpts *opts, Groove *groove)
{
    Heard heard = {0};
    groove->bar_slots = composer->level->meter * SLOTS_PER_BEAT;
    for (int i = original->original; i != NO_PHRASE; i = composer->phrases.items[i].next_return)
        hear_phrase(composer, &composer->phrases.items[i], groove->bar_slots, &heard);
    groove->beat_ms = 1000 * heard.seconds / heard.beats;
    groove->layer = choose_layer(&heard, CYCLE_BARS * groove->bar_slots, original->role, opts);
    weigh_slots(&heard, groove);
    rank_slots(&heard, &TASTES[composer->level->difficulty], opts->rate, groove);
}
