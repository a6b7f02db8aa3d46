/* level_json.h: the level format of proto/level.schema.json, both ways. Reading back loses nothing. */
#pragma once

#include "common/level/level.h"

/* One line of JSON with no newline, which the caller frees. */
char *level_to_json(const Level *level);
/* Checks everything that play relies on, and refuses a newer version by name. The caller releases *out. */
bool level_from_json(const char *text, size_t size, Level *out, Error *err);
