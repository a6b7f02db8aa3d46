#include "server/library/path_names.h"

#include <ctype.h>
#include <dirent.h>

#include "common/audio/album_folder.h"
#include "common/base/text.h"

static int is_first_track(const struct dirent *entry)
{
    return text_starts_with(entry->d_name, "01") || text_starts_with(entry->d_name, "1 ") ||
           text_starts_with(entry->d_name, "1_");
}

/* "12 Kelp" is the twelfth track in a folder that has a first, and otherwise a title like "99 Luftballons".
 */
static bool has_numbered_neighbours(const char *path)
{
    char *folder = text_format("%.*s", (int)(strrchr(path, '/') - path), path);
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_first_track, NULL);
    for (int i = 0; i < count; i++) free(entries[i]);
    free((void *)entries);
    free(folder);
    return count > 0;
}

static Track names_in_path(const char *path, const char *relative_path)
{
    Track named = {0};
    track_set_from_file_name(&named, path);
    if (!named.track_number && isdigit((unsigned char)strrchr(path, '/')[1]) && has_numbered_neighbours(path))
        track_set_from_numbered_file_name(&named, path);

    TextList parts = text_split(relative_path, "/");
    size_t folders = parts.count - (parts.count > 0);
    DiscMark disc = folders > 0 ? album_folder_disc_mark(parts.items[folders - 1]) : (DiscMark){0};
    if (disc.number) {
        named.disc_number = disc.number;
        parts.items[folders - 1][disc.name_size] = '\0';
        folders -= disc.name_size == 0;
    }
    Track album = {0};
    if (folders == 1 && !*named.artist)
        track_set_credit(&album, parts.items[0]); /* "Ada - Tides" */
    else if (folders > 0)
        track_set_text(album.title, parts.items[folders - 1]);
    track_set_text(named.album, album.title);
    if (!*named.artist) track_set_text(named.artist, folders > 1 ? parts.items[folders - 2] : album.artist);
    text_list_release(&parts);
    return named;
}

/* For searching. The end of a path says the most. */
static void keep_path(Track *track, const char *relative_path)
{
    const char *extension = strrchr(relative_path, '.'), *start = relative_path;
    if (!extension) extension = relative_path + strlen(relative_path);
    if (extension - start >= TRACK_TEXT_SIZE) start = extension - (TRACK_TEXT_SIZE - 1);
    while ((*start & 0xC0) == 0x80 && start < extension) start++; /* not inside a character */
    char *kept = text_format("%.*s", (int)(extension - start), start);
    track_set_text(track->path, kept);
    free(kept);
}

void path_names_complete(Track *track, const char *path, const char *relative_path)
{
    keep_path(track, relative_path);
    if (*track->title) return;
    Track named = names_in_path(path, relative_path);
    track_set_text(track->title, named.title);
    if (!*track->artist) track_set_text(track->artist, named.artist);
    if (!*track->album) track_set_text(track->album, named.album);
    if (!track->disc_number) track->disc_number = named.disc_number;
    if (!track->track_number) track->track_number = named.track_number;
}
