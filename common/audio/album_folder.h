/* album_folder.h: what the folder around a song says about its album. Safe on any thread. */
#pragma once

#include <stddef.h>

typedef struct {
    int number;       /* 0 when the name has none */
    size_t name_size; /* of what comes before it, which is then the album's name */
} DiscMark;

/* "CD2", "Disc 2 - Live" or "Tides (Disc 2)". */
DiscMark album_folder_disc_mark(const char *folder);

/* The song's folder without any disc mark, so that it is the same for all discs. The caller frees it. */
char *album_folder_of(const char *song_path);

/* The album's picture beside the song or beside its disc's folder, such as "Cover.PNG", or NULL. The caller
 * frees it. */
char *album_folder_find_cover(const char *song_path);
