/* The artists, genres and folders of a listing, and what all groups have in common. */
#include "server/catalogue/listing.h"

#include "common/audio/file_names.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/text.h"

Group *groups_add(Groups *groups, uint64_t key, uint32_t name)
{
    uint32_t place = key_map_get(&groups->by_key, key);
    if (place != NOWHERE) return &groups->all.items[place];
    key_map_put(&groups->by_key, key, (uint32_t)groups->all.count);
    LIST_PUSH(&groups->all, (Group){.key = key, .name = name, .parent = NOWHERE});
    return &LIST_LAST(&groups->all);
}

const Group *groups_find(const Groups *groups, uint64_t key)
{
    uint32_t place = key_map_get(&groups->by_key, key);
    return place == NOWHERE ? NULL : &groups->all.items[place];
}

uint64_t group_key_of_id(const char *id)
{
    bool is_key = strlen(id) == GROUP_ID_SIZE - 1 && !id[strspn(id, "0123456789abcdef")];
    return is_key ? strtoull(id, NULL, 16) : key_of_text(0, id);
}

void group_add_song(Group *group, const Listing *listing, uint32_t place)
{
    const Song *song = &listing->songs.items[place];
    if (!group->tracks++) group->source = song->source;
    group->duration_s += song->summary.duration_s;
    group->added_s = MAX(group->added_s, song->added_s);
    LIST_PUSH(&group->songs, place);
}

static void add_to_named(Listing *listing, GroupKind kind, uint32_t name, uint32_t song)
{
    if (name == NO_NAME) return;
    Group *group = groups_add(&listing->groups[kind], listing->names.all.items[name].key, name);
    if (!group->songs.count || LIST_LAST(&group->songs) != song) group_add_song(group, listing, song);
}

/* Several names have "; " between them. */
static void add_to_each_named(Listing *listing, GroupKind kind, uint32_t name, uint32_t song)
{
    const char *text = listing->names.all.items[name].text;
    if (!strchr(text, ';')) {
        add_to_named(listing, kind, name, song);
        return;
    }
    TextList parts = text_split(text, ";");
    LIST_EACH(part, &parts) add_to_named(listing, kind, names_add(&listing->names, *part), song);
    text_list_release(&parts);
}

static void count_albums(Listing *listing, GroupKind kind)
{
    const Group **counted_for = NEW_ARRAY(const Group *, listing->groups[GROUP_ALBUM].all.count + 1);
    LIST_EACH(group, &listing->groups[kind].all) {
        LIST_EACH(song, &group->songs) {
            uint32_t album = listing->songs.items[*song].album_group;
            if (album == NOWHERE || counted_for[album] == group) continue;
            counted_for[album] = group;
            group->children++;
        }
    }
    free((void *)counted_for);
}

/* The folder whose path is the first `length` bytes, with those above it. NOWHERE outside the music. */
static uint32_t add_folder(Listing *listing, const char *path, size_t length)
{
    Groups *folders = &listing->groups[GROUP_FOLDER];
    char *own_path = text_format("%.*s", (int)length, path);
    uint64_t key = key_of_text(0, own_path);
    uint32_t place = key_map_get(&folders->by_key, key);
    const char *slash = strrchr(own_path, '/');
    uint32_t parent =
        place == NOWHERE && slash ? add_folder(listing, path, (size_t)(slash - own_path)) : NOWHERE;
    if (parent != NOWHERE) {
        place = (uint32_t)folders->all.count;
        char name[TRACK_TEXT_SIZE];
        track_set_text(name, slash + 1);
        groups_add(folders, key, names_add(&listing->names, name))->parent = parent;
        folders->all.items[parent].children++;
    }
    free(own_path);
    return place;
}

static bool is_inside_another(const TextList *roots, const char *root)
{
    LIST_EACH(other, roots)
        if (text_starts_with(root, *other) && root[strlen(*other)] == '/') return true;
    return false;
}

static void group_folders(Listing *listing, const TextList *roots)
{
    Groups *folders = &listing->groups[GROUP_FOLDER];
    LIST_EACH(root, roots) {
        char name[TRACK_TEXT_SIZE];
        track_set_text(name, basename(*root));
        if (!is_inside_another(roots, *root) && (!audio_name_is_song(*root) || files_is_folder(*root)))
            groups_add(folders, key_of_text(0, *root), names_add(&listing->names, name))->path =
                names_keep(&listing->names, *root);
    }
    LIST_EACH(place, &listing->by_path) {
        Song *song = &listing->songs.items[*place];
        song->folder = add_folder(listing, song->path, (size_t)(strrchr(song->path, '/') - song->path));
        for (uint32_t at = song->folder; at != NOWHERE; at = folders->all.items[at].parent)
            group_add_song(&folders->all.items[at], listing, *place);
    }
}

void listing_group_songs(Listing *listing, const TextList *roots)
{
    listing_group_albums(listing);
    for (uint32_t place = 0; place < listing->songs.count; place++) {
        const Song *song = &listing->songs.items[place];
        uint32_t album_artist = song->album_group == NOWHERE
                                    ? song->album_artist
                                    : listing->groups[GROUP_ALBUM].all.items[song->album_group].artist;
        add_to_each_named(listing, GROUP_ARTIST, song->artist, place);
        add_to_each_named(listing, GROUP_ARTIST, album_artist, place);
        add_to_each_named(listing, GROUP_GENRE, song->genre, place);
    }
    count_albums(listing, GROUP_ARTIST);
    count_albums(listing, GROUP_GENRE);
    group_folders(listing, roots);
}

void listing_add_collection(Listing *listing, GroupKind kind, const Collection *collection)
{
    Names *names = &listing->names;
    Group *group = groups_add(&listing->groups[kind], group_key_of_id(collection->id),
                              names_add(names, collection->name));
    group->remote_id = names_keep(names, collection->id);
    group->cover_id = names_keep(names, collection->cover_id);
    group->artist = names_add(names, collection->artist);
    group->genre = names_add(names, collection->genre);
    group->source = collection->source;
    group->tracks = collection->tracks;
    group->duration_s = collection->duration_s;
}

typedef struct {
    uint64_t order;
    Group *album;
} RankedAlbum;

static int by_order(const void *a, const void *b)
{
    const RankedAlbum *first = a, *second = b;
    if (first->order != second->order) return first->order < second->order ? -1 : 1;
    return (first->album->key > second->album->key) - (first->album->key < second->album->key);
}

static void sort_albums(Listing *listing, bool artist_first, RankedAlbum *ranked)
{
    const Name *names = listing->names.all.items;
    size_t count = 0;
    LIST_EACH(album, &listing->groups[GROUP_ALBUM].all) {
        uint64_t artist = names[album->artist].rank, name = names[album->name].rank;
        ranked[count++] = (RankedAlbum){artist_first ? artist << 32 | name : name << 32 | artist, album};
    }
    qsort(ranked, count, sizeof *ranked, by_order);
}

void listing_rank_groups(Listing *listing)
{
    names_rank(&listing->names);
    uint32_t count = (uint32_t)listing->groups[GROUP_ALBUM].all.count, rank = 0;
    RankedAlbum *ranked = NEW_ARRAY(RankedAlbum, count + 1);
    sort_albums(listing, true, ranked);
    for (uint32_t i = 0; i < count; i++) ranked[i].album->artist_rank = i;
    sort_albums(listing, false, ranked);
    for (uint32_t i = 0; i < count; i++)
        LIST_EACH(song, &ranked[i].album->songs) listing->songs.items[*song].album_rank = rank++;
    free(ranked);
    listing_update_sort_values(listing, NULL);
}
