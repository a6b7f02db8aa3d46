/* thumb_menus.h: fits the menus to thumbs. A tap that just misses a button presses it. On a phone that is
 * held on its side, the stage is enlarged to the screen's width, and a drag moves it up and down. */
#pragma once

#include "client/screens/screens.h"
#include "client/ui/ui.h"

typedef struct {
    const void *screen; /* on top in the last frame */
    bool touched;       /* since it came to the top; until then the stage moves to show the focus */
    float top, goal;    /* of the part that is in view */
    float travel;       /* how far that can move; 0 while the whole stage is in view */
    float page_height;  /* before it was cut short for the toast */
    Point nudge_px;     /* from the finger to the button that it meant */
} ThumbMenus;

/* In place of ui_begin_input. */
void thumb_menus_begin_input(Screens *screens, const UiInput *input);
/* Before and after the screens of a frame are drawn. */
void thumb_menus_begin_frame(Screens *screens);
void thumb_menus_end_frame(Screens *screens);
