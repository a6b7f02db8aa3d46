/* shelf.h: the screen of one album, artist, genre, folder or playlist, or of songs like some song. */
#pragma once

#include "client/screens/screen.h"

/* Over the shelf that is open, if one is. */
void shelf_open(Screens *screens, const ShelfItem *group);
/* Leaves the loaded song for those nearest to it in tempo, key and energy. */
void shelf_open_alike(Screens *screens);
