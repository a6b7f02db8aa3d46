/* objects.h: tracks and their features in the shapes of Spotify's Web API. `origin` is the URL at which the
 * caller reaches this server, without a last slash. The caller owns each result. */
#pragma once

#include <jansson.h>

#include "common/timeline/summary.h"
#include "server/track/track.h"

#define SPOTIFY_ROOT "/spotify/v1"

json_t *spotify_track(const char *origin, const Track *track);
/* The track's album, and its artist, as a search for those gives them. */
json_t *spotify_album(const char *origin, const Track *track);
json_t *spotify_artist(const char *origin, const Track *track);
json_t *spotify_features(const char *origin, const char *track_id, const SongSummary *summary);

/* Whose album the track is on. */
const char *spotify_album_artist(const Track *track);
/* Percent-encoded. The caller frees it. */
char *spotify_escape(const char *text);
