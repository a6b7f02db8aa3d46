/* memberships.h: who the player is on each server, and how far they have read its news. */
#pragma once

#include "client/platform/server_address.h"
#include "client/store/player_store.h"

typedef struct {
    int64_t player_id; /* 0 when the player is not known to be one */
    char name[PLAYER_NAME_SIZE];
    char own_token[sizeof((ServerAddress){0}).token]; /* from joining; empty if the address's is theirs */
} Membership;

/* What a server is known by: its pin, or with none, its URL. Those are what a connection proves, so a token
 * that is kept under this name cannot be sent to another server. */
const char *membership_server(const ServerAddress *address);

/* The one that this very address led to before. */
Membership memberships_find(PlayerStore *store, const ServerAddress *address);
/* The latest that was made by joining this server, through whichever address. */
Membership memberships_find_joined(PlayerStore *store, const ServerAddress *address);
bool memberships_keep(PlayerStore *store, const ServerAddress *address, const Membership *membership,
                      Error *err);

/* `player` is any text that tells players and servers apart. The cursor is -1 until one has been kept. */
int64_t memberships_news_cursor(PlayerStore *store, const char *player);
bool memberships_keep_news_cursor(PlayerStore *store, const char *player, int64_t cursor, Error *err);
