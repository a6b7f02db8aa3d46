/* Any text as a Spotify id and as a Spotify query. */
#include <assert.h>
#include <stdint.h>

#include "common/base/text.h"
#include "server/spotify/ids.h"
#include "server/spotify/query.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_format("%.*s", (int)size, (const char *)data), track_id[TRACK_ID_SIZE];
    spotify_id_read(text, track_id, &(Error){0});
    if (track_id_parse(text, &(TrackId){0}, &(Error){0})) {
        assert(spotify_id_read(spotify_id_of_track(text).text, track_id, &(Error){0}));
        assert(text_equal(track_id, text));
    }
    SpotifyQuery query;
    if (spotify_query_read(text, &query, &(Error){0})) {
        spotify_query_admits(&query, &(Track){.title = "Night Drive", .artist = "AC/DC"});
        free(spotify_query_words(&query));
    }
    free(text);
    return 0;
}
