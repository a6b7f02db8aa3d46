/* query.h: a search as Spotify's clients write it: `remaster track:Doxy artist:"Miles Davis"`. */
#pragma once

#include "server/search/search.h"

typedef enum {
    FIELD_ANY,
    FIELD_TRACK,
    FIELD_ARTIST,
    FIELD_ALBUM,
    FIELD_GENRE,
    FIELD_ISRC,
    FIELD_COUNT
} QueryField;

/* What was asked of each field, or "". */
typedef struct {
    char fields[FIELD_COUNT][SEARCH_MAX_QUERY_BYTES + 1];
} SpotifyQuery;

/* A value ends at its closing quote, or else at the next field. ERROR_INVALID for a query without words, and
 * for a filter that only Spotify can apply. */
bool spotify_query_read(const char *text, SpotifyQuery *out, Error *err);
/* The words to put to sources that know no fields. The caller frees them. */
char *spotify_query_words(const SpotifyQuery *query);
/* Whether the track has what is asked of each named field. */
bool spotify_query_admits(const SpotifyQuery *query, const Track *track);
/* Whether each word of `wanted` begins a word of `text`, whatever their case and accents. */
bool spotify_text_has(const char *text, const char *wanted);
