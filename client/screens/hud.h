/* hud.h: the figures around a run. They keep to the edges, and fill few pixels. */
#pragma once

#include "client/screens/screen.h"

/* A picture depends only on the run at its moment, like the scene's, so a screenshot needs no history. */
void hud_draw(Screens *screens);
/* Rasterises all that hud_draw can write, so that it never allocates. Again after the scale changes. */
void hud_prepare(Ui *ui);
/* The window's edges, drawn in on a very wide one so that the figures stay in sight. */
Box hud_frame(const Ui *ui);
