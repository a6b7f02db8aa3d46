/* icons.h: small line drawings, sharp at any size. */
#pragma once

#include "client/ui/canvas.h"

typedef enum {
    ICON_NONE,
    ICON_LEFT, /* the four arrows are in the order of the game's directions */
    ICON_RIGHT,
    ICON_UP,
    ICON_DOWN,
    ICON_BEAT,
    ICON_BOOK,
    ICON_CHECK,
    ICON_CLOCK,
    ICON_CROSS,
    ICON_CROWN,
    ICON_DOWNLOAD,
    ICON_ERASE,
    ICON_EYE,
    ICON_FOLDER,
    ICON_FRIENDS,
    ICON_GHOST,
    ICON_GLOBE,
    ICON_LINK,
    ICON_LIST,
    ICON_NEXT,
    ICON_NOTE,
    ICON_PASTE,
    ICON_PLAY,
    ICON_PLUS,
    ICON_POWER,
    ICON_RESTART,
    ICON_SEARCH,
    ICON_SHIELD,
    ICON_SHUFFLE,
    ICON_SLIDERS,
    ICON_SORT,
    ICON_SPARK,
    ICON_STAR,
    ICON_STAR_FULL,
    ICON_WARNING,
} Icon;

void icon_draw(Canvas *canvas, Icon icon, Point centre, float size, Colour colour);
