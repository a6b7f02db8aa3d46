/* load_status.h: how far a song has come, in the same words wherever the player waits for one. */
#pragma once

#include "client/screens/screen.h"

enum { LOAD_STATUS_HEIGHT = 44 };

/* The stage, the bytes and the rate over a bar. */
void load_status_draw(Screens *screens, Box box);
