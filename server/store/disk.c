/* Keeps the store off the last bytes of the disk, and gives unused room back. */
#include "server/store/internal.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"

/* Deleting needs room in the journal too, so the store never fills a disk to the end. Part of that margin is
 * held in a file, where other programs cannot take it. */
#define MARGIN_BYTES (2 * MEGABYTE)
#define RESERVE_BYTES MEGABYTE
#define RESERVE_PATH "%s/reserve"
/* Above a lossless song, so that copying one does not wait for the disk. */
#define LONGEST_JOURNAL_BYTES (128 * MEGABYTE)
#define SPARE_FILE_BYTES (16 * MEGABYTE)
#define LONGEST_UPKEEP_US (500 * US_PER_MS)

static int64_t free_bytes(const char *folder)
{
    struct statvfs disk;
    bool is_known = statvfs(folder, &disk) == 0 && disk.f_blocks > 0;
    return is_known ? (int64_t)(disk.f_bavail * disk.f_frsize) : INT64_MAX / 2;
}

static int64_t reserve_bytes(const char *folder)
{
    struct stat status;
    char *path = text_format(RESERVE_PATH, folder);
    int64_t size = stat(path, &status) == 0 ? status.st_size : 0;
    free(path);
    return size;
}

void store_spend_reserve_if_full(const char *folder)
{
    if (free_bytes(folder) >= MARGIN_BYTES - RESERVE_BYTES) return;
    char *path = text_format(RESERVE_PATH, folder);
    unlink(path);
    free(path);
}

void store_refill_reserve(const char *folder)
{
    char *path = text_format(RESERVE_PATH, folder);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    free(path);
    if (fd < 0) return;
    posix_fallocate(fd, 0, MIN(RESERVE_BYTES, reserve_bytes(folder) + free_bytes(folder)));
    close(fd);
}

static bool refuse_for_disk(Error *err)
{
    return error_set(err, ERROR_NO_SPACE, "no room: the disk that holds the server's data is full");
}

bool store_check_disk(Store *store, int64_t size_bytes, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    Rows rows = database_query(reader->db, "PRAGMA page_count", NULL, 0);
    int64_t file_bytes = rows_next(&rows) ? rows_int(&rows, 0) * STORE_PAGE_BYTES : 0;
    int64_t reusable_bytes = file_bytes - store->kept_upload_bytes + store->journal_bytes;
    int64_t room_bytes = reusable_bytes + free_bytes(store->folder) + reserve_bytes(store->folder);
    return store_finish(store, reader, rows_end(&rows, err), err) &&
           (size_bytes <= room_bytes - MARGIN_BYTES || refuse_for_disk(err));
}

/* Deletes a little of the audio that no track points at and nobody holds. */
static bool sweep_some(Store *store, bool *swept, Error *err)
{
    Database *db = store->writer.db;
    int64_t orphan = 0;
    /* Two tables vouch for an upload, so that unnoticed damage to one cannot get it swept. */
    Rows rows = database_query(db,
                               "SELECT id FROM audio WHERE id NOT IN (SELECT audio_id FROM tracks)"
                               " AND id NOT IN (SELECT audio_id FROM uploaders)",
                               NULL, 0);
    while (!orphan && rows_next(&rows))
        if (!store_is_held(store, rows_int(&rows, 0))) orphan = rows_int(&rows, 0);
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

/* Gives a little of the file's unused room, beyond `spare_bytes`, back to the disk. A step is small enough
 * for its journal to fit in the reserve. */
static bool shrink_some(Store *store, int64_t spare_bytes, bool *shrunk, Error *err)
{
    Rows rows = database_query(
        store->writer.db,
        "SELECT freelist_count FROM pragma_freelist_count, pragma_auto_vacuum WHERE auto_vacuum", NULL, 0);
    *shrunk = rows_next(&rows) && rows_int(&rows, 0) * STORE_PAGE_BYTES > spare_bytes;
    return rows_end(&rows, err) &&
           (!*shrunk || database_script(store->writer.db, "PRAGMA incremental_vacuum(32)", err));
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

/* SQLite holds no lock on the journal, so closing it here drops none. */
void store_flush(Store *store)
{
    char *path = text_format("%s/" STORE_FILE "-wal", store->folder);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (fd < 0) return;
    fdatasync(fd);
    close(fd);
}

/* New bytes go to the journal and then to the file, as does all that the journal holds now. */
static bool disk_has_room(const Store *store, size_t size)
{
    return free_bytes(store->folder) + reserve_bytes(store->folder) >=
           MARGIN_BYTES + store->journal_bytes + 2 * (int64_t)size;
}

bool store_make_room(Store *store, size_t size, Error *err)
{
    while (!disk_has_room(store, size)) {
        store_spend_reserve_if_full(store->folder);
        if (!database_script(store->writer.db, "PRAGMA wal_checkpoint(TRUNCATE)", err)) return false;
        store->journal_bytes = 0;
        if (disk_has_room(store, size)) break;
        if (store->is_damaged) return refuse_for_disk(err);
        bool did_work = false;
        int64_t freed_bytes = 0;
        if (!tidy_some(store, 0, &did_work, err) ||
            (!did_work && !store_evict_one(store, false, &freed_bytes, err)))
            return false;
        if (freed_bytes < 0) return refuse_for_disk(err);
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

/* Other programs fill the disk too, and the cache makes way then as well. */
static void keep_margin(Store *store)
{
    Error err;
    LockedDatabase *writer = store_take_writer(store);
    bool has_room = store_finish(store, writer, store_make_room(store, 0, &err), &err);
    if (!has_room && !store->is_full) log_error("%s", err.msg);
    store->is_full = !has_room;
    if (has_room && reserve_bytes(store->folder) < RESERVE_BYTES) store_refill_reserve(store->folder);
}

/* In small steps, each under the lock by itself, so that downloads carry on between them. */
static void tidy(Store *store)
{
    Error err;
    LockedDatabase *writer = store_take_writer(store);
    bool ok = store_finish(store, writer, store_enforce_limits(store, &err), &err), more = true;
    for (int64_t end_us = clock_now_us() + LONGEST_UPKEEP_US; ok && more && clock_now_us() < end_us;) {
        writer = store_take_writer(store);
        ok = store_finish(store, writer, tidy_some(store, SPARE_FILE_BYTES, &more, &err), &err);
    }
    if (!ok) log_warn("cannot tidy the store: %s", err.msg);
    if (ok && more) store->needs_upkeep = true;
}

void store_upkeep(Store *store)
{
    keep_margin(store);
    if (store->write_failed) try_writing(store);
    /* In a damaged file, audio that is in use could look unused, so nothing is swept from one. */
    if (!store_trouble(store) && atomic_exchange(&store->needs_upkeep, false)) tidy(store);
    if (atomic_exchange(&store->needs_checkpoint, false))
        database_script(store->checkpointer, "PRAGMA wal_checkpoint(PASSIVE)", NULL);
}
