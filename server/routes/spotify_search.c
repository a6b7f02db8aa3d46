/* GET /spotify/v1/search. Spotify's pages have offsets and a total, so each call gathers all the hits. */
#include "server/routes/spotify.h"

#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/spotify/hits.h"

enum { DEFAULT_LIMIT = 20, LARGEST_LIMIT = 50, LARGEST_OFFSET = 1000 };

#define TYPES_WITHOUT_HITS "playlist|show|episode|audiobook"

typedef struct {
    const char *name;
    /* What tells one hit of this type from another, or NULL if the track gives none. The caller frees it. */
    char *(*key)(const SpotifyQuery *query, const Track *track);
    json_t *(*describe)(const char *origin, const Track *track);
} HitType;

typedef struct {
    const char *text;
    SpotifyQuery query;
    Origin origin;
    size_t limit, offset;
} Search;

static char *track_key(const SpotifyQuery *query, const Track *track)
{
    (void)query;
    return text_duplicate(track->id);
}

static char *album_key(const SpotifyQuery *query, const Track *track)
{
    char *key = text_format("%s\n%s", spotify_album_artist(track), track->album);
    if (*track->album && spotify_text_has(key, query->fields[FIELD_ANY])) return key;
    free(key);
    return NULL;
}

static char *artist_key(const SpotifyQuery *query, const Track *track)
{
    bool is_hit = *track->artist && spotify_text_has(track->artist, query->fields[FIELD_ANY]);
    return is_hit ? text_duplicate(track->artist) : NULL;
}

static const HitType hit_types[] = {{"track", track_key, spotify_track},
                                    {"album", album_key, spotify_album},
                                    {"artist", artist_key, spotify_artist}};

static const HitType *find_type(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(hit_types); i++)
        if (text_equal(name, hit_types[i].name)) return &hit_types[i];
    return NULL;
}

static json_t *page_url(const Search *search, const char *type, size_t offset)
{
    char *escaped = spotify_escape(search->text);
    json_t *url = json_sprintf("%s" SPOTIFY_ROOT "/search?q=%s&type=%s&offset=%zu&limit=%zu",
                               search->origin.text, escaped, type, offset, search->limit);
    free(escaped);
    return url;
}

static json_t *page_of(const Search *search, const char *type_name, const TrackList *tracks)
{
    const HitType *type = find_type(type_name);
    json_t *items = json_array(), *seen = json_object();
    size_t offset = search->offset, end = offset + search->limit;
    for (size_t i = 0; type && i < tracks->count && json_object_size(seen) < LARGEST_OFFSET; i++) {
        char *key = type->key(&search->query, &tracks->items[i]);
        size_t place = json_object_size(seen);
        if (key) json_object_set_new(seen, key, json_null());
        if (json_object_size(seen) > place && place >= offset && place < end)
            json_array_append_new(items, type->describe(search->origin.text, &tracks->items[i]));
        free(key);
    }
    size_t total = json_object_size(seen);
    json_decref(seen);
    return json_pack("{so, so, si, si, si, so?, so?}", "href", page_url(search, type_name, offset), "items",
                     items, "limit", (int)search->limit, "offset", (int)offset, "total", (int)total, "next",
                     end < total ? page_url(search, type_name, end) : NULL, "previous",
                     offset ? page_url(search, type_name, offset - MIN(offset, search->limit)) : NULL);
}

static bool read_search(const Call *call, Search *out, Error *err)
{
    double limit = DEFAULT_LIMIT, offset = 0;
    const char *text = request_parameter(call->request, "q");
    out->text = text ? text : "";
    out->origin = spotify_origin(call);
    if (!spotify_query_read(out->text, &out->query, err) ||
        !request_number(call->request, "limit", 1, LARGEST_LIMIT, &limit, err) ||
        !request_number(call->request, "offset", 0, LARGEST_OFFSET, &offset, err))
        return false;
    out->limit = (size_t)limit;
    out->offset = (size_t)offset;
    return true;
}

static bool check_types(TextList *types, Error *err)
{
    enum { MOST_TYPES = 7 };
    bool ok = types->count >= 1 && types->count <= MOST_TYPES;
    LIST_EACH(type, types) {
        char *lower = text_fold(*type);
        free(*type);
        *type = lower;
        ok = ok && (find_type(lower) || text_choice_index(TYPES_WITHOUT_HITS, lower) >= 0);
    }
    return ok || error_set(err, ERROR_INVALID,
                           "type must be track, album or artist, or several with commas between");
}

bool route_spotify_search(const Call *call, Error *err)
{
    Api *api = call->api;
    const char *type_names = request_parameter(call->request, "type");
    TextList types = text_split(type_names ? type_names : "", ",");
    Search search;
    TrackList tracks = {0};
    HitSources from = {api->sources, api->catalogue, SPOTIFY_WAIT_S, &api->stopping};
    bool ok = read_search(call, &search, err) && check_types(&types, err) &&
              spotify_find_hits(&from, &search.query, LARGEST_OFFSET, &tracks, err);
    if (ok) {
        json_t *pages = json_object();
        LIST_EACH(type, &types)
            json_object_update_new(pages, json_pack("{s+o}", *type, "s", page_of(&search, *type, &tracks)));
        reply_json(call->request, 200, pages);
    }
    LIST_RELEASE(&tracks);
    text_list_release(&types);
    return ok;
}
