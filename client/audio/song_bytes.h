/* song_bytes.h: a song's encoded audio in an open file, which may still be growing. One thread appends while
 * others read. It is counted, so whoever holds it keeps it, even after the file is renamed or removed. */
#pragma once

#include "common/audio/input.h"
#include "common/base/cancel.h"
#include "common/base/hash.h"

typedef struct SongBytes SongBytes;

/* An ordinary file, complete. NULL on failure. */
SongBytes *song_bytes_open(const char *path, Error *err);
/* Takes over the descriptor of a file that is to grow from its present end. */
SongBytes *song_bytes_growing(int fd);
SongBytes *song_bytes_hold(SongBytes *bytes); /* both accept NULL */
void song_bytes_drop(SongBytes *bytes);

bool song_bytes_append(SongBytes *bytes, const void *data, size_t size, Error *err);
/* Waits until all of it is on the disk. */
bool song_bytes_flush(SongBytes *bytes);
void song_bytes_set_whole(SongBytes *bytes);
int64_t song_bytes_size(const SongBytes *bytes);
bool song_bytes_is_whole(const SongBytes *bytes);

/* Reads from the start, waiting at the growing end until more comes or `cancel` is raised. Close it with
 * audio_input_close. */
AudioInput song_bytes_input(SongBytes *bytes, const Cancel *cancel);
/* Of all that is there now. */
bool song_bytes_hash(SongBytes *bytes, const Cancel *cancel, char hex[HASH_HEX_SIZE], Error *err);
