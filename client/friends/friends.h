/* friends.h: playing with the other players of a server: joining, boards, rivals, scores, shared fixes, news
 * and challenges. Writes view.friends. */
#pragma once

#include "client/net/server_link.h"
#include "client/song/loaded_song.h"

typedef struct Friends Friends;

typedef struct { /* all borrowed */
    Hub *hub;
    Http *http;
    ServerLink *link;
    PlayerStore *store;
    LoadedSong *song;
    const GameConfig *settings;
} FriendsOpts;

Friends *friends_new(const FriendsOpts *opts);
void friends_free(Friends *friends); /* accepts NULL */
void friends_update(Friends *friends, int64_t now_us);
