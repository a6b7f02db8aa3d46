/* parts.h: what the files of this folder work with. All is borrowed. */
#pragma once

#include "client/net/server_link.h"
#include "client/store/player_store.h"

typedef struct {
    Hub *hub;
    ServerLink *link; /* or NULL */
    PlayerStore *store;
    const GameSettings *settings;
} CollectionParts;
