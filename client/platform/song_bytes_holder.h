/* song_bytes_holder.h: between song_bytes.c and each platform's place for the bytes themselves. */
#pragma once

#include "client/platform/song_bytes.h"

/* The first member of each platform's SongBytes. */
typedef struct {
    atomic_int holders;
    atomic_bool whole;
} SongBytesState;

enum { SONG_READ_NOT_YET = -2 };

/* Returns how many it read, 0 at the present end, -1 on failure, or SONG_READ_NOT_YET for bytes that are
 * there but take a moment to reach. */
int64_t song_bytes_read(SongBytes *bytes, int64_t offset, uint8_t *buffer, size_t capacity);
/* Once the last holder has dropped them. */
void song_bytes_free(SongBytes *bytes);
