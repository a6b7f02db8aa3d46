/* image.h: a picture, such as cover art, on the graphics card. Needs the GL context. */
#pragma once

#include "client/ui/canvas.h"
#include "common/audio/picture.h"

typedef struct {
    unsigned texture; /* 0 while there is no picture */
    float aspect;
} Image; /* a zeroed value is safe to release */

/* Replaces what was there; a picture with no pixels leaves it empty. */
void image_set(Image *image, const Picture *picture);
void image_release(Image *image);
/* Fills a square, cropping the longer side. */
void image_draw(Canvas *canvas, const Image *image, Box square);
