#include "common/audio/album_folder.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>

#include "common/base/text.h"

enum { MOST_DISCS = 999 };

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return text_format("%.*s", slash ? (int)(slash - path) : 0, path);
}

DiscMark album_folder_disc_mark(const char *folder)
{
    for (const char *at = folder; *at; at++) {
        size_t word = strncasecmp(at, "cd", 2) == 0 ? 2 : 0;
        if (strncasecmp(at, "disc", 4) == 0 || strncasecmp(at, "disk", 4) == 0) word = 4;
        if (!word || (at > folder && isalnum((unsigned char)at[-1]))) continue;
        long number = strtol(at + word + strspn(at + word, " ._-#"), NULL, 10);
        if (number <= 0 || number > MOST_DISCS) continue;
        while (at > folder && strchr(" ._-,([", at[-1])) at--;
        return (DiscMark){(int)number, (size_t)(at - folder)};
    }
    return (DiscMark){0, strlen(folder)};
}

char *album_folder_of(const char *song_path)
{
    char *folder = folder_of(song_path), *name = basename(folder);
    size_t kept = album_folder_disc_mark(name).name_size;
    *(kept == 0 && name > folder ? name - 1 : name + kept) = '\0';
    return folder;
}

/* Lower is better, and INT_MAX is no cover. */
static int cover_rank(const char *name)
{
    const char *dot = strrchr(name, '.');
    if (!dot || text_choice_index("jpg|jpeg|png|webp", dot + 1) < 0) return INT_MAX;
    char *stem = text_format("%.*s", (int)(dot - name), name);
    int rank = text_choice_index("cover|folder|front|front cover|album|albumart|artwork", stem);
    free(stem);
    return rank < 0 ? INT_MAX : rank;
}

static char *cover_in(const char *folder)
{
    char *cover = NULL;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort), best_rank = INT_MAX;
    for (int i = 0; i < count; i++) {
        int rank = cover_rank(entries[i]->d_name);
        if (rank < best_rank) {
            best_rank = rank;
            free(cover);
            cover = text_format("%s/%s", folder, entries[i]->d_name);
        }
        free(entries[i]);
    }
    free((void *)entries);
    return cover;
}

char *album_folder_find_cover(const char *song_path)
{
    char *folder = folder_of(song_path), *above = folder_of(folder), *cover = cover_in(folder);
    DiscMark disc = album_folder_disc_mark(folder + strlen(above) + (*folder != '\0'));
    if (!cover && disc.number && disc.name_size == 0) cover = cover_in(above);
    free(above);
    free(folder);
    return cover;
}
