/* The audio itself stays with the page (page/songs.js), so a long song does not grow our own memory, which
 * could never shrink again. */
#include "client/platform/browser/song_handle.h"

#include "client/platform/browser/page.h"
#include "common/base/memory.h"

#define LARGEST_SONG (INT64_C(1) << 30)

PAGE_FUNCTION(int, song_open_chosen, (const char *path))
PAGE_FUNCTION(void, song_close, (int handle))
PAGE_FUNCTION(double, song_size, (int handle))
PAGE_FUNCTION(void, song_append, (int handle, const void *data, size_t size))
PAGE_FUNCTION(int, song_read, (int handle, double offset, void *buffer, size_t capacity))

SongBytes *song_handle_adopt(int handle, bool whole)
{
    if (!handle) return NULL;
    SongBytes *bytes = NEW(SongBytes);
    *bytes = (SongBytes){.state = {.holders = 1, .whole = whole}, .handle = handle};
    return bytes;
}

static bool fits(int64_t size, Error *err)
{
    return size <= LARGEST_SONG ||
           error_set(err, ERROR_TOO_LARGE, "a browser cannot play a song of over 1 GB");
}

SongBytes *song_bytes_open(const char *path, Error *err)
{
    SongBytes *bytes = song_handle_adopt(song_open_chosen(path), true);
    if (!bytes) error_fill(err, ERROR_NOT_FOUND, "this browser no longer has the file; choose it again");
    if (!bytes || fits(song_bytes_size(bytes), err)) return bytes;
    song_bytes_drop(bytes);
    return NULL;
}

void song_bytes_free(SongBytes *bytes)
{
    song_close(bytes->handle);
    free(bytes);
}

bool song_bytes_append(SongBytes *bytes, const void *data, size_t size, Error *err)
{
    if (!fits(song_bytes_size(bytes) + (int64_t)size, err)) return false;
    song_append(bytes->handle, data, size);
    return true;
}

int64_t song_bytes_size(const SongBytes *bytes)
{
    return (int64_t)song_size(bytes->handle);
}

/* Even a whole song can run dry: the page needs a moment to read it from the browser's storage. */
int64_t song_bytes_read(SongBytes *bytes, int64_t offset, uint8_t *buffer, size_t capacity)
{
    return song_read(bytes->handle, (double)offset, buffer, capacity);
}
