/* music.h: the screen of the player's music folders. */
#pragma once

#include "client/screens/screen.h"

/* Opens it, or with no folder yet, the picker. */
void music_open(Screens *screens);
