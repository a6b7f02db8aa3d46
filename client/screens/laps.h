/* laps.h: how the laps of practice went: over the run, and as a list. */
#pragma once

#include "client/play/practice.h"
#include "client/screens/screen.h"

void laps_prepare(Ui *ui); /* as hud_prepare */
/* The picture goes back to the passage's start through the dark. */
void laps_dim_the_join(Screens *screens);
/* During a lap: shows the last one's result in the run-up, and takes the keys that change the speed. */
void laps_follow(Screens *screens);
void laps_panel(Ui *ui, Box box, const Practice *practice);
