/* index.h: tracks in SQLite, found by their words. It serves the library and the store's tracks. */
#pragma once

#include "common/base/database.h"
#include "server/track/source.h"

enum { INDEX_PAGE_TRACKS = 100, INDEX_DEEPEST_SEARCH_PAGE = 19 };

typedef unsigned SourceSet; /* bit N is SourceKind N */
#define SOURCE_BIT(source) (1U << (source))
#define ALL_SOURCES (SOURCE_BIT(SOURCE_COUNT) - 1)

/* A file, or ":memory:". It also has the tables in which the library keeps its files. */
Database *index_open(const char *path, Error *err);
/* Of a file that index_open has made. */
Database *index_open_to_read(const char *path, Error *err);

/* The caller provides the transaction. Putting an id again replaces it. */
bool index_put(Database *db, const Track *track, Error *err);
bool index_remove(Database *db, const char *id, Error *err);

/* After many changes, and outside a transaction: makes searches quicker. */
bool index_compact(Database *db, Error *err);

/* ERROR_NOT_FOUND when it is not there. */
bool index_get(Database *db, const char *id, Track *out, Error *err);

/* The tracks that have every word of the query, whole or as a beginning, in any order. When there are none,
 * those within a typo of each word; failing that, the nearest, as a guess. Likelier hits are on earlier
 * pages. An empty query lists all, by artist. */
bool index_search(Database *db, const char *query, SourceSet sources, int page, SourcePage *out, Error *err);
