/* cover.h: the loaded song's cover art, from the kept copy, the file or the server.
 * Writes view.song.cover. */
#pragma once

#include "client/net/server_link.h"
#include "client/store/player_store.h"
#include "common/settings/groups/game.h"

typedef struct CoverLoader CoverLoader;

/* The link may be NULL. */
CoverLoader *cover_loader_new(Hub *hub, ServerLink *link, PlayerStore *store, const GameSettings *settings);
void cover_loader_free(CoverLoader *cover); /* accepts NULL */
void cover_loader_update(CoverLoader *cover);
