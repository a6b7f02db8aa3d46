/* hud_race.h: during a run on a board's course, the player's place and whose ghost they race. */
#pragma once

#include "client/screens/screen.h"

void hud_race_prepare(Ui *ui);
/* From its top left corner. */
void hud_race_draw(Screens *screens, Point corner, float width, int64_t points);
