/* results_buttons.h: what to do after a run. The likeliest choice comes first. */
#pragma once

#include "client/screens/screen.h"

/* In the row, or on an upright screen, two in each of three rows from there. */
void results_buttons(Screens *screens, Box row);
