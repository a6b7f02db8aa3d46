/* cover_cache.h: the covers in lists. Each is asked for when it is first drawn, and the ones drawn longest
 * ago make way. */
#pragma once

#include "client/screens/screen.h"

CoverCache *cover_cache_new(void);
void cover_cache_free(CoverCache *cache); /* accepts NULL */
/* As when OpenGL has lost its textures. */
void cover_cache_clear(CoverCache *cache);
/* Covers that could not be had are asked for again, once the servers or their songs have changed. */
void cover_cache_hear(CoverCache *cache, const Event *event);
/* Before each frame. */
void cover_cache_update(Screens *screens);

/* The song's cover, or its tile if it has none. `path` is that of the player's own file, or NULL. */
void cover_cache_draw(Screens *screens, Box square, const SongRef *song, const char *path);
