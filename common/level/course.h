/* course.h: the identity of what is played. Two runs may be compared, for a best, a ghost or a board, exactly
 * when their levels have the same course id. */
#pragma once

#include "common/base/hash.h"
#include "common/level/level.h"

enum { COURSE_ID_SIZE = HASH_HEX_SIZE };

/* A hash of the mode and of the integers that decide a score: the length, the objects before the sync nudge,
 * and the rules that the mode reads, No fail among them. The difficulty's name and the look are left out.
 * Players have stored these ids, so the id of an existing level must never change. */
void course_identify(const Level *level, char id[COURSE_ID_SIZE]);

/* ERROR_REFUSED, naming the rule, unless every rule in the course's id has its default value. */
bool rules_check_default(const Level *level, Error *err);
