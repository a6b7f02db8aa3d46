#include "server/store/internal.h"

#include <sqlite3.h>

#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"

static const char *const migrations[] = {
    "CREATE TABLE audio (id INTEGER PRIMARY KEY AUTOINCREMENT, attached_size INTEGER NOT NULL DEFAULT 0);"
    "CREATE TABLE chunks (audio_id INTEGER NOT NULL REFERENCES audio, number INTEGER NOT NULL,"
    "  checksum INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (audio_id, number));"
    "CREATE TABLE attachments (audio_id INTEGER NOT NULL REFERENCES audio ON DELETE CASCADE, name TEXT NOT "
    "NULL,"
    "  media_type TEXT NOT NULL, checksum INTEGER NOT NULL, bytes BLOB NOT NULL,"
    "  PRIMARY KEY (audio_id, name));"
    "CREATE TABLE tracks (id TEXT PRIMARY KEY, title TEXT NOT NULL, artist TEXT NOT NULL, album TEXT NOT "
    "NULL,"
    "  duration REAL NOT NULL, audio_id INTEGER NOT NULL UNIQUE REFERENCES audio, size INTEGER NOT NULL,"
    "  sha256 TEXT NOT NULL, is_upload INTEGER NOT NULL, used_us INTEGER NOT NULL);"
    "CREATE INDEX tracks_by_use ON tracks (is_upload, used_us);",
};

Database *store_connect(const char *path, bool read_only, Error *err)
{
    char *setup = text_format("PRAGMA page_size = %d; PRAGMA secure_delete = OFF;"
                              "PRAGMA journal_size_limit = 16777216;",
                              STORE_PAGE_BYTES);
    DatabaseOpts opts = {.path = path,
                         .migrations = migrations,
                         .migration_count = COUNT_OF(migrations),
                         .setup_sql = setup,
                         .read_only = read_only};
    Database *db = database_open(&opts, err);
    free(setup);
    return db;
}

/* Lets the file shrink again. It takes a rewrite, which is only made while the file is new. */
static void allow_shrinking(Database *db)
{
    Rows rows = database_query(
        db, "SELECT 1 FROM pragma_auto_vacuum WHERE auto_vacuum = 0 AND NOT EXISTS (SELECT 1 FROM audio)",
        NULL, 0);
    bool is_new = rows_next(&rows);
    rows_end(&rows, NULL);
    if (is_new) database_script(db, "PRAGMA auto_vacuum = INCREMENTAL; VACUUM", NULL);
}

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

static bool connect_all(Store *store, const char *path, Error *err)
{
    store->writer.db = store_connect(path, false, err);
    if (!store->writer.db) return false;
    allow_shrinking(store->writer.db);
    store_watch_journal(store);
    if (sqlite3_db_readonly(database_handle(store->writer.db), "main")) {
        log_warn("%s is read-only: stored songs are served, and no others", path);
        store->write_failed = true;
    }
    for (int i = 0; i < STORE_READERS; i++) {
        store->readers[i].db = store_connect(path, true, err);
        if (!store->readers[i].db) return false;
    }
    store->checkpointer = store_connect(path, false, err);
    return store->checkpointer && announce_tracks(store, err);
}

static Store *open_file(const StoreOpts *opts, Error *err)
{
    Store *store = NEW(Store);
    store->opts = *opts;
    store->folder = text_duplicate(opts->folder);
    store->needs_upkeep = true;
    pthread_mutex_init(&store->holds_lock, NULL);
    pthread_mutex_init(&store->writer.lock, NULL);
    for (int i = 0; i < STORE_READERS; i++) pthread_mutex_init(&store->readers[i].lock, NULL);
    char *path = text_format("%s/" STORE_FILE, opts->folder);
    bool ok = connect_all(store, path, err);
    free(path);
    if (ok) return store;
    store_close(store);
    return NULL;
}

Store *store_open(const StoreOpts *opts, Error *err)
{
    if (!salvage_is_due(opts->folder)) {
        Store *store = open_file(opts, err);
        if (store || err->code != ERROR_DAMAGED) return store;
    }
    char *damaged_path = salvage_set_aside(opts->folder, err);
    Store *store = damaged_path ? open_file(opts, err) : NULL;
    if (store) salvage_uploads(store, damaged_path);
    free(damaged_path);
    return store;
}

void store_close(Store *store)
{
    if (!store) return;
    for (int i = 0; i < STORE_READERS; i++) database_close(store->readers[i].db);
    database_close(store->checkpointer);
    database_close(store->writer.db);
    LIST_RELEASE(&store->holds);
    LIST_RELEASE(&store->used);
    free(store->folder);
    free(store);
}

bool store_is_healthy(Store *store)
{
    return !store->write_failed && !store->damaged;
}

bool store_copy(const char *folder, const char *to_path, Error *err)
{
    char *path = text_format("%s/" STORE_FILE, folder);
    Database *db = store_connect(path, true, err);
    bool ok = db && DATABASE_RUN(db, err, "VACUUM INTO ?", sql_text(to_path));
    database_close(db);
    free(path);
    return ok;
}

Connection *store_take_reader(Store *store)
{
    for (int i = 0; i < STORE_READERS; i++)
        if (pthread_mutex_trylock(&store->readers[i].lock) == 0) return &store->readers[i];
    static atomic_uint turn;
    Connection *reader = &store->readers[turn++ % STORE_READERS];
    pthread_mutex_lock(&reader->lock);
    return reader;
}

Connection *store_take_writer(Store *store)
{
    pthread_mutex_lock(&store->writer.lock);
    return &store->writer;
}

bool store_finish(Store *store, Connection *connection, bool ok, Error *err)
{
    pthread_mutex_unlock(&connection->lock);
    if (ok) return true;
    if (connection == &store->writer && err->code == ERROR_IO) store->write_failed = true;
    if (err->code != ERROR_DAMAGED) return false;
    if (!atomic_exchange(&store->damaged, true)) salvage_note_damage(store->folder);
    return error_set(err, ERROR_DAMAGED, "%s; restart the server to repair it", err->msg);
}
