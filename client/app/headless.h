/* headless.h: the outputs that need no window. The run must have started. */
#pragma once

#include "client/app/engine.h"

/* Plays to the end in frames of that length, and prints the result. */
bool headless_play(Engine *engine, int fps, Error *err);
bool headless_print_level(Engine *engine, Error *err);
