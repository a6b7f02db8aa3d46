/* toast.h: a passing message over whatever screen is showing. A new one replaces the last. */
#pragma once

#include "client/screens/screen.h"

void toast_say(Screens *screens, const char *text);
void toast_warn(Screens *screens, const char *text);
void toast_draw(Screens *screens);
