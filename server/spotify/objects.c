#include "server/spotify/objects.h"

#include <curl/curl.h>
#include <math.h>

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/spotify/ids.h"

char *spotify_escape(const char *text)
{
    return memory_require(curl_easy_escape(NULL, text, 0));
}

const char *spotify_album_artist(const Track *track)
{
    return *track->album_artist ? track->album_artist : track->artist;
}

static json_t *identity(const char *type, const char *id)
{
    return json_pack("{ss, ss, ss+++}", "type", type, "id", id, "uri", "spotify:", type, ":", id);
}

/* Artists and albums have no calls of their own, so they link to the search for their songs. */
static json_t *named(const char *origin, const char *type, const char *name, const char *unique_name)
{
    char *escaped = spotify_escape(name);
    json_t *object = identity(type, spotify_id_of_name(unique_name).text);
    json_object_update_new(
        object,
        json_pack("{ss, so, s{so}}", "name", name, "href",
                  json_sprintf("%s" SPOTIFY_ROOT "/search?type=track&q=%s%%3A%s", origin, type, escaped),
                  "external_urls", "spotify", json_sprintf("%s/#q=%s", origin, escaped)));
    free(escaped);
    return object;
}

/* Never empty, as programs take the first without looking. */
static json_t *artists(const char *origin, const char *name)
{
    return json_pack("[o]", named(origin, "artist", name, name));
}

static json_t *images(const char *origin, const Track *track)
{
    return json_pack("[{so, sn, sn}]", "url", json_sprintf("%s/v1/tracks/%s/cover", origin, track->id),
                     "width", "height");
}

json_t *spotify_artist(const char *origin, const Track *track)
{
    json_t *object = named(origin, "artist", track->artist, track->artist);
    json_object_update_new(object,
                           json_pack("{s[], so, s{sn, si}, si}", "genres", "images", images(origin, track),
                                     "followers", "href", "total", 0, "popularity", 0));
    return object;
}

json_t *spotify_album(const char *origin, const Track *track)
{
    char *unique_name = text_format("%s\n%s", spotify_album_artist(track), track->album);
    json_t *object = named(origin, "album", track->album, unique_name);
    free(unique_name);
    json_object_update_new(object, json_pack("{ss, so, so, s[], sn, sn, sn}", "album_type",
                                             *track->album ? "album" : "single", "artists",
                                             artists(origin, spotify_album_artist(track)), "images",
                                             images(origin, track), "available_markets", "release_date",
                                             "release_date_precision", "total_tracks"));
    return object;
}

json_t *spotify_track(const char *origin, const Track *track)
{
    SpotifyId id = spotify_id_of_track(track->id);
    json_t *object = identity("track", id.text);
    json_object_update_new(object, json_pack("{ss, so, so, sI, si, si, s{ss*}}", "name", track->title,
                                             "artists", artists(origin, track->artist), "album",
                                             spotify_album(origin, track), "duration_ms",
                                             (json_int_t)llround(track->duration_s * 1000), "disc_number",
                                             MAX(track->disc_number, 1), "track_number", track->track_number,
                                             "external_ids", "isrc", *track->isrc ? track->isrc : NULL));
    json_object_update_new(object, json_pack("{so, s{so}, ss}", "href",
                                             json_sprintf("%s" SPOTIFY_ROOT "/tracks/%s", origin, id.text),
                                             "external_urls", "spotify",
                                             json_sprintf("%s/#track=%s", origin, track->id), "tactus_id",
                                             track->id));
    json_object_update_new(object, json_pack("{s[], sb, sb, si, sn}", "available_markets", "explicit", false,
                                             "is_local", false, "popularity", 0, "preview_url"));
    return object;
}

static json_t *measured(double value)
{
    return json_real(round(value * 1000) / 1000);
}

json_t *spotify_features(const char *origin, const char *track_id, const SongSummary *summary)
{
    static const char *const not_measured[] = {"acousticness", "danceability", "instrumentalness",
                                               "liveness",     "speechiness",  "valence"};
    SpotifyId id = spotify_id_of_track(track_id);
    const TactusKey *key = &summary->key;
    json_t *object = identity("track", id.text);
    json_object_update_new(
        object, json_pack("{ss, so, so}", "type", "audio_features", "track_href",
                          json_sprintf("%s" SPOTIFY_ROOT "/tracks/%s", origin, id.text), "analysis_url",
                          json_sprintf("%s" SPOTIFY_ROOT "/audio-analysis/%s", origin, id.text)));
    json_object_update_new(
        object,
        json_pack("{sI, so, so?, si, so?, so, so}", "duration_ms",
                  (json_int_t)llround(summary->duration_s * 1000), "tempo", measured(summary->tempo),
                  "time_signature", summary->tempo > 0 ? json_integer(summary->meter) : NULL, "key",
                  key->found ? key->tonic : -1, "mode", key->found ? json_integer(!key->is_minor) : NULL,
                  "loudness", measured(summary->loudness), "energy", measured(summary->energy)));
    for (size_t i = 0; i < COUNT_OF(not_measured); i++)
        json_object_set_new(object, not_measured[i], json_null());
    return object;
}
