/* type.h: measures and draws text. Used by the thread whose GL context is current. */
#pragma once

#include <stddef.h>

#include "client/ui/canvas.h"

typedef struct Type Type;

typedef enum {
    FACE_REGULAR,
    FACE_BOLD,
    FACE_CAPTION, /* bold and widely spaced, for short words in capitals */
    FACE_DISPLAY, /* bold and slanted */
} Typeface;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    int size;
    Typeface face;
    Colour colour;
    Colour lower; /* the letters shade into this, unless it is clear */
    Colour halo;  /* a glow or a shadow, unless it is clear */
    Align align;
    float max_width; /* a longer line ends in an ellipsis; 0 means no limit */
    float swell;     /* enlarges by this fraction without rasterising anew, for brief animation */
} TypeStyle;

/* Borrows canvas. The caller owns the result. On failure, returns NULL and fills *err. */
Type *type_new(Canvas *canvas, Error *err);
void type_free(Type *type); /* accepts NULL */

float type_width(Type *type, const char *text, TypeStyle style);
/* at.y is the middle of a capital letter. Returns the width. */
float type_draw(Type *type, Point at, const char *text, TypeStyle style);
/* Wraps text to the width of box and draws the lines that fit in it. Returns their height. */
float type_paragraph(Type *type, Box box, const char *text, TypeStyle style);
float type_paragraph_height(Type *type, float width, const char *text, TypeStyle style);

/* Rasterises these characters now, so that drawing them later allocates nothing. */
void type_prepare(Type *type, const char *characters, TypeStyle style);

/* Between a byte of text and the distance of the caret before it from the line's left end. */
float type_caret_x(Type *type, const char *text, size_t byte, TypeStyle style);
size_t type_caret_byte(Type *type, const char *text, float x, TypeStyle style);
