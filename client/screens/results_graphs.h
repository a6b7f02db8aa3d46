/* results_graphs.h: where a run went wrong, and how its timing was spread. `growth` runs from 0 to 1. */
#pragma once

#include "client/screens/screen.h"

void results_graph_song(Ui *ui, Box panel, const RunView *run, float growth);
void results_graph_timing(Ui *ui, Box panel, const RunView *run, float growth);
