/* server_link.h: decides which server the game talks to: the one in the settings, or a private one, which is
 * started again if it dies. Writes view.server. */
#pragma once

#include "client/platform/http.h"
#include "client/store/player_store.h"
#include "common/settings/configs.h"

typedef struct ServerLink ServerLink;

/* Borrows all four. */
ServerLink *server_link_new(Hub *hub, Http *http, PlayerStore *store, const GameConfig *settings);
void server_link_free(ServerLink *link); /* accepts NULL */

/* From now on, while the game uses another server, a second link leads to the private one, so that the
 * player's own songs stay in view. */
void server_link_add_own(ServerLink *link);
/* The link that a song's calls go through, by its is_own. Accepts NULL, and then gives NULL. */
ServerLink *server_link_for(ServerLink *link, bool is_own);
Http *server_link_http(const ServerLink *link);
/* Whether the songs that it lists are the player's own. Accepts NULL. */
bool server_link_is_own(const ServerLink *link);

enum { SERVERS_MAX = 2 };

/* The links in use, with the player's own first. Returns how many. Accepts NULL. */
int server_link_list(ServerLink *link, ServerLink *out[static SERVERS_MAX]);

/* Both accept NULL. After a failure that says the server has gone, the next try looks for it afresh: an
 * address file may name a new port, and a private server may have died. Call server_link_prepare before each
 * try. One that the player did not ask for outright looks only every few seconds. */
void server_link_note_failure(ServerLink *link, const Error *why);
void server_link_prepare(ServerLink *link, bool player_asked);

/* While the server is known: its address as it was given, and the token that calls carry. That is the
 * player's own if they have joined through this address. */
const ServerAddress *server_link_address(const ServerLink *link);
const char *server_link_token(const ServerLink *link);
/* An empty token stands for the address's. Posts NEWS_SERVER_CHANGED. */
void server_link_use_token(ServerLink *link, const char *token);
