/* tutorial.h: the song of the lessons. Synthesise its sound from the timeline (a kick for each low onset, a
 * snare for mid, a hat for high, a tone for each sustain) and build its level with LevelOpts.tutorial. */
#pragma once

#include "common/level/level.h"

/* Steady, in four, and about a minute long. The caller releases *out. */
void tutorial_timeline(LevelMode mode, Timeline *out);
