/* The albums and playlists of a Subsonic server. */
#include "server/sources/subsonic_collections.h"

#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/sources/parsers.h"
#include "server/upstream/reply.h"

enum { ALBUMS_AT_ONCE = 500, MOST_COLLECTIONS = 50000, MOST_SONGS = 20000 };

static void copy_id(char to[static TRACK_ID_SIZE], const char *prefix, const char *id)
{
    Track named;
    char *item = text_format("%s%s", prefix, id);
    text_copy(to, TRACK_ID_SIZE, *id && track_init(&named, SOURCE_SUBSONIC, item) ? named.id : "");
    free(item);
}

static void read_collections(const json_t *entries, CollectionList *out)
{
    for (size_t i = 0; i < json_array_size(entries) && out->count < MOST_COLLECTIONS; i++) {
        const json_t *entry = json_array_get(entries, i);
        Collection collection = {.source = SOURCE_SUBSONIC,
                                 .tracks = (size_t)reply_number(entry, "songCount"),
                                 .duration_s = reply_seconds(entry, "duration")};
        char *id = subsonic_id_of(entry);
        copy_id(collection.id, "", id);
        free(id);
        copy_id(collection.cover_id, SUBSONIC_COVER_ITEM, reply_text(entry, "coverArt"));
        track_set_text(collection.name, reply_text(entry, "name"));
        track_set_text(collection.artist, reply_text(entry, "artist"));
        track_set_text(collection.genre, reply_text(entry, "genre"));
        if (*collection.id) LIST_PUSH(out, collection);
    }
}

static bool list_albums(SubsonicClient *client, CollectionList *out, const Cancel *cancel, Error *err)
{
    for (size_t offset = 0, count = ALBUMS_AT_ONCE; count == ALBUMS_AT_ONCE && offset < MOST_COLLECTIONS;
         offset += count) {
        char *parameters = text_format("type=alphabeticalByName&size=%d&offset=%zu", ALBUMS_AT_ONCE, offset);
        json_t *list = subsonic_client_ask(client, (SubsonicCall){"getAlbumList2", parameters, ""},
                                           "albumList2", cancel, err);
        free(parameters);
        if (!list) return false;
        count = json_array_size(json_object_get(list, "album"));
        read_collections(json_object_get(list, "album"), out);
        json_decref(list);
    }
    return true;
}

bool subsonic_list_collections(SubsonicClient *client, CollectionKind kind, CollectionList *out,
                               const Cancel *cancel, Error *err)
{
    if (kind == COLLECTION_ALBUM) return list_albums(client, out, cancel, err);
    json_t *list =
        subsonic_client_ask(client, (SubsonicCall){"getPlaylists", "", ""}, "playlists", cancel, err);
    if (!list) return false;
    read_collections(json_object_get(list, "playlist"), out);
    json_decref(list);
    return true;
}

bool subsonic_collection_tracks(SubsonicClient *client, CollectionKind kind, const char *item, TrackList *out,
                                const Cancel *cancel, Error *err)
{
    bool is_album = kind == COLLECTION_ALBUM;
    json_t *collection =
        subsonic_client_ask(client, (SubsonicCall){is_album ? "getAlbum" : "getPlaylist", "id=", item},
                            is_album ? "album" : "playlist", cancel, err);
    if (!collection) return false;
    const json_t *songs = json_object_get(collection, is_album ? "song" : "entry");
    for (size_t i = 0; i < MIN(json_array_size(songs), MOST_SONGS); i++) {
        Track track;
        if (!subsonic_read_song(json_array_get(songs, i), &track)) continue;
        if (is_album) track_set_text(track.album_artist, reply_text(collection, "artist"));
        LIST_PUSH(out, track);
    }
    json_decref(collection);
    return true;
}
