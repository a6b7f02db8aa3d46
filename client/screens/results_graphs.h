/* results_graphs.h: where a run went wrong, and how its timing was spread. `growth` runs from 0 to 1. */
#pragma once

#include "client/screens/screen.h"

void results_graph_song(Ui *ui, Box panel, const RunView *run, float growth);
/* Over that graph: lets a miss be chosen, to practise. *chosen is its own to keep, and is 0 at first. */
void results_graph_misses(Screens *screens, Box panel, int *chosen);
void results_graph_timing(Ui *ui, Box panel, const RunView *run, float growth);
