/* ids.h: our track ids in base 62, which is all that Spotify's clients accept.
 *
 * An id is the track id itself, written as one number, so nothing is stored and every node can read it. It
 * has Spotify's 22 characters, unless a source's own ids are too long for that. Programs store these ids: the
 * spelling must never change. */
#pragma once

#include "server/track/track.h"

enum { SPOTIFY_ID_SIZE = TRACK_ID_SIZE * 3 / 2 };

typedef struct {
    char text[SPOTIFY_ID_SIZE];
} SpotifyId;

SpotifyId spotify_id_of_track(const char *track_id);
/* For an artist or an album. It only tells one from another, and leads nowhere. */
SpotifyId spotify_id_of_name(const char *name);

/* ERROR_INVALID if it is not base 62, and ERROR_NOT_FOUND if it is not one of ours. */
bool spotify_id_read(const char *id, char track_id[static TRACK_ID_SIZE], Error *err);
