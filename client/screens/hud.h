/* hud.h: the figures around a run. They keep to the edges, and fill few pixels. */
#pragma once

#include "client/screens/screen.h"

/* stray_ms is the song time of the last press that came far too early, or 0.
 * All else is read from the run. */
void hud_draw(Screens *screens, int32_t stray_ms);
/* Rasterises all that hud_draw can write, so that it never allocates. Again after the scale changes. */
void hud_prepare(Ui *ui);
/* The window's edges, drawn in on a very wide one so that the figures stay in sight. */
Box hud_frame(const Ui *ui);
