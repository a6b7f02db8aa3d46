/* loader.h: answers the requests to load a song, now or ahead. Writes view.loading and view.ahead. */
#pragma once

#include "client/net/server_link.h"
#include "client/song/loaded_song.h"

typedef struct Loader Loader;

typedef struct { /* all borrowed */
    Hub *hub;
    Http *http;
    PlayerStore *store;
    const GameConfig *settings;
    LoadedSong *song;
    ServerLink *link; /* or NULL */
    bool real_time;   /* the song is heard while it arrives, so it can play on through an outage */
} LoaderOpts;

Loader *loader_new(const LoaderOpts *opts);
void loader_free(Loader *loader); /* accepts NULL */
void loader_update(Loader *loader, int64_t now_us);
