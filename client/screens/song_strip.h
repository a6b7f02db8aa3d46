/* song_strip.h: marks on a plot whose width is the whole song. */
#pragma once

#include "client/play/passage.h"
#include "client/screens/screen.h"

float song_strip_x(Box plot, const Level *level, double song_ms);
int32_t song_strip_time_ms(Box plot, const Level *level, float x);

/* Brackets round a passage. */
void song_strip_mark(Ui *ui, Box plot, const Level *level, Passage passage, Colour colour);
/* A mark above the plot for each object of the level that was missed. */
void song_strip_misses(Ui *ui, Box plot, const Level *level, const bool *missed);
