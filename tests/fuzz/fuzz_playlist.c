/* Whatever a playlist holds, its entries are absolute paths that lead nowhere upwards. */
#include <assert.h>
#include <stdint.h>

#include "common/audio/playlist.h"
#include "common/base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Playlist playlist = playlist_parse("/nowhere/music/list.m3u", (const char *)data, size);
    LIST_EACH(path, &playlist.paths) assert(!**path || (**path == '/' && !strstr(*path, "/../")));
    playlist_release(&playlist);
    return 0;
}
