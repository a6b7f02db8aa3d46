/* search_header.h: the logo and the buttons at the top of the first screen. */
#pragma once

#include "client/screens/screen.h"

void search_header(Screens *screens);
/* An upright screen has no room for them all, so some take the last columns of a row below. */
int search_header_buttons_below(const Screens *screens);
void search_header_below(Screens *screens, Box row, int columns);

void search_header_quit(Screens *screens);
