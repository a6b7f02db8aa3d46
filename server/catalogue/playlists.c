/* The playlists in the music folders. An entry can only lead to a song of the library, whatever it names. */
#include "server/catalogue/listing.h"

#include "common/audio/playlist.h"
#include "common/base/log.h"
#include "common/base/text.h"

enum { LONGEST_ENDING = 4 };
#define AMBIGUOUS (NOWHERE - 1)

typedef struct {
    const Listing *listing;
    KeyMap by_path, by_ending; /* the second is made when it is first needed */
} SongFinder;

/* The keys of a path's last part, its last two, and so on. They are blind to case and accents, as Windows is
 * to the first, and since macOS writes accents in its own way. Returns how many. */
static int ending_keys(const char *path, uint64_t keys[static LONGEST_ENDING])
{
    char *folded = text_fold(path);
    int count = 0;
    for (char *slash; count < LONGEST_ENDING && (slash = strrchr(folded, '/')); count++) {
        keys[count] = key_of_text(count ? keys[count - 1] : 0, slash);
        *slash = '\0';
    }
    free(folded);
    return count;
}

static void file_endings(SongFinder *finder)
{
    LIST_EACH(place, &finder->listing->by_path) {
        uint64_t keys[LONGEST_ENDING];
        for (int i = ending_keys(finder->listing->songs.items[*place].path, keys); i-- > 0;)
            key_map_put(&finder->by_ending, keys[i],
                        key_map_get(&finder->by_ending, keys[i]) == NOWHERE ? *place : AMBIGUOUS);
    }
}

/* A playlist from another computer has the music in another place, so the end of a path is enough if only
 * one song has it. A bare "01 Intro.mp3" is too common a name for that. */
static uint32_t find_song(SongFinder *finder, const char *path)
{
    uint32_t place = key_map_get(&finder->by_path, key_of_text(0, path));
    if (place != NOWHERE) return place;
    if (!finder->by_ending.count) file_endings(finder);
    uint64_t keys[LONGEST_ENDING];
    int shortest = strstr(strrchr(path, '/') ? strrchr(path, '/') : path, " - ") ? 0 : 1;
    for (int i = ending_keys(path, keys); place == NOWHERE && i-- > shortest;)
        place = key_map_get(&finder->by_ending, keys[i]);
    return place == AMBIGUOUS ? NOWHERE : place;
}

static void add_playlist(Listing *listing, SongFinder *finder, const char *path)
{
    Playlist playlist;
    Error err;
    if (!playlist_read(path, &playlist, &err)) {
        log_fields(LOG_LEVEL_WARN, "library: skipped", "path", path, "reason", err.msg, NULL);
        return;
    }
    char name[TRACK_TEXT_SIZE];
    track_set_text(name, playlist.name);
    Group *group =
        groups_add(&listing->groups[GROUP_PLAYLIST], key_of_text(0, path), names_add(&listing->names, name));
    bool is_new = !group->tracks && !group->missing;
    for (size_t i = 0; is_new && i < playlist.paths.count; i++) {
        uint32_t place = find_song(finder, playlist.paths.items[i]);
        if (place == NOWHERE)
            group->missing++;
        else
            group_add_song(group, listing, place);
    }
    playlist_release(&playlist);
}

void listing_add_playlists(Listing *listing, const TextList *paths)
{
    if (!paths->count) return;
    SongFinder finder = {.listing = listing};
    LIST_EACH(place, &listing->by_path)
        key_map_put(&finder.by_path, key_of_text(0, listing->songs.items[*place].path), *place);
    LIST_EACH(path, paths) add_playlist(listing, &finder, *path);
    key_map_release(&finder.by_path);
    key_map_release(&finder.by_ending);
}
