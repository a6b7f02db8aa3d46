/* shapes.h: fills and neon lines. Edges are smoothed by a fringe one pixel wide, so no multisampling is
 * needed. */
#pragma once

#include "client/ui/canvas.h"

enum { SHAPE_POINTS_MAX = 256 };

typedef struct {
    float width;
    Colour colour;
    float glow; /* how far light spreads from the line; only outwards from a closed one */
    bool closed;
} Stroke;

/* Boxes are snapped to whole pixels. */
void shape_box(Canvas *canvas, Box box, Colour colour);
void shape_fade_across(Canvas *canvas, Box box, Colour left, Colour right);
void shape_fade_down(Canvas *canvas, Box box, Colour top, Colour bottom);

/* Points run clockwise, and each must be in sight of their mean. */
void shape_polygon(Canvas *canvas, const Point *points, int count, Colour colour);
void shape_stroke(Canvas *canvas, const Point *points, int count, Stroke stroke);
void shape_line(Canvas *canvas, Point from, Point to, Stroke stroke);
void shape_disc(Canvas *canvas, Point centre, float radius, Colour colour);
/* Angles are turns, clockwise from the top. */
void shape_arc(Canvas *canvas, Point centre, float radius, float from_turns, float to_turns, Stroke stroke);
/* The tunnel's cross-section: a face is at the bottom when turns is 0. */
void shape_octagon(Canvas *canvas, Point centre, float radius, float turns, Stroke stroke);

typedef struct {
    float cut;          /* of the top left and bottom right corners */
    Colour left, right; /* the fill; a clear right means the same as left */
    Stroke edge;        /* none when its width is 0 */
} Plate;

void shape_plate(Canvas *canvas, Box box, Plate plate);
