/* sight.h: what a crest or a bend hides, for the tests and the benchmark of levels. */
#pragma once

#include "common/level/level.h"

/* Whether a camera behind the player has a clear line to the object in time to answer it. */
bool is_in_sight(const Level *level, const LevelObject *object);
