/* shelves.h: the player's history and favourites. Writes view.shelves. */
#pragma once

#include "client/hub/hub.h"
#include "client/store/player_store.h"

typedef struct Shelves Shelves;

Shelves *shelves_new(Hub *hub, PlayerStore *store);
void shelves_free(Shelves *shelves); /* accepts NULL */
