/* tracks.h: the server's tracks as songs, joined with what the player's store knows of them. */
#pragma once

#include <jansson.h>

#include "client/store/player_store.h"

/* False for something that is no track. */
bool track_read(const json_t *track, PlayerStore *store, bool is_own, SongRef *out);
/* After the store has changed. */
void track_recall(PlayerStore *store, SongRef *song);
