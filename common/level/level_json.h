/* level_json.h: the level format of proto/level.schema.json, both ways. Reading back loses nothing. */
#pragma once

#include "common/level/level.h"

/* One line of JSON with no newline, which the caller frees. */
char *level_to_json(const Level *level);
/* Checks everything that play relies on, and refuses a newer version by name. The caller releases *out. */
bool level_from_json(const char *text, size_t size, Level *out, Error *err);
/* The same, but it may read only what decides a score, which is quicker. The result can be given to sim_new,
 * course_identify and results_of, and not drawn or written. */
bool level_scoring_from_json(const char *text, size_t size, Level *out, Error *err);
