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
} Connection;

typedef LIST(int64_t) AudioIdList;

struct Store {
    StoreOpts opts;
    char *folder;
    Connection writer, readers[STORE_READERS];
    Database *checkpointer; /* of the upkeep thread, so that no writer waits for the disk */
    int64_t journal_bytes;  /* under the writer's lock */

    pthread_mutex_t holds_lock;
    AudioIdList holds; /* once for each holder */
    AudioIdList used;  /* since the last eviction, oldest first; kept here so that reading never writes */

    atomic_bool needs_upkeep, needs_checkpoint, write_failed, damaged;
};

/* Each take is ended by store_finish, which passes `ok` through and notes what a failure says of the file. */
Connection *store_take_reader(Store *store);
Connection *store_take_writer(Store *store);
bool store_finish(Store *store, Connection *connection, bool ok, Error *err);

/* These need the writer. */
bool store_remove_track(Store *store, const char *id, Error *err);
bool store_evict_to_cap(Store *store, Error *err);
bool store_make_room(Store *store, size_t size, Error *err);
bool store_upload_fits(Store *store, Database *db, int64_t size_bytes, Error *err);
void store_watch_journal(Store *store);

#define TRACK_COLUMNS "id, title, artist, album, duration, audio_id, size, sha256"
#define HAS_CHUNKS "EXISTS (SELECT 1 FROM chunks WHERE chunks.audio_id = tracks.audio_id)"
#define CACHED_BYTES "iif(" HAS_CHUNKS ", size, 0) + attached_size"
/* From a row of TRACK_COLUMNS and HAS_CHUNKS. False if its id is not one. */
bool store_track_from_row(const Rows *rows, StoredTrack *out);

bool store_read_attachment(Database *db, int64_t audio_id, const char *name, Attachment *out, Error *err);
Database *store_connect(const char *path, bool read_only, Error *err);

/* Damage that is met while running is noted in the folder, and repaired at the next start. */
void salvage_note_damage(const char *folder);
bool salvage_is_due(const char *folder);
/* Renames the damaged file. The caller frees the new path. */
char *salvage_set_aside(const char *folder, Error *err);
void salvage_uploads(Store *store, const char *damaged_path);
