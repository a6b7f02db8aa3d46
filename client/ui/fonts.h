/* fonts.h: the theme's typeface, and whichever installed font has each character it lacks. No GL. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>

#include "common/base/error.h"

enum { FONT_UNITS = 2048 }; /* in an em: every face is shaped at this size */

typedef struct Fonts Fonts; /* used by one thread at a time */

typedef struct {
    FT_Face outlines;
    hb_font_t *shaping;
} FontFace; /* owned by its Fonts */

/* The caller owns the result. On failure, returns NULL and fills *err. */
Fonts *fonts_new(Error *err);
void fonts_free(Fonts *fonts); /* accepts NULL */

bool font_face_has(const FontFace *face, uint32_t codepoint);
/* The number of the best face for a character; the theme's when no font has it. */
int fonts_choose(Fonts *fonts, uint32_t codepoint, bool bold);
const FontFace *fonts_face(const Fonts *fonts, int number);
