/* folders.h: the music folders that the player has added in the game. */
#pragma once

#include "client/store/player_store.h"

/* In the order added. The caller releases the list. */
TextList folders_stored(PlayerStore *store);
bool folders_store(PlayerStore *store, const char *path, bool wanted, Error *err);
