/* groove.h: the rhythm of a phrase and all its returns, as a two-bar cycle of slots in order of importance.
 * A difficulty or a moment of the song takes as many as it has room for, so an easier rhythm is the skeleton
 * of a harder one, and a build tightens by adding notes and never by changing them. */
#pragma once

#include "common/level/compose/listen.h"

enum { CYCLE_BARS = 2, CYCLE_SLOTS = CYCLE_BARS * SLOTS_PER_BAR, UNRANKED = CYCLE_SLOTS };

typedef struct {
    int bar_slots; /* the second bar's slots start here */
    float beat_ms;
    Band layer;
    int rank[CYCLE_SLOTS];       /* how many notes a cycle the slots ahead of it give, or UNRANKED */
    float salience[CYCLE_SLOTS]; /* how strongly it sounds, 0 to 1 */
} Groove;

typedef struct {
    float rate; /* notes a second that will usually be taken */
    const float
        *usual_hits_a_second; /* by band, over the whole song: what stands out is measured against it */
    int tired_layer;          /* the band that was just followed, or -1 */
} GrooveOpts;

void groove_find(const Composer *composer, const Phrase *original, const GrooveOpts *opts, Groove *groove);
/* The least time between two notes at a difficulty. */
int32_t groove_least_gap_ms(Difficulty difficulty);
