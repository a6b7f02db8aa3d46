/* canvas.h: batches 2D triangles for OpenGL. Used by the thread whose GL context is current.
 *
 * Screens are laid out on a stage of 1280 by 720 units, scaled to fit the framebuffer and centred in it. A
 * framebuffer that is taller than it is wide, like a phone's, gets an upright stage: 600 wide, and 1000 to
 * 1300 high. Between two flushes all text lies above all shapes, so a frame takes a few draw calls and plain
 * fills pay for no texture. Nothing allocates after canvas_new. */
#pragma once

#include <stdint.h>

#include "client/ui/geometry.h"
#include "common/base/error.h"

enum { CANVAS_WIDTH = 1280, CANVAS_HEIGHT = 720 };

typedef struct Canvas Canvas;

typedef struct {
    Point at;
    Colour colour;
} CanvasCorner;

typedef struct {
    Box pixels; /* in the framebuffer, from its top left */
    Box source; /* in the texture, from 0 to 1 */
    Colour top, bottom;
    bool is_mask; /* its red is how much of the colour to lay on */
} CanvasSprite;

/* The caller owns the result. On failure, returns NULL and fills *err. */
Canvas *canvas_new(Error *err);
void canvas_free(Canvas *canvas); /* accepts NULL */

void canvas_begin(Canvas *canvas, int width_px, int height_px);
/* Until the next canvas_begin, the framebuffer shows only this wide a part of the stage, from that corner. */
void canvas_magnify(Canvas *canvas, Point corner, float width);
/* Draws what is batched; whatever comes next lies above it. */
void canvas_flush(Canvas *canvas);
/* Flushes, and ignores all drawing until the next canvas_begin. */
void canvas_end(Canvas *canvas);
bool canvas_is_drawing(const Canvas *canvas);

/* Moves and fades all that is drawn from now on. */
void canvas_set_motion(Canvas *canvas, Point shift, float opacity);
float canvas_opacity(const Canvas *canvas);
void canvas_set_opacity(Canvas *canvas, float opacity);
void canvas_clip(Canvas *canvas, const Box *box); /* NULL lifts the clip */

float canvas_scale(const Canvas *canvas); /* pixels in a canvas units */
Box canvas_stage(const Canvas *canvas);
Box canvas_bounds(const Canvas *canvas); /* the whole framebuffer, which may reach beyond the stage */
Point canvas_to_pixels(const Canvas *canvas, Point at);
Point canvas_from_pixels(const Canvas *canvas, Point pixels);
Box canvas_snap(const Canvas *canvas, Box box); /* the nearest box of whole pixels */

void canvas_triangle(Canvas *canvas, CanvasCorner a, CanvasCorner b, CanvasCorner c);
void canvas_quad(Canvas *canvas, CanvasCorner a, CanvasCorner b, CanvasCorner c, CanvasCorner d);
void canvas_sprite(Canvas *canvas, unsigned texture, const CanvasSprite *sprite);
