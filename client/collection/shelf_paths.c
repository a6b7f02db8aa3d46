#include "client/collection/shelf_paths.h"

#include <stdio.h>

#include "client/net/api.h"
#include "client/store/memberships.h"
#include "client/store/server_songs.h"
#include "common/base/text.h"

static const struct {
    const char *groups; /* the list of groups that it shows, or NULL */
    const char *group_filter, *song_filter;
    ShelfKind opens;
    bool has_songs;
    bool is_on_one_server; /* the one that listed it. No name from the player's own music goes to another. */
} KINDS[SHELF_KIND_COUNT] = {
    [SHELF_SONGS] = {.has_songs = true},
    [SHELF_ALBUMS] = {"albums", .opens = SHELF_ALBUM},
    [SHELF_ARTISTS] = {"artists", .opens = SHELF_ARTIST},
    [SHELF_GENRES] = {"genres", .opens = SHELF_GENRE},
    [SHELF_FOLDERS] = {"folders", .opens = SHELF_FOLDER},
    [SHELF_PLAYLISTS] = {"playlists", .opens = SHELF_PLAYLIST},
    [SHELF_ALBUM] = {.song_filter = "album_id", .has_songs = true, .is_on_one_server = true},
    [SHELF_ARTIST] = {"albums", "artist", "artist", SHELF_ALBUM, true, true},
    [SHELF_GENRE] = {.song_filter = "genre", .has_songs = true, .is_on_one_server = true},
    [SHELF_FOLDER] = {"folders", "parent", "folder", SHELF_FOLDER, true, true},
    [SHELF_PLAYLIST] = {.song_filter = "playlist", .has_songs = true, .is_on_one_server = true},
    [SHELF_ALIKE] = {.song_filter = "like", .has_songs = true},
};

/* Another's server is asked only about songs that it is known to have. */
static bool may_name(const CollectionParts *parts, const ServerLink *link, const SongRef *song)
{
    if (!song->identified || server_link_is_own(link)) return song->identified;
    char *id = server_songs_find(parts->store, membership_server(server_link_address(link)), song->recording);
    bool is_there = id != NULL;
    free(id);
    return is_there;
}

/* Only the game knows what was played when, so it names those recordings. */
static void name_played(const CollectionParts *parts, const ServerLink *link,
                        char played[static SHELF_PLAYED_SIZE])
{
    size_t length = 0;
    LIST_EACH(song, &hub_view(parts->hub)->lists.history)
        if (length + SHELF_PLAYED_DIGITS + 1 < SHELF_PLAYED_SIZE && may_name(parts, link, song))
            length += (size_t)snprintf(played + length, SHELF_PLAYED_SIZE - length, "%s%.*s",
                                       length ? "," : "", SHELF_PLAYED_DIGITS, song->recording);
}

static void add_order(const CollectionParts *parts, const ShelfWish *wish, char **path)
{
    static const char *const sorts[ORDER_COUNT] = {
        [ORDER_TITLE] = "title", [ORDER_TEMPO] = "tempo", [ORDER_STARS] = "stars"};
    ShelfOrder order = wish->query.order;
    if (wish->shuffle_seed) {
        char seed[16];
        snprintf(seed, sizeof seed, "%u", wish->shuffle_seed);
        api_add_query(path, "sort", "random");
        api_add_query(path, "seed", seed);
        return;
    }
    if (sorts[order]) api_add_query(path, "sort", sorts[order]);
    if (order != ORDER_STARS) return;
    api_add_query(path, "mode", level_mode_names[parts->settings->mode]);
    api_add_query(path, "difficulty", difficulty_names[parts->settings->difficulty]);
}

static ShelfList list_of(ServerLink *link, const char *noun, const char *filter, const char *key)
{
    ShelfList list = {link, noun, .path = text_format("/v1/%s", noun)};
    if (filter) api_add_query(&list.path, filter, key);
    return list;
}

int shelf_paths(const CollectionParts *parts, const ShelfWish *wish, ShelfList out[static SHELF_LISTS_MAX])
{
    const ShelfQuery *query = &wish->query;
    ServerLink *links[SERVERS_MAX];
    int link_count = server_link_list(parts->link, links), count = 0;
    if (link_count > 0 && KINDS[query->kind].is_on_one_server) {
        links[0] = server_link_for(parts->link, query->is_own);
        link_count = 1;
    }
    for (int i = 0; i < link_count; i++) {
        if (KINDS[query->kind].groups && !wish->songs_only) {
            ShelfList *groups = &out[count++];
            *groups =
                list_of(links[i], KINDS[query->kind].groups, KINDS[query->kind].group_filter, query->key);
            groups->opens = KINDS[query->kind].opens;
            if (query->kind == SHELF_ALBUMS && query->order == ORDER_TITLE)
                api_add_query(&groups->path, "sort", "name");
        }
        if (!KINDS[query->kind].has_songs) continue;
        ShelfList *songs = &out[count++];
        *songs = list_of(links[i], "tracks", KINDS[query->kind].song_filter, query->key);
        if (query->kind == SHELF_FOLDER && !wish->songs_only) api_add_query(&songs->path, "deep", "false");
        add_order(parts, wish, &songs->path);
        if (query->order != ORDER_LAST_PLAYED || wish->shuffle_seed) continue;
        ShelfList *played = &out[count];
        *played = *songs;
        name_played(parts, links[i], songs->skipped);
        if (!songs->skipped[0]) continue;
        played->path = text_duplicate(songs->path);
        played->is_of_skipped = true;
        api_add_query(&played->path, "recordings", songs->skipped);
        count++;
    }
    return count;
}
