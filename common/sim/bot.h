/* bot.h: a player held to human limits. It gives a new run all its input at once; sim_advance then plays it.
 */
#pragma once

#include "common/sim/sim.h"

enum {
    BOT_REACTION_MS = 250,   /* from a warning to the press that answers it, at least */
    BOT_PRESS_GAP_MS = 110,  /* between two presses, at least: nine a second */
    BOT_TIMING_SLOP_MS = 20, /* its presses stray this far from where it aims */
};

/* Plays with the four keys, within the limits above. This is --autoplay. */
void bot_play(Sim *sim, const Level *level);
/* Whether a run has exactly the input that bot_play gives on that level, which is always the same. */
bool bot_made_input(const Sim *sim, const Level *level);
/* Hits random keys eight times a second, blind to the level. */
void bot_mash(Sim *sim, const Level *level, uint32_t seed);
