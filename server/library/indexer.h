/* indexer.h: keeps the library's index up to date on a thread of its own, and lends it to readers. */
#pragma once

#include "common/base/database.h"
#include "server/library/file_table.h"
#include "server/track/source.h"

typedef struct {
    bool indexing;
    int64_t tracks;
    int64_t skipped; /* files and folders that could not be read; the log names them */
} LibraryState;

typedef struct Indexer Indexer; /* any thread may call */

/* Copies the roots. An index from a newer Tactus is refused. While one cannot be opened, as on a
 * full disk, readers get an error. The caller owns the result. */
Indexer *indexer_start(const char *index_path, const TextList *roots, double rescan_s, Error *err);
void indexer_stop(Indexer *indexer); /* accepts NULL */

/* Copies them. If they differ from those before, the scan that follows counts as a first one. */
void indexer_set_roots(Indexer *indexer, const TextList *roots);
bool indexer_has_roots(Indexer *indexer);

/* The index for this thread alone, or NULL. Either way, call indexer_end_reading, which passes `ok` on and
 * has the index rebuilt if *err says that it is damaged. Neither takes a NULL err. */
Database *indexer_begin_reading(Indexer *indexer, Error *err);
bool indexer_end_reading(Indexer *indexer, bool ok, const Error *err);

/* Through a connection of its own, so that no search waits. */
bool indexer_each_song(Indexer *indexer, SongVisitor *visit, void *context);
/* Copies the music folders, and the playlists that the last scan met. */
void indexer_copy_paths(Indexer *indexer, TextList *roots, TextList *playlists);
/* Rises whenever those two calls would give something else. */
int64_t indexer_changes(Indexer *indexer);
/* The id that a library track has now. */
bool indexer_present_id(Indexer *indexer, const char *id, char present[static TRACK_ID_SIZE]);

bool indexer_is_scanning(Indexer *indexer);
LibraryState indexer_state(Indexer *indexer);
/* Waits for the first scan, so that a search just after starting finds all of a small library. Nobody waits
 * once that scan has run for ten seconds. True when it has ended. */
bool indexer_await(Indexer *indexer, int64_t deadline_us, const Cancel *cancel);
/* For when a file is not as the index says: has the folders scanned, and waits a few seconds for that. */
void indexer_rescan(Indexer *indexer, const Cancel *cancel);
