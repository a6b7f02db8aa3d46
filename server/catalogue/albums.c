/* Which songs make an album. It is their album's name and its album artist. Where the tags give no album
 * artist, the songs of that name in one folder decide it together. */
#include "server/catalogue/listing.h"

#include "common/audio/album_folder.h"
#include "common/base/maths.h"
#include "common/base/text.h"

/* "Ada" of "Ada; Bo" and "Ada feat. Bo". */
static uint32_t lead_artist(Names *names, uint32_t credit)
{
    static const char *const joints[] = {"; ", " feat. ", " feat ", " ft. ", " (feat", " featuring "};
    const char *text = names->all.items[credit].text;
    size_t length = strlen(text);
    for (size_t i = 0; i < COUNT_OF(joints); i++) {
        const char *joint = strcasestr(text, joints[i]);
        if (joint) length = MIN(length, (size_t)(joint - text));
    }
    if (!text[length]) return credit;
    char *lead = text_format("%.*s", (int)length, text);
    uint32_t name = names_add(names, lead);
    free(lead);
    return name;
}

static void add_to_album(Listing *listing, uint32_t place, uint32_t artist, uint64_t folder_key)
{
    Song *song = &listing->songs.items[place];
    const Name *names = listing->names.all.items;
    Groups *albums = &listing->groups[GROUP_ALBUM];
    /* What only its folder showed to be a compilation ends with that folder. */
    bool is_guess = folder_key && text_equal(names[artist].text, VARIOUS_ARTISTS);
    uint64_t key =
        key_of_pair(key_of_pair(names[song->album].key, names[artist].key), is_guess ? folder_key : 0);
    Group *album = groups_add(albums, key, song->album);
    if (!album->songs.count) album->artist = artist;
    song->album_group = (uint32_t)(album - albums->all.items);
    group_add_song(album, listing, place);
}

/* The one artist that songs of one album name and folder belong under. NOWHERE if they are several albums,
 * as two "Greatest Hits" are, which shows in their having the same track numbers or none. */
static uint32_t common_artist(Listing *listing, const Places *songs, bool has_folder_to_itself)
{
    KeyMap counts = {0}, numbers = {0};
    uint32_t commonest = NO_NAME, most = 0, tagged = NO_NAME;
    bool shares_number = false, has_numbers = false;
    LIST_EACH(place, songs) {
        const Song *song = &listing->songs.items[*place];
        uint32_t lead = lead_artist(&listing->names, song->artist);
        uint64_t lead_key = listing->names.all.items[lead].key;
        uint32_t count = key_map_get(&counts, lead_key);
        count = count == NOWHERE ? 1 : count + 1;
        key_map_put(&counts, lead_key, count);
        if (count > most) commonest = lead;
        most = MAX(most, count);
        if (song->album_artist) tagged = song->album_artist;
        if (!song->track_number) continue;
        uint64_t number = key_of_pair((uint64_t)song->disc_number, (uint64_t)song->track_number);
        uint32_t other = key_map_get(&numbers, number);
        shares_number |= other != NOWHERE && listing->names.all.items[other].key != lead_key;
        has_numbers = true;
        key_map_put(&numbers, number, lead);
    }
    key_map_release(&counts);
    key_map_release(&numbers);
    if (most < songs->count && (shares_number || (!has_numbers && !has_folder_to_itself))) return NOWHERE;
    if (tagged) return tagged;
    return 2 * (size_t)most > songs->count ? commonest : names_add(&listing->names, VARIOUS_ARTISTS);
}

static uint64_t album_folder_key(const Song *song)
{
    char *folder = album_folder_of(song->path);
    uint64_t key = key_of_text(0, folder);
    free(folder);
    return key;
}

static int in_track_order(const void *a, const void *b, void *context)
{
    const Song *songs = context, *first = &songs[*(const uint32_t *)a],
               *second = &songs[*(const uint32_t *)b];
    int order = MAX(first->disc_number, 1) - MAX(second->disc_number, 1);
    if (!order) order = (int)!first->track_number - (int)!second->track_number;
    if (!order) order = first->track_number - second->track_number;
    if (!order) order = (first->path_rank > second->path_rank) - (first->path_rank < second->path_rank);
    return order ? order : (first > second) - (first < second);
}

/* Gathers the library's songs by folder and album name, and notes the folders that several names share. */
static void gather_namesakes(Listing *listing, Groups *namesakes, KeyMap *is_shared)
{
    LIST_EACH(place, &listing->by_path) {
        const Song *song = &listing->songs.items[*place];
        uint64_t folder = album_folder_key(song);
        Group *group = groups_add(namesakes, key_of_pair(folder, listing->names.all.items[song->album].key),
                                  song->album);
        if (!group->songs.count) key_map_put(is_shared, folder, key_map_get(is_shared, folder) != NOWHERE);
        LIST_PUSH(&group->songs, *place);
    }
}

/* A remote song that was once played is not an album. */
void listing_group_albums(Listing *listing)
{
    Groups namesakes = {0};
    KeyMap is_shared = {0};
    gather_namesakes(listing, &namesakes, &is_shared);
    Song *songs = listing->songs.items;
    LIST_EACH(group, &namesakes.all) {
        uint64_t folder = album_folder_key(&songs[group->songs.items[0]]);
        uint32_t common = common_artist(listing, &group->songs, !key_map_get(&is_shared, folder));
        LIST_EACH(place, &group->songs)
            if (songs[*place].album_artist) folder = 0;
        LIST_EACH(place, &group->songs) {
            uint32_t artist = songs[*place].album_artist ? songs[*place].album_artist : common;
            if (artist == NOWHERE) artist = lead_artist(&listing->names, songs[*place].artist);
            if (group->name) add_to_album(listing, *place, artist, folder);
        }
        LIST_RELEASE(&group->songs);
    }
    LIST_RELEASE(&namesakes.all);
    key_map_release(&namesakes.by_key);
    key_map_release(&is_shared);

    LIST_EACH(song, &listing->songs)
        if (song->source == SOURCE_UPLOAD && song->album)
            add_to_album(listing, (uint32_t)(song - songs),
                         song->album_artist ? song->album_artist : lead_artist(&listing->names, song->artist),
                         0);
    LIST_EACH(album, &listing->groups[GROUP_ALBUM].all)
        qsort_r(album->songs.items, album->songs.count, sizeof(uint32_t), in_track_order, songs);
}
