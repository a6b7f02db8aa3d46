/* replay_bar.h: the controls of a run that is only watched: seeking, speed, and holding it still. The bar
 * hides while nothing is touched. */
#pragma once

#include "client/screens/screen.h"

typedef struct {
    double used_s; /* 0 until it is first shown */
    double stepped_s, step_ms;
    bool resumes; /* when the drag along the bar ends */
} ReplayBar;

void replay_bar_prepare(Ui *ui); /* as hud_prepare */
void replay_bar_run(Screens *screens, ReplayBar *bar);
