/* sources.h: the enabled sources as one object. Every call may be made from any thread.
 *
 * Failures: ERROR_NOT_FOUND (no such id or item, or its source is off), ERROR_TOO_LARGE,
 * ERROR_CANCELLED, ERROR_STALLED, ERROR_TRUNCATED, ERROR_RATE_LIMITED, ERROR_TOOL_MISSING;
 * any other code means the source failed. The message names the source and the cause, and holds no secret. */
#pragma once

#include "server/library/indexer.h"
#include "server/library/library_file.h"

typedef struct Sources Sources;

/* Touches no network and returns at once; the library is indexed in the background. Call it before
 * other threads use libcurl. The caller owns the result. */
Sources *sources_open(const SourcesOpts *opts, Error *err);
/* Cancels searches in the background and waits for them. No other call may be running. */
void sources_close(Sources *sources); /* accepts NULL */

bool sources_enabled(const Sources *sources, SourceKind source);
/* The key of an empty setting that keeps the source off, or NULL. */
const char *source_missing_setting(SourceKind source, const SourcesSettings *settings);

/* False for an id that no enabled source could fetch. Asks none of them. */
bool sources_may_have(const Sources *sources, const char *id, Error *err);

/* These three may block on the network, with a watchdog. A recent hit that cannot change is described from
 * memory. Uploads live only in the store, so here they are ERROR_NOT_FOUND. cancel may be NULL. */
bool sources_describe(Sources *sources, const char *id, Track *out, const Cancel *cancel, Error *err);
bool sources_fetch(Sources *sources, const char *id, const Sink *to, const Cancel *cancel, Error *err);
bool sources_cover(Sources *sources, const char *id, Cover *out, const Cancel *cancel, Error *err);
/* A text that differs whenever the bytes or the tags behind the id may: a stored copy that was fetched under
 * another is out of date. It is "" at once for a source whose songs never change, and otherwise takes at most
 * a few seconds. False when the source cannot tell, as when it is away or the song is gone. */
bool sources_stamp(Sources *sources, const char *id, char stamp[static SOURCE_STAMP_SIZE],
                   const Cancel *cancel);
/* For a library id only. The caller closes the file. */
LibraryFile *sources_open_file(Sources *sources, const char *id, const Cancel *cancel, Error *err);

/* For a source that is on and can be browsed. The other two block, and append to *out. */
bool sources_has_collections(const Sources *sources, SourceKind source);
bool sources_list_collections(Sources *sources, SourceKind source, CollectionKind kind, CollectionList *out,
                              const Cancel *cancel, Error *err);
bool sources_collection_tracks(Sources *sources, CollectionKind kind, const char *id, TrackList *out,
                               const Cancel *cancel, Error *err);

/* Tries one enabled source for real. */
bool sources_check(Sources *sources, SourceKind source, char report[static SOURCE_REPORT_SIZE], Error *err);

/* The store tells which tracks it holds whole (uploads and cached songs): each one at start, then
 * every change. Searches find them even when their source is gone. Adding an id again replaces it. */
void sources_add_stored(Sources *sources, const Track *track);
void sources_remove_stored(Sources *sources, const char *id);
TrackList sources_list_stored(Sources *sources); /* the caller releases it */

LibraryState sources_library_state(Sources *sources); /* zeroes when the library is off */
Indexer *sources_library_indexer(Sources *sources);   /* NULL when the library is off */
void sources_follow_games(Sources *sources);          /* see library_follow_games; the library must be on */
