/* records.h: runs as they are kept: in the player's store, and as replay files. */
#pragma once

#include "client/hub/hub.h"
#include "client/store/player_store.h"

/* Stores the run that has just ended, and says in view.run how it compares with the best. */
void records_add_run(Hub *hub, PlayerStore *store);
/* The text of the replay that a REQUEST_RUN names, which the caller frees. NULL on failure. With `on`, the
 * request's text is the replay itself. */
char *records_read_replay(PlayerStore *store, const Event *request, Error *err);
/* Refuses a file that holds anything but a replay, such as the song in `tactus --record song.mp3`. */
bool records_check_target(const char *path, Error *err);
bool records_write_replay(const RunView *run, const char *path, Error *err);
