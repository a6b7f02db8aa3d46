/* The operator's own Subsonic server, such as Navidrome. */
#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "server/ranking/match.h"
#include "server/ranking/words.h"
#include "server/sources/parsers.h"
#include "server/sources/subsonic_collections.h"
#include "server/upstream/reply.h"

enum {
    MOST_SINGLE_WORDS = 4,
    SONGS_TO_SIFT = 200,
    MOST_ARTIST_HITS = 3,
    MOST_ALBUM_HITS = 3,
    MOST_ALBUMS_LISTED = 20
};
static const double least_coverage = 0.69; /* an album's name alone gives 0.7 */

/* The catalogue's size is from the server's last scan, and tags may have been edited since. */
static const double least_share_of_size = 0.9;

/* A stored song must still start promptly when its server does not answer. */
static const double stamp_give_up_s = 2;
static const int64_t silence_remembered_us = 10 * US_PER_SECOND;

typedef struct {
    SubsonicClient *client, *stamp_client;
    int64_t max_audio_bytes;
    _Atomic int64_t silent_until_us;
} Subsonic;

static const char *subsonic_missing_setting(const SourcesSettings *settings)
{
    return *settings->subsonic_url ? NULL : "subsonic.url";
}

static void *subsonic_open(const SourcesOpts *opts, Error *err)
{
    SubsonicClient *client = subsonic_client_new(opts->settings, 0, err);
    if (!client) return NULL;
    Subsonic *subsonic = NEW(Subsonic);
    *subsonic = (Subsonic){client, subsonic_client_new(opts->settings, stamp_give_up_s, NULL),
                           opts->max_audio_bytes, 0};
    return subsonic;
}

static void subsonic_close(void *self)
{
    Subsonic *subsonic = self;
    subsonic_client_free(subsonic->client);
    subsonic_client_free(subsonic->stamp_client);
    free(subsonic);
}

char *subsonic_id_of(const json_t *entry)
{
    const json_t *id = json_object_get(entry, "id");
    return json_is_number(id) ? text_format("%.0f", json_number_value(id))
                              : text_duplicate(reply_text(entry, "id"));
}

bool subsonic_read_song(const json_t *entry, Track *out)
{
    char *id = subsonic_id_of(entry);
    bool has_id = track_init(out, SOURCE_SUBSONIC, id);
    free(id);
    if (!has_id || reply_flag(entry, "isDir") || reply_flag(entry, "isVideo")) return false;
    track_set_text(out->title, reply_text(entry, "title"));
    track_set_text(out->artist, reply_text(entry, "artist"));
    track_set_text(out->album, reply_text(entry, "album"));
    track_set_text(out->genre, reply_text(entry, "genre"));
    tags_tidy_isrc(reply_text(entry, "isrc"), out->isrc);
    out->disc_number = (int)MIN(reply_number(entry, "discNumber"), INT16_MAX);
    out->track_number = (int)MIN(reply_number(entry, "track"), INT16_MAX);
    out->duration_s = reply_seconds(entry, "duration");
    return true;
}

typedef struct {
    SubsonicClient *client;
    TextList words; /* of the query */
    TrackList *found;
    int albums_listed;
    const Cancel *cancel;
} SubsonicSearch;

static json_t *search_text(const SubsonicSearch *search, const char *text, int count, int offset, Error *err)
{
    char *parameters = text_format(
        "artistCount=%d&albumCount=%d&songCount=%d&songOffset=%d&query=", offset ? 0 : MOST_ARTIST_HITS,
        offset ? 0 : MOST_ALBUM_HITS, count, offset);
    json_t *result = subsonic_client_ask(search->client, (SubsonicCall){"search3", parameters, text},
                                         "searchResult3", search->cancel, err);
    free(parameters);
    return result;
}

/* Keeps the songs that have the query's words. */
static void sift_songs(const SubsonicSearch *search, const json_t *songs)
{
    for (size_t i = 0; i < json_array_size(songs) && search->found->count < SONGS_TO_SIFT; i++) {
        Track track;
        if (subsonic_read_song(json_array_get(songs, i), &track) &&
            match_coverage(&search->words, &track) >= least_coverage)
            LIST_PUSH(search->found, track);
    }
}

/* NULL when it cannot be listed, which hides no other hit. */
static json_t *ask_about(const SubsonicSearch *search, const char *method, const char *member,
                         const json_t *entry)
{
    char *id = subsonic_id_of(entry);
    json_t *reply =
        subsonic_client_ask(search->client, (SubsonicCall){method, "id=", id}, member, search->cancel, NULL);
    free(id);
    return reply;
}

static void sift_album(SubsonicSearch *search, const json_t *entry)
{
    if (search->albums_listed == MOST_ALBUMS_LISTED || search->found->count >= SONGS_TO_SIFT) return;
    json_t *album = ask_about(search, "getAlbum", "album", entry);
    search->albums_listed = album ? search->albums_listed + 1 : MOST_ALBUMS_LISTED;
    sift_songs(search, json_object_get(album, "song"));
    json_decref(album);
}

/* Whether the server has matched songs by that field too, as Navidrome does. */
static bool has_song_of(const json_t *songs, const char *field, const json_t *hit)
{
    for (size_t i = 0; i < json_array_size(songs); i++) {
        const json_t *song = json_array_get(songs, i);
        const char *name = reply_text(hit, "name");
        if (text_equal(reply_text(song, field), name) && !strcasestr(reply_text(song, "title"), name))
            return true;
    }
    return false;
}

/* Some servers match songs by their titles alone, and answer with an artist or an album for the rest. */
static void follow_other_hits(SubsonicSearch *search, const json_t *result)
{
    const json_t *songs = json_object_get(result, "song"), *artists = json_object_get(result, "artist"),
                 *albums = json_object_get(result, "album");
    for (size_t i = 0; i < MIN(json_array_size(artists), MOST_ARTIST_HITS); i++) {
        if (has_song_of(songs, "artist", json_array_get(artists, i))) continue;
        json_t *artist = ask_about(search, "getArtist", "artist", json_array_get(artists, i));
        const json_t *own_albums = json_object_get(artist, "album");
        for (size_t j = 0; j < json_array_size(own_albums); j++)
            sift_album(search, json_array_get(own_albums, j));
        json_decref(artist);
    }
    for (size_t i = 0; i < MIN(json_array_size(albums), MOST_ALBUM_HITS); i++)
        if (!has_song_of(songs, "album", json_array_get(albums, i)))
            sift_album(search, json_array_get(albums, i));
}

static int longer_first(const void *a, const void *b)
{
    return (int)strlen(*(char *const *)b) - (int)strlen(*(char *const *)a);
}

/* Some servers look for the query only as one piece of a name, so that an artist with a title, or another
 * word order, finds nothing. Then the longest words are asked for alone. */
static bool search_by_single_words(SubsonicSearch *search, const char *query, Error *err)
{
    TextList typed = text_split(query, " ");
    if (typed.count > 1) qsort((void *)typed.items, typed.count, sizeof(char *), longer_first);
    bool ok = true;
    for (size_t i = 0;
         ok && search->found->count == 0 && typed.count > 1 && i < MIN(typed.count, MOST_SINGLE_WORDS); i++) {
        json_t *result = search_text(search, typed.items[i], SONGS_TO_SIFT, 0, err);
        ok = result != NULL;
        sift_songs(search, json_object_get(result, "song"));
        if (search->found->count == 0) follow_other_hits(search, result);
        json_decref(result);
    }
    text_list_release(&typed);
    return ok;
}

static bool subsonic_search(void *self, const char *query, int page, SourcePage *out, const Cancel *cancel,
                            Error *err)
{
    SubsonicSearch search = {((Subsonic *)self)->client, words_of(query), &out->tracks, .cancel = cancel};
    json_t *result = search_text(&search, query, SOURCE_PAGE_TRACKS, page * SOURCE_PAGE_TRACKS, err);
    reply_read_page(json_object_get(result, "song"), subsonic_read_song, out);
    if (page == 0) follow_other_hits(&search, result);
    bool ok = result && (out->tracks.count > 0 || page > 0 || search_by_single_words(&search, query, err));
    json_decref(result);
    text_list_release(&search.words);
    return ok;
}

static json_t *ask_song(SubsonicClient *client, const char *item, const Cancel *cancel, Error *err)
{
    json_t *song = subsonic_client_ask(client, (SubsonicCall){"getSong", "id=", item}, "song", cancel, err);
    if (!json_is_null(song)) return song;
    error_fill(err, ERROR_NOT_FOUND, "it has no such song");
    return NULL;
}

static bool subsonic_describe(void *self, const char *item, Track *out, const Cancel *cancel, Error *err)
{
    json_t *song = ask_song(((Subsonic *)self)->client, item, cancel, err);
    bool ok =
        song && (subsonic_read_song(song, out) || error_set(err, ERROR_NOT_FOUND, "that item is not a song"));
    json_decref(song);
    return ok;
}

/* Of `download`, since a server may count a `stream` as a play. */
static bool ask_file_headers(SubsonicClient *client, const char *item, FileHeaders *out, const Cancel *cancel,
                             Error *err)
{
    return subsonic_client_head(client, (SubsonicCall){"download", "format=raw&id=", item}, out, cancel, err);
}

/* The catalogue alone would miss a file that was replaced by one of the same size and length. */
static bool subsonic_stamp(void *self, const char *item, char stamp[static SOURCE_STAMP_SIZE],
                           const Cancel *cancel)
{
    Subsonic *subsonic = self;
    if (clock_now_us() < subsonic->silent_until_us) return false;
    Error err = {0};
    FileHeaders file;
    json_t *song = ask_song(subsonic->stamp_client, item, cancel, &err);
    bool ok = song && ask_file_headers(subsonic->stamp_client, item, &file, cancel, &err);
    if (ok) {
        char *facts = text_format("%.0f %.0f|%s|%s|%s|%s|%s|%s", reply_number(song, "size"),
                                  reply_seconds(song, "duration"), reply_text(song, "title"),
                                  reply_text(song, "artist"), reply_text(song, "album"),
                                  reply_text(song, "created"), reply_text(song, "path"), file.version);
        hash_bytes(facts, strlen(facts), stamp);
        free(facts);
    } else if (err.code == ERROR_TIMEOUT || err.code == ERROR_STALLED) {
        subsonic->silent_until_us = clock_now_us() + silence_remembered_us;
    }
    json_decref(song);
    return ok;
}

static bool subsonic_fetch(void *self, const char *item, const Sink *to, const Cancel *cancel, Error *err)
{
    Subsonic *subsonic = self;
    json_t *song = ask_song(subsonic->client, item, cancel, err);
    if (!song) return false;
    FileHeaders file;
    ask_file_headers(subsonic->client, item, &file, cancel, NULL);
    double size_bytes = file.size_bytes > 0 ? (double)file.size_bytes : reply_number(song, "size");
    json_decref(song);
    UpstreamDownload download = {.to = to,
                                 .least_bytes = (int64_t)(least_share_of_size * size_bytes),
                                 .most_bytes = subsonic->max_audio_bytes,
                                 .cancel = cancel};
    return subsonic_client_download(subsonic->client, (SubsonicCall){"stream", "format=raw&id=", item},
                                    download, err);
}

static bool subsonic_cover(void *self, const char *item, const Sink *to, const Cancel *cancel, Error *err)
{
    SubsonicClient *client = ((Subsonic *)self)->client;
    bool is_picture = text_starts_with(item, SUBSONIC_COVER_ITEM);
    json_t *song = is_picture ? NULL : ask_song(client, item, cancel, err);
    if (!song && !is_picture) return false;
    const char *art = is_picture ? item + strlen(SUBSONIC_COVER_ITEM) : reply_text(song, "coverArt");
    bool ok = *art ? subsonic_client_download(client, (SubsonicCall){"getCoverArt", "size=600&id=", art},
                                              (UpstreamDownload){.to = to, .cancel = cancel}, err)
                   : error_set(err, ERROR_NOT_FOUND, "the song has no cover");
    json_decref(song);
    return ok;
}

static bool list_collections(void *self, CollectionKind kind, CollectionList *out, const Cancel *cancel,
                             Error *err)
{
    return subsonic_list_collections(((Subsonic *)self)->client, kind, out, cancel, err);
}

static bool collection_tracks(void *self, CollectionKind kind, const char *item, TrackList *out,
                              const Cancel *cancel, Error *err)
{
    return subsonic_collection_tracks(((Subsonic *)self)->client, kind, item, out, cancel, err);
}

static bool subsonic_check(void *self, char report[static SOURCE_REPORT_SIZE], const Cancel *cancel,
                           Error *err)
{
    json_t *version = subsonic_client_ask(((Subsonic *)self)->client, (SubsonicCall){"ping", "", ""},
                                          "version", cancel, err);
    if (!version) return false;
    snprintf(report, SOURCE_REPORT_SIZE, "the login works (protocol %.16s)",
             json_is_string(version) ? json_string_value(version) : "unknown");
    json_decref(version);
    return true;
}

const SongSource source_subsonic = {.missing_setting = subsonic_missing_setting,
                                    .open = subsonic_open,
                                    .search = subsonic_search,
                                    .describe = subsonic_describe,
                                    .fetch = subsonic_fetch,
                                    .cover = subsonic_cover,
                                    .list_collections = list_collections,
                                    .collection_tracks = collection_tracks,
                                    .stamp = subsonic_stamp,
                                    .check = subsonic_check,
                                    .close = subsonic_close};
