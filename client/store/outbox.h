/* outbox.h: runs that a server has yet to acknowledge. `player` names one token on one server. */
#pragma once

#include "client/store/player_store.h"

typedef struct {
    int64_t id;
    char track_id[SONG_TEXT_SIZE], title[SONG_TEXT_SIZE];
    char *replay;
} UnsentRun;

/* Sets run->id. */
bool outbox_add(PlayerStore *store, const char *player, UnsentRun *run, Error *err);
int outbox_count(PlayerStore *store, const char *player);
/* The first after that id, going round to the oldest. The caller frees the replay, which is NULL when there
 * is no run. */
UnsentRun outbox_next(PlayerStore *store, const char *player, int64_t after_id);
bool outbox_remove(PlayerStore *store, int64_t id, Error *err);
