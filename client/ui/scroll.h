/* scroll.h: an area that shows part of something taller, and follows the focus, the wheel and its bar. */
#pragma once

#include "client/ui/ui.h"

typedef struct {
    double offset, goal; /* a float would be too coarse far down a whole collection */
    double height;       /* of the content */
    Box view;
} Scroll; /* zeroed, it is at the top */

/* Returns the y at which the content starts. A screen has at most one such area. */
float scroll_begin(Ui *ui, Scroll *scroll, Box view, double content_height);
bool scroll_shows(const Scroll *scroll, Box box);
void scroll_end(Ui *ui, Scroll *scroll);
