/* internal.h: what the files of the store share. Locks are taken in the order writer, holds, reader. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "common/base/database.h"
#include "server/store/store.h"

enum { STORE_READERS = 4, STORE_PAGE_BYTES = 8192 };

typedef struct {
    pthread_mutex_t lock;
    Database *db;
} LockedDatabase;

struct Store {
    StoreOpts opts;
    char *folder;
    bool is_attached; /* by a command, which does not know what the daemon holds, and so must evict nothing */
    LockedDatabase writer, readers[STORE_READERS];
    Database *checkpointer; /* of the upkeep thread, so that no writer waits for the disk */
    _Atomic int64_t journal_bytes;

    pthread_mutex_t holds_lock;
    LIST(int64_t) holds; /* audio ids, once for each holder */
    TextList used; /* track ids since the last eviction, oldest first; in memory so that reads never write */

    _Atomic int64_t kept_upload_bytes; /* audio and covers, which cannot make way */
    _Atomic int64_t arriving_upload_bytes;
    atomic_bool needs_upkeep, needs_checkpoint, write_failed, is_damaged, is_full;
};

/* schema.c */
enum { STORE_VERSION = 3 };
typedef enum { OPEN_TO_WRITE, OPEN_TO_READ, OPEN_TO_SALVAGE } StoreAccess;
/* Opening to write migrates the file up to `version`. */
Database *store_connect(const char *path, StoreAccess access, size_t version, Error *err);

/* store.c. Each take is ended by store_finish, which returns `ok` and notes a failure for store_trouble. */
LockedDatabase *store_take_reader(Store *store);
LockedDatabase *store_take_writer(Store *store);
bool store_finish(Store *store, LockedDatabase *taken, bool ok, Error *err);
/* Marks the file for repair at the next start, and adds that to the message. Always false. */
bool store_report_damage(Store *store, Error *err);

/* tracks.c */
#define TRACK_COLUMNS                                                                          \
    "id, title, artist, album, duration, audio_id, size, sha256, stamp, recording, extension," \
    " album_artist, genre, disc_number, track_number"
#define HAS_CHUNKS "EXISTS (SELECT 1 FROM chunks WHERE chunks.audio_id = tracks.audio_id)"
/* A counter and not a time, so that a wrong clock cannot upset the order of eviction. */
#define NEXT_USE_ORDER "(SELECT coalesce(max(use_order), 0) + 1 FROM tracks WHERE is_upload = 0)"
/* From a row of TRACK_COLUMNS and HAS_CHUNKS. False if its id is not a track id. */
bool store_track_from_row(const Rows *rows, StoredTrack *out);
bool store_is_held(Store *store, int64_t audio_id);

/* audio.c. SQLite notices damage to its structure, but not to the bytes of a blob. */
int64_t store_checksum(const void *bytes, size_t size);
/* The blob of a row that starts with a checksum and a blob, or NULL if they disagree. */
const char *store_checked_blob(const Rows *rows, size_t *size);
/* Gives the size and hash of the audio, as far as it can be read without damage. */
void store_hash_audio(Database *db, int64_t audio_id, int64_t *size_bytes, char sha256[HASH_HEX_SIZE]);

/* The rest need the writer. */

/* tracks.c */
bool store_remove_track(Store *store, const char *id, Error *err);

/* results.c */
bool store_drop_version_1_timelines(Database *db, int64_t audio_id, Error *err);

/* limits.c */
bool store_record_uses(Store *store, Error *err);
bool store_enforce_limits(Store *store, Error *err);
/* Evicts the least wanted thing in the cache. *freed_bytes is -1 if nothing could go. */
bool store_evict_one(Store *store, bool spares_newest, int64_t *freed_bytes, Error *err);
/* As store_usage, and brings kept_upload_bytes up to date. */
bool store_refresh_usage(Store *store, StoreUsage *out, Error *err);
/* Whether this much more fits beside the uploads' audio and covers. */
bool store_check_upload_limit(const Store *store, int64_t size_bytes, Error *err);

/* disk.c */
bool store_check_disk(Store *store, int64_t size_bytes, Error *err); /* needs no writer */
bool store_make_room(Store *store, size_t size, Error *err);
void store_watch_journal(Store *store);
