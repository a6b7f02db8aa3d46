/* trace.h: with log.level=debug, describes the screens in the log, so that a script can drive the window as a
 * player would. What is typed is never logged. */
#pragma once

#include "client/screens/screen.h"

void trace_input(Screens *screens, const UiInput *input);
/* After a frame: each widget's name and place, once they have come to rest after a change or an input. */
void trace_layout(Screens *screens);
/* A message that the player is being shown. */
void trace_message(const char *text);
