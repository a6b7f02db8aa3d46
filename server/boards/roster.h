/* roster.h: who the players are. A player is a row in the store and a token in the data folder; the routes
 * and the commands change both through these calls. Any thread. */
#pragma once

#include "server/store/boards.h"

/* No token from `tactusd token add` has a dot in its name, so none can be taken for these. */
#define OWNER_ACCOUNT "auth.owner"
#define JOINED_ACCOUNT "joined." /* and then the name of the token's file */

typedef struct {
    Store *store;
    const char *folder;
} Roster;

/* The account's player, who is named after the account if this is their first visit. */
bool roster_player(Roster roster, const char *account, Player *out, Error *err);
/* With the owner and every friend who has a token, even if they have not been yet. */
bool roster_list(Roster roster, Players *out, Error *err);
/* `token` is from joined_token_make. */
bool roster_join(Roster roster, const char *name, const char *token, int most_in_share, Player *out,
                 Error *err);
bool roster_rename(Roster roster, int64_t id, const char *name, Error *err);
/* Revokes their token, and removes their scores and fixes. The owner cannot be removed. */
bool roster_remove(Roster roster, int64_t id, Error *err);
/* The caller frees it. */
char *roster_token(Roster roster, const Player *player, Error *err);
