/* search.h: the first screen. */
#pragma once

#include "client/screens/screen.h"

/* Returns to it, on the grid of albums. */
void search_show_albums(Screens *screens);
