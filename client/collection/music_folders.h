/* music_folders.h: the player's music folders: the one in the settings or else the desktop's, and those that
 * were added in the game. Writes view.collection.folders. */
#pragma once

#include "client/hub/hub.h"
#include "client/store/player_store.h"
#include "common/settings/groups/game.h"

typedef struct MusicFolders MusicFolders;

MusicFolders *music_folders_new(Hub *hub, PlayerStore *store, const GameSettings *settings);
void music_folders_free(MusicFolders *folders); /* accepts NULL */

/* The desktop's music folder, which the caller frees; or NULL. */
char *music_folders_desktop(void);
