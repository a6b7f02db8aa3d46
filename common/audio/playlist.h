/* playlist.h: .m3u and .m3u8 files, as the players of any system save them. Safe on any thread. */
#pragma once

#include "common/base/error.h"
#include "common/base/list.h"

enum { PLAYLIST_LARGEST_BYTES = 16 << 20 };

typedef struct {
    char *name;     /* from a #PLAYLIST line, or else the file's name; valid UTF-8 */
    TextList paths; /* in order, with / between their parts, and without . and .. parts */
} Playlist;

/* By its extension. Takes a name or a path. */
bool playlist_is_named(const char *path);

/* Relative entries are taken from the playlist's folder, so the paths are absolute. They need not exist.
 * Entries that are URLs of streams are left out. The caller releases *out on success. */
bool playlist_read(const char *path, Playlist *out, Error *err);
/* The same for the bytes of the file at that absolute path. The caller releases the result. */
Playlist playlist_parse(const char *path, const char *bytes, size_t size);
void playlist_release(Playlist *playlist);
