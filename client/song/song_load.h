/* song_load.h: gets one song's bytes and timeline, from the player's own file, a kept copy or the server. It
 * posts nothing, so it can work beside the loaded song. For the frame thread. */
#pragma once

#include "client/song/loader.h"

typedef struct SongLoad SongLoad;

/* Borrows the parts. `path` is NULL unless the song is a file of the player's own. */
SongLoad *song_load_new(const LoaderOpts *parts, const SongRef *song, const char *path);
void song_load_free(SongLoad *load); /* accepts NULL */
void song_load_update(SongLoad *load, int64_t now_us);
/* After a failure. A song that is already playing goes on with the same bytes. */
void song_load_retry(SongLoad *load);

const LoadingView *song_load_view(const SongLoad *load);
/* How often it has begun from nothing. */
int song_load_attempts(const SongLoad *load);
/* These two are NULL until they are there. The bytes may change during play, for others of the same sound. */
const Timeline *song_load_timeline(const SongLoad *load);
SongBytes *song_load_bytes(const SongLoad *load);

/* Once it is safe to play, makes it the loaded song and returns true, once. */
bool song_load_deliver(SongLoad *load);
