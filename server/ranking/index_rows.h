/* index_rows.h: how a track is stored, for index.c, which writes it, and index_search.c.
 *
 * The table `words` has a row of tokens for each track. For Ada's "Night Drive", of the genre Folk:
 *
 *     =nightdrive @ada night drive ada ·folk
 *
 * The first two are the whole title and artist. Extra words come from the album artist, the genre and the
 * path, and count for less. */
#pragma once

#include "server/ranking/index.h"

#define INDEX_TITLE_MARK "="
#define INDEX_ARTIST_MARK "@"
#define INDEX_EXTRA_MARK "·"

#define INDEX_TRACK_COLUMNS \
    "key, id, source, title, artist, album, duration, album_artist, genre, path, disc, track, isrc"
enum { INDEX_TRACK_COLUMN_COUNT = 13 };

Track index_read_track(const Rows *rows);
/* A whole name as one token. One with no words, such as "!!!", goes by its digest. The caller frees it. */
char *index_name_token(const char *name);
