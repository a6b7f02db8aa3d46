/* logo.h: the game's mark, a striped sun at the end of the tunnel, and its name. */
#pragma once

#include "client/ui/canvas.h"

void logo_draw_mark(Canvas *canvas, Point centre, float radius);
/* The mark and the name, from a point halfway down its left edge. About seven times as wide as high. */
void logo_draw(Canvas *canvas, Point at, float height);
