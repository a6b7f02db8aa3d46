/* music.h: the screen of the player's music folders. */
#pragma once

#include "client/screens/screen.h"

/* Opens it, or with no folder yet, the picker. */
void music_open(Screens *screens);
/* As "316 songs" or "316 songs · analysing, 120 to go". */
void music_describe(const CensusView *census, char *text, size_t size);
