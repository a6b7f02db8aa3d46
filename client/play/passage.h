/* passage.h: a stretch of a level to practise, and the ways to choose one. */
#pragma once

#include "common/sim/sim.h"

typedef struct {
    int32_t from_ms, to_ms;
} Passage;

/* Inside the song, and long enough to loop. */
Passage passage_within(const Level *level, int32_t from_ms, int32_t to_ms);
Passage passage_of_section(const Level *level, const LevelSection *section);
/* A few bars, from the one before that moment's. */
Passage passage_around(const Level *level, int32_t song_ms);
/* The miss whose passage holds the most misses, as its song time. False when nothing was missed. */
bool passage_worst_miss(const Level *level, const Sim *sim, int32_t *song_ms);

/* The next bar line after a moment, or with a negative direction the last one before it. The song's ends
 * count as bar lines, and where there are no bars, so does every other second. */
int32_t passage_bar_line(const Level *level, int32_t song_ms, int direction);
/* The index of the first object that belongs after that edge of a passage. */
size_t passage_object_from(const Level *level, int32_t edge_ms);
