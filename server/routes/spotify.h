/* spotify.h: what the handlers of /spotify/v1/ share. */
#pragma once

#include "server/routes/routes.h"
#include "server/spotify/objects.h"

/* How long a search or a batch may wait. spotipy gives up on a call after five seconds. */
#define SPOTIFY_WAIT_S 3

/* Spotify's clients know nothing of 202. The work has time limits of its own, which end the wait sooner. */
#define WAIT_UNTIL_DONE_S (7 * 24 * 3600)

typedef struct {
    char text[512];
} Origin;

/* The URL at which this caller reaches the server, for the links in a reply. */
Origin spotify_origin(const Call *call);
/* The track that the path's last part names. */
bool spotify_track_in_path(const Call *call, char track_id[static TRACK_ID_SIZE], Error *err);
/* The tracks that the parameter `ids` names, with "" for each that is not ours. The caller releases them. */
bool spotify_tracks_in_batch(const Call *call, size_t most, TextList *out, Error *err);
