/* song_levels.h: the stars and the player's rank of a stored song, in each mode and difficulty. */
#pragma once

#include "client/store/player_store.h"

/* Fills song->levels from what is stored under the key. */
void song_levels_read(PlayerStore *store, const char *key, SongRef *song);
/* Stores the stars that the song has. The caller provides the transaction. */
bool song_levels_write(PlayerStore *store, const char *key, const SongRef *song, Error *err);
/* Takes the ranks from the stored song, and its stars and tempo where the song has none. */
void song_levels_take(SongRef *song, const SongRef *stored);
/* For a level that was played, whose song may be in no server's catalogue. */
bool song_levels_note(PlayerStore *store, const char *recording, const Level *level, Error *err);
