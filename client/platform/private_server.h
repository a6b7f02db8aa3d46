/* private_server.h: a tactusd of the game's own, on loopback, over the player's music and the demo songs.
 *
 * It lives for as long as some game holds its standard input open, so it ends with the last of them, even a
 * killed one, and games that run at once share it. */
#pragma once

#include "client/hub/hub.h"
#include "common/settings/configs.h"

typedef struct PrivateServer PrivateServer;

typedef struct {
    const GameConfig *settings; /* those of the sources are read during the call, as are the folders */
    const TextList *folders;
    bool with_demo_songs;
    /* Both on the frame thread. After on_ended, which may come first, the server is freed. */
    void (*on_address)(void *context, const char *address);
    void (*on_ended)(void *context, const Error *why);
    void *context;
} PrivateServerOpts;

/* Returns at once. */
PrivateServer *private_server_start(Hub *hub, const PrivateServerOpts *opts);
/* No callback runs after it. Accepts NULL, and clears the pointer. */
void private_server_leave(PrivateServer **server);
