/* source.h: the interface that each place songs come from implements, in a file of its own. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/base/cancel.h"
#include "common/base/hash.h"
#include "common/settings/groups/sources.h"
#include "server/track/track.h"

/* Receives bytes in order, on the fetching thread. Returning false ends the fetch with *err. */
typedef struct {
    void *context;
    /* May be NULL. Called at most once, and only when the source states a size. It may come after
     * the first write. */
    bool (*expect)(void *context, int64_t total_bytes, Error *err);
    bool (*write)(void *context, const void *bytes, size_t size, Error *err);
} Sink;

/* A JPEG, PNG or WebP picture. The receiver frees bytes. */
typedef struct {
    uint8_t *bytes;
    size_t size;
    const char *media_type; /* static text, told from the bytes */
} Cover;

/* Borrowed for as long as the sources are open. */
typedef struct {
    const SourcesSettings *settings;
    const char *data_dir;
    const char *const *library_dirs; /* in addition to the setting library.folders */
    size_t library_dir_count;
    int64_t max_audio_bytes; /* a larger download is refused with ERROR_TOO_LARGE; 0 means no cap */
    bool check_only;         /* only for sources_check: the library's index is left alone */
} SourcesOpts;

enum { SOURCE_PAGE_TRACKS = 20, SOURCE_REPORT_SIZE = 256, SOURCE_STAMP_SIZE = HASH_HEX_SIZE };

/* One page of a source's hits, best first. */
typedef struct {
    TrackList tracks;
    bool has_more;
    bool is_guess; /* nothing matched, and these are the nearest */
} SourcePage;

/* An album or a playlist that a remote source keeps. */
typedef enum { COLLECTION_ALBUM, COLLECTION_PLAYLIST, COLLECTION_KINDS } CollectionKind;

typedef struct {
    char id[TRACK_ID_SIZE];       /* shaped like a track's */
    char cover_id[TRACK_ID_SIZE]; /* a track id whose cover is this one's, or empty */
    SourceKind source;
    char name[TRACK_TEXT_SIZE], artist[TRACK_TEXT_SIZE], genre[TRACK_TEXT_SIZE];
    size_t tracks;
    double duration_s;
} Collection;

typedef LIST(Collection) CollectionList;

/* Called on many threads at once. Each call may block, and gives up soon after cancel is set.
 * An item has passed track_id_parse. */
typedef struct {
    /* May be NULL. The key of a setting that is empty, without which the source stays off; or NULL. */
    const char *(*missing_setting)(const SourcesSettings *settings);
    void *(*open)(const SourcesOpts *opts, Error *err); /* returns self, which close releases */
    bool (*search)(void *self, const char *query, int page, SourcePage *out, const Cancel *cancel,
                   Error *err); /* pages count from 0 */
    bool (*describe)(void *self, const char *item, Track *out, const Cancel *cancel, Error *err);
    /* True only when the whole song has been written. */
    bool (*fetch)(void *self, const char *item, const Sink *to, const Cancel *cancel, Error *err);
    bool (*cover)(void *self, const char *item, const Sink *to, const Cancel *cancel, Error *err);
    /* Both are NULL for a source that cannot be browsed. */
    bool (*list_collections)(void *self, CollectionKind kind, CollectionList *out, const Cancel *cancel,
                             Error *err);
    bool (*collection_tracks)(void *self, CollectionKind kind, const char *item, TrackList *out,
                              const Cancel *cancel, Error *err);
    /* See sources_stamp. NULL for a source whose songs never change. */
    bool (*stamp)(void *self, const char *item, char stamp[static SOURCE_STAMP_SIZE], const Cancel *cancel);
    /* Tries the source for real. On success, one line for people goes in report. NULL means
     * that a search is the test. */
    bool (*check)(void *self, char report[static SOURCE_REPORT_SIZE], const Cancel *cancel, Error *err);
    void (*close)(void *self);
} SongSource;

#define SOURCE_DECLARATION(kind, name, is_own, pattern) extern const SongSource source_##name;
SOURCE_TABLE(SOURCE_DECLARATION)
#undef SOURCE_DECLARATION
