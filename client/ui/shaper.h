/* shaper.h: one line of UTF-8 in any mix of scripts becomes glyphs from left to right. No GL. */
#pragma once

#include <stddef.h>

#include "client/ui/fonts.h"

enum { SHAPER_BYTES_MAX = 512 }; /* of a line; the rest could not be on screen anyway */

typedef struct Shaper Shaper; /* used by one thread at a time */

typedef struct {
    uint16_t id;   /* in its face; 0 is the box that stands for a missing character */
    uint16_t byte; /* where its character starts in the text */
    uint8_t face;
    bool right_to_left;
    float advance, x, y; /* in ems; x and y move it from the pen, and y points up */
} ShapedGlyph;

typedef struct {
    bool right_to_left; /* the line as a whole */
    int count;
    ShapedGlyph glyphs[SHAPER_BYTES_MAX];
} ShapedLine;

/* Borrows fonts. The caller owns the result. */
Shaper *shaper_new(Fonts *fonts);
void shaper_free(Shaper *shaper); /* accepts NULL */

/* Invalid bytes come out as U+FFFD, and control characters as spaces. Recent lines are remembered, and the
 * result is valid until the next call. */
const ShapedLine *shaper_line(Shaper *shaper, const char *text, size_t bytes, bool bold);
