#include "client/net/tracks.h"

#include <math.h>

#include "client/net/api.h"
#include "client/net/server_sources.h"
#include "common/base/maths.h"
#include "common/base/text.h"

static void read_stars(const json_t *stars, SongRef *song)
{
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        const json_t *of_mode = json_object_get(stars, level_mode_names[mode]);
        for (int difficulty = 0; difficulty < DIFFICULTY_COUNT; difficulty++) {
            double tenths = 10 * json_number_value(json_object_get(of_mode, difficulty_names[difficulty]));
            song->levels[mode][difficulty].stars_tenths = (uint8_t)lround(CLAMP(tenths, 0, UINT8_MAX));
        }
    }
}

bool track_read(const json_t *track, PlayerStore *store, bool is_own, SongRef *out)
{
    *out = (SongRef){.duration_s = json_number_value(json_object_get(track, "duration")),
                     .tempo_bpm = (float)json_number_value(json_object_get(track, "tempo")),
                     .cached = json_is_true(json_object_get(track, "cached")),
                     .listed = true,
                     .is_own = is_own && !source_is_public(api_text(track, "source"))};
    text_copy(out->id, sizeof out->id, api_text(track, "id"));
    text_copy(out->title, sizeof out->title, api_text(track, "title"));
    text_copy(out->artist, sizeof out->artist, api_text(track, "artist"));
    text_copy(out->album, sizeof out->album, api_text(track, "album"));
    text_copy(out->source, sizeof out->source, api_text(track, "source"));
    read_stars(json_object_get(track, "stars"), out);
    if (!out->id[0]) return false;
    /* The same recording may have been played as a file, or from another server. */
    text_copy(out->recording, sizeof out->recording, api_text(track, "recording"));
    if (out->recording[0]) player_store_recall(store, out);
    if (!out->identified) track_recall(store, out);
    return true;
}

void track_recall(PlayerStore *store, SongRef *song)
{
    if (song->id[0] && !song->identified) song->recording[0] = '\0'; /* it may have been re-keyed */
    player_store_recall(store, song);
}
