/* song_handle.h: in a browser, a SongBytes is the number of a song that page/songs.js holds. */
#pragma once

#include "client/platform/song_bytes_holder.h"

struct SongBytes {
    SongBytesState state;
    int handle;
};

/* Takes over the handle. 0 gives NULL. */
SongBytes *song_handle_adopt(int handle, bool whole);
