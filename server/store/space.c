/* Keeps the store inside its caps and off the last bytes of the disk. */
#include "server/store/internal.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <sys/statvfs.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/text.h"

/* Deleting needs room in the journal too, so a disk is never filled to the end. */
#define RESERVE_BYTES (2 * MEGABYTE)
/* Above a lossless song, so that its copy does not wait for the disk. */
#define LONGEST_JOURNAL_BYTES (128 * MEGABYTE)
#define SPARE_FILE_BYTES (16 * MEGABYTE)
#define LONGEST_UPKEEP_US (500 * US_PER_MS)

static int64_t free_disk_bytes(const Store *store)
{
    struct statvfs disk;
    bool is_known = statvfs(store->folder, &disk) == 0 && disk.f_blocks > 0;
    return is_known ? (int64_t)(disk.f_bavail * disk.f_frsize) : INT64_MAX;
}

static bool refuse_for_disk(Error *err)
{
    return error_set(err, ERROR_NO_SPACE, "no room: the disk that holds the server's data is full");
}

static bool read_usage(Database *db, StoreUsage *out, Error *err)
{
    Rows rows = database_query(db,
                               "SELECT total(NOT is_upload), total(iif(is_upload, 0, " CACHED_BYTES ")),"
                               " total(is_upload), total(iif(is_upload, size, 0))"
                               " FROM tracks JOIN audio ON audio.id = audio_id",
                               NULL, 0);
    *out = (StoreUsage){0};
    if (rows_next(&rows))
        *out = (StoreUsage){rows_int(&rows, 0), rows_int(&rows, 1), rows_int(&rows, 2), rows_int(&rows, 3)};
    return rows_end(&rows, err);
}

bool store_usage(Store *store, StoreUsage *out, Error *err)
{
    Connection *reader = store_take_reader(store);
    return store_finish(store, reader, read_usage(reader->db, out, err), err);
}

bool store_upload_fits(Store *store, Database *db, int64_t size_bytes, Error *err)
{
    StoreUsage usage;
    if (!read_usage(db, &usage, err)) return false;
    return size_bytes <= store->opts.upload_bytes - usage.upload_bytes ||
           error_set(err, ERROR_NO_SPACE,
                     "no room for this upload: uploads take %" PRId64 " of the %" PRId64
                     " MB that limit.uploads_mb allows",
                     usage.upload_bytes / MEGABYTE, store->opts.upload_bytes / MEGABYTE);
}

/* So that the cache is not evicted for an upload that is bound to fail. */
static bool could_fit_on_disk(Store *store, Database *db, int64_t size_bytes, Error *err)
{
    Rows rows = DATABASE_QUERY(db,
                               "SELECT page_count * ? - (SELECT total(size) FROM tracks WHERE is_upload)"
                               " FROM pragma_page_count",
                               sql_int(STORE_PAGE_BYTES));
    int64_t reusable_bytes = rows_next(&rows) ? rows_int(&rows, 0) : 0;
    return rows_end(&rows, err) &&
           (size_bytes - reusable_bytes <= free_disk_bytes(store) || refuse_for_disk(err));
}

bool store_has_room_for_upload(Store *store, int64_t size_bytes, Error *err)
{
    Connection *reader = store_take_reader(store);
    Rows rows =
        DATABASE_QUERY(reader->db, "SELECT 1 FROM tracks WHERE is_upload AND size = ?", sql_int(size_bytes));
    bool may_be_stored = rows_next(&rows); /* the same file again needs no room */
    bool ok =
        rows_end(&rows, err) && (may_be_stored || (store_upload_fits(store, reader->db, size_bytes, err) &&
                                                   could_fit_on_disk(store, reader->db, size_bytes, err)));
    return store_finish(store, reader, ok, err);
}

static bool is_held(Store *store, int64_t audio_id)
{
    bool held = false;
    pthread_mutex_lock(&store->holds_lock);
    LIST_EACH(hold, &store->holds) held |= *hold == audio_id;
    pthread_mutex_unlock(&store->holds_lock);
    return held;
}

static bool record_uses(Store *store, Error *err)
{
    pthread_mutex_lock(&store->holds_lock);
    AudioIdList used = store->used;
    store->used = (AudioIdList){0};
    pthread_mutex_unlock(&store->holds_lock);
    if (!used.count) return true;
    Database *db = store->writer.db;
    int64_t used_us = clock_wall_us();
    bool ok = database_begin(db, err);
    LIST_EACH(audio_id, &used)
        ok = ok && DATABASE_RUN(db, err, "UPDATE tracks SET used_us = ? WHERE audio_id = ?",
                                sql_int(used_us++), sql_int(*audio_id));
    LIST_RELEASE(&used);
    return database_finish(db, ok, err);
}

/* Forgets the least recently used cached song that nobody is reading, and gives its size, or 0. The newest
 * always stays, so that a client who was told to ask again finds it, however small the cap. */
static bool evict_one(Store *store, int64_t *freed_bytes, Error *err)
{
    char id[TRACK_ID_SIZE] = "";
    *freed_bytes = 0;
    Rows rows = database_query(store->writer.db,
                               "SELECT tracks.id, audio_id, " CACHED_BYTES
                               " FROM tracks JOIN audio ON audio.id = audio_id WHERE is_upload = 0"
                               " AND used_us < (SELECT max(used_us) FROM tracks WHERE is_upload = 0)"
                               " ORDER BY used_us",
                               NULL, 0);
    while (!*id && rows_next(&rows)) {
        if (is_held(store, rows_int(&rows, 1))) continue;
        text_copy(id, sizeof id, rows_text(&rows, 0));
        *freed_bytes = rows_int(&rows, 2);
    }
    return rows_end(&rows, err) && (!*id || store_remove_track(store, id, err));
}

bool store_evict_to_cap(Store *store, Error *err)
{
    StoreUsage usage;
    if (!record_uses(store, err) || !read_usage(store->writer.db, &usage, err)) return false;
    for (int64_t freed = 1; freed && usage.cached_bytes > store->opts.cache_bytes;
         usage.cached_bytes -= freed)
        if (!evict_one(store, &freed, err)) return false;
    return true;
}

/* Deletes a little of the audio that no track points at and nobody holds. */
static bool sweep_some(Store *store, bool *swept, Error *err)
{
    Database *db = store->writer.db;
    int64_t orphan = 0;
    Rows rows =
        database_query(db, "SELECT id FROM audio WHERE id NOT IN (SELECT audio_id FROM tracks)", NULL, 0);
    while (!orphan && rows_next(&rows))
        if (!is_held(store, rows_int(&rows, 0))) orphan = rows_int(&rows, 0);
    *swept = orphan != 0;
    if (!rows_end(&rows, err)) return false;
    if (!orphan) return true;
    return DATABASE_RUN(
               db, err,
               "DELETE FROM chunks WHERE rowid IN (SELECT rowid FROM chunks WHERE audio_id = ? LIMIT 64)",
               sql_int(orphan)) &&
           (database_changes(db) > 0 ||
            DATABASE_RUN(db, err, "DELETE FROM audio WHERE id = ?", sql_int(orphan)));
}

/* Gives a little of the file's unused room, beyond `spare_bytes`, back to the disk. */
static bool shrink_some(Store *store, int64_t spare_bytes, bool *shrunk, Error *err)
{
    Rows rows = database_query(
        store->writer.db,
        "SELECT freelist_count FROM pragma_freelist_count, pragma_auto_vacuum WHERE auto_vacuum", NULL, 0);
    *shrunk = rows_next(&rows) && rows_int(&rows, 0) * STORE_PAGE_BYTES > spare_bytes;
    return rows_end(&rows, err) &&
           (!*shrunk || database_script(store->writer.db, "PRAGMA incremental_vacuum(64)", err));
}

static bool tidy_some(Store *store, int64_t spare_bytes, bool *did_work, Error *err)
{
    return sweep_some(store, did_work, err) && (*did_work || shrink_some(store, spare_bytes, did_work, err));
}

static int on_commit(void *context, sqlite3 *handle, const char *name, int pages)
{
    Store *store = context;
    store->journal_bytes = (int64_t)pages * STORE_PAGE_BYTES;
    store->needs_checkpoint = true;
    /* Only a writer faster than the upkeep gets here. */
    if (store->journal_bytes > LONGEST_JOURNAL_BYTES) sqlite3_wal_checkpoint(handle, name);
    return SQLITE_OK;
}

void store_watch_journal(Store *store)
{
    sqlite3_wal_hook(database_handle(store->writer.db), on_commit, store);
}

/* New bytes go to the journal and then to the file, as does all that the journal holds now. */
static bool disk_has_room(const Store *store, size_t size)
{
    return free_disk_bytes(store) >= RESERVE_BYTES + store->journal_bytes + 2 * (int64_t)size;
}

bool store_make_room(Store *store, size_t size, Error *err)
{
    while (!disk_has_room(store, size)) {
        if (!database_script(store->writer.db, "PRAGMA wal_checkpoint(TRUNCATE)", err)) return false;
        store->journal_bytes = 0;
        if (disk_has_room(store, size)) break;
        bool did_work = false;
        int64_t freed_bytes = 0;
        if (!tidy_some(store, 0, &did_work, err) || (!did_work && !evict_one(store, &freed_bytes, err)))
            return false;
        if (!did_work && !freed_bytes) return refuse_for_disk(err);
    }
    return true;
}

/* Beginning audio is a write, and one that succeeds makes the store healthy again. */
static void try_writing(Store *store)
{
    Error ignored;
    int64_t audio_id = 0;
    if (store_begin_audio(store, &audio_id, &ignored)) store_let_go(store, audio_id);
}

void store_upkeep(Store *store)
{
    if (store->write_failed) try_writing(store);
    if (store_is_healthy(store) && atomic_exchange(&store->needs_upkeep, false)) {
        Error err;
        Connection *writer = store_take_writer(store);
        bool ok = store_finish(store, writer, store_evict_to_cap(store, &err), &err), more = true;
        /* In small steps, each under the lock by itself, so that downloads carry on between them. */
        for (int64_t end_us = clock_now_us() + LONGEST_UPKEEP_US; ok && more && clock_now_us() < end_us;) {
            writer = store_take_writer(store);
            ok = store_finish(store, writer, tidy_some(store, SPARE_FILE_BYTES, &more, &err), &err);
        }
        if (!ok) log_warn("cannot tidy the store: %s", err.msg);
        if (ok && more) store->needs_upkeep = true;
    }
    if (atomic_exchange(&store->needs_checkpoint, false))
        database_script(store->checkpointer, "PRAGMA wal_checkpoint(PASSIVE)", NULL);
}
