/* coach.h: words during a run: a lesson's prompts, and the controls as a song starts. */
#pragma once

#include "client/screens/screen.h"

void coach_draw(Screens *screens);
/* As hud_prepare. */
void coach_prepare(Screens *screens);
/* The controls of the run's mode, in a row centred on a point. */
void coach_draw_controls(Screens *screens, Point centre, float opacity);
