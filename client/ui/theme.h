/* theme.h: the one visual language: dark plates with two cut corners, lit by pink and cyan. */
#pragma once

#include "client/ui/geometry.h"

#define THEME_FONT_FAMILY "Play"

#define THEME_HEX(rgb, opacity) \
    ((Colour){(float)((rgb) >> 16) / 255, (float)((rgb) >> 8 & 255) / 255, (float)((rgb)&255) / 255, opacity})

#define THEME_WHITE THEME_HEX(0xffffff, 1)
#define THEME_TEXT THEME_HEX(0xf4efff, 1)
#define THEME_MUTED THEME_HEX(0xb3a6dc, 1)
#define THEME_NIGHT THEME_HEX(0x07031a, 1)
#define THEME_PANEL THEME_HEX(0x0d0626, 0.99F)
#define THEME_CONTROL THEME_HEX(0x1d1147, 0.94F)
#define THEME_LINE THEME_HEX(0x7a5cdb, 0.55F)
#define THEME_PINK THEME_HEX(0xff3d9e, 1) /* the focus */
#define THEME_CYAN THEME_HEX(0x35e6ff, 1) /* what is chosen, and progress */
#define THEME_VIOLET THEME_HEX(0x8f45ff, 1)
#define THEME_GOLD THEME_HEX(0xffd25e, 1) /* records and warnings */
#define THEME_ORANGE THEME_HEX(0xff7a45, 1)
#define THEME_GREEN THEME_HEX(0x6dffb0, 1)
#define THEME_RED THEME_HEX(0xff5468, 1)

/* Sizes of text. They are few, because each is rasterised apart. */
enum {
    THEME_CAPTION = 14,
    THEME_SMALL = 17,
    THEME_BODY = 20,
    THEME_LARGE = 26,
    THEME_TITLE = 40,
    THEME_HUGE = 64,
    THEME_GIANT = 140,
};

enum { THEME_MARGIN = 64, THEME_PANEL_CUT = 18, THEME_CONTROL_CUT = 10 };
