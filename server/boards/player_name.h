/* player_name.h: what a player may be called. */
#pragma once

#include "server/store/boards.h"

/* Trims the name and closes up its spaces. ERROR_INVALID, with the cause, for one that is empty, too long, or
 * has characters that could hide or reorder the text around it. */
bool player_name_read(const char *typed, PlayerName *out, Error *err);
