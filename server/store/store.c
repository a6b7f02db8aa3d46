/* Opening the store, its connections, and its health. */
#include "server/store/internal.h"

#include <sqlite3.h>

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "server/store/boards.h"
#include "server/store/repair.h"

static bool announce_tracks(Store *store, Error *err)
{
    TrackList tracks = {0};
    StoredTrack stored;
    Rows rows =
        database_query(store->writer.db, "SELECT " TRACK_COLUMNS ", " HAS_CHUNKS " FROM tracks", NULL, 0);
    while (rows_next(&rows))
        if (store_track_from_row(&rows, &stored) && stored.track.cached) LIST_PUSH(&tracks, stored.track);
    bool ok = rows_end(&rows, err);
    if (ok)
        LIST_EACH(track, &tracks) store->opts.listener.added(store->opts.listener.context, track);
    LIST_RELEASE(&tracks);
    return ok;
}

static bool connect_all(Store *store, const char *path, StoreAccess access, Error *err)
{
    store->writer.db = store_connect(path, access, STORE_VERSION, err);
    if (!store->writer.db) return false;
    store_watch_journal(store);
    if (sqlite3_db_readonly(database_handle(store->writer.db), "main")) {
        log_warn("%s is read-only: stored songs are served, and no others", path);
        store->write_failed = true;
    }
    for (int i = 0; i < STORE_READERS; i++) {
        store->readers[i].db = store_connect(path, OPEN_TO_READ, STORE_VERSION, err);
        if (!store->readers[i].db) return false;
    }
    store->checkpointer = store_connect(path, access, STORE_VERSION, err);
    return store->checkpointer != NULL;
}

static Store *new_store(const StoreOpts *opts)
{
    Store *store = NEW(Store);
    store->opts = *opts;
    store->folder = text_duplicate(opts->folder);
    store->needs_upkeep = true;
    pthread_mutex_init(&store->holds_lock, NULL);
    pthread_mutex_init(&store->writer.lock, NULL);
    for (int i = 0; i < STORE_READERS; i++) pthread_mutex_init(&store->readers[i].lock, NULL);
    return store;
}

static Store *open_file(const StoreOpts *opts, StoreAccess access, Error *err)
{
    Store *store = new_store(opts);
    char *path = text_format("%s/" STORE_FILE, opts->folder);
    bool ok = connect_all(store, path, access, err) && store_refresh_usage(store, &(StoreUsage){0}, err) &&
              announce_tracks(store, err);
    free(path);
    if (ok) return store;
    store_close(store);
    return NULL;
}

/* Opening to write takes a little room. Without it, what is stored can still be served. */
static Store *open_healthy(const StoreOpts *opts, Error *err)
{
    Store *store = open_file(opts, OPEN_TO_WRITE, err);
    if (store || err->code != ERROR_NO_SPACE) return store;
    store = open_file(opts, OPEN_TO_READ, &(Error){0});
    if (store) log_error("%s; make room, and restart the server", err->msg);
    return store;
}

static Store *open_or_repair(const StoreOpts *opts, Error *err)
{
    if (!store_needs_repair(opts->folder)) {
        Store *store = open_healthy(opts, err);
        if (store || err->code != ERROR_DAMAGED) return store;
    }
    if (repair_run(opts->folder, err)) return open_healthy(opts, err);
    /* Writing to a damaged file could spoil what a later repair would have saved. */
    error_prefix(err, "the database is damaged, and cannot be repaired yet");
    Store *store = open_file(opts, OPEN_TO_READ, &(Error){0});
    if (!store) return NULL;
    log_error("%s; the next start tries again", err->msg);
    store->is_damaged = true;
    return store;
}

Store *store_open(const StoreOpts *opts, Error *err)
{
    Store *store = open_or_repair(opts, err);
    if (store) store_upkeep(store);
    return store;
}

/* Only the server upgrades its database, since an older one may still be running on it. */
static bool check_upgraded(const char *path, Error *err)
{
    Database *db = store_connect(path, OPEN_TO_READ, STORE_VERSION, err);
    bool ok = db && (database_version(db) == STORE_VERSION ||
                     error_set(err, ERROR_VERSION,
                               "%s is of an older Tactus; restart the server to upgrade it", path));
    database_close(db);
    return ok;
}

Store *store_attach(const char *folder, Error *err)
{
    Store *store = new_store(&(StoreOpts){.folder = folder});
    store->is_attached = true;
    char *path = text_format("%s/" STORE_FILE, folder);
    bool ok = (!store_needs_repair(folder) ||
               error_set(err, ERROR_DAMAGED, "the database is damaged; restart the server to repair it")) &&
              (files_exists(path) ||
               error_set(err, ERROR_NOT_FOUND,
                         "no server has run in %s yet; start `tactusd serve`, or give its --data", folder)) &&
              check_upgraded(path, err) && connect_all(store, path, OPEN_TO_WRITE, err);
    free(path);
    if (ok) return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store)
{
    if (!store) return;
    for (int i = 0; i < STORE_READERS; i++) database_close(store->readers[i].db);
    database_close(store->checkpointer);
    database_close(store->writer.db);
    LIST_RELEASE(&store->holds);
    text_list_release(&store->used);
    free(store->folder);
    free(store);
}

const char *store_trouble(Store *store)
{
    if (store->is_damaged) return "the database is damaged";
    if (store->is_full) return "the disk is full";
    return store->write_failed ? "the database cannot be written" : NULL;
}

LockedDatabase *store_take_reader(Store *store)
{
    for (int i = 0; i < STORE_READERS; i++)
        if (pthread_mutex_trylock(&store->readers[i].lock) == 0) return &store->readers[i];
    static atomic_uint turn;
    LockedDatabase *reader = &store->readers[turn++ % STORE_READERS];
    pthread_mutex_lock(&reader->lock);
    return reader;
}

LockedDatabase *store_take_writer(Store *store)
{
    pthread_mutex_lock(&store->writer.lock);
    return &store->writer;
}

bool store_report_damage(Store *store, Error *err)
{
    if (!atomic_exchange(&store->is_damaged, true)) {
        log_error("the database in %s is damaged; restart the server to repair it", store->folder);
        repair_request(store->folder, NULL);
    }
    return error_set(err, ERROR_DAMAGED, "%s; restart the server to repair it", err->msg);
}

bool store_finish(Store *store, LockedDatabase *taken, bool ok, Error *err)
{
    pthread_mutex_unlock(&taken->lock);
    if (ok) return true;
    if (taken == &store->writer && err->code == ERROR_IO) store->write_failed = true;
    return err->code == ERROR_DAMAGED && store_report_damage(store, err);
}
