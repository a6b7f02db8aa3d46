/* server_songs.h: the songs that each server is known to have. The game asks a server about no others. */
#pragma once

#include "client/store/player_store.h"

/* The song's track id there, which the caller frees; or NULL. */
char *server_songs_find(PlayerStore *store, const char *server, const char *recording);
bool server_songs_add(PlayerStore *store, const char *server, const char *recording, const char *track_id,
                      Error *err);
bool server_songs_remove(PlayerStore *store, const char *server, const char *recording, Error *err);
