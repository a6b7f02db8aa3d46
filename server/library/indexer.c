#include "server/library/indexer.h"

#include <pthread.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/library/scan.h"
#include "server/ranking/index.h"
#include "server/ranking/words.h"
#include "server/upstream/watchdog.h"

static const int64_t short_scan_us = 10 * US_PER_SECOND, settle_us = 200 * US_PER_MS,
                     retry_us = 30 * US_PER_SECOND, rescan_wait_us = 5 * US_PER_SECOND;

struct Indexer {
    char *path;
    int64_t rescan_us;
    _Atomic int64_t started_us; /* with these roots */
    Cancel stopping;
    Cancel interrupted; /* by stopping, or by other roots; raised and lowered under the lock */
    pthread_t thread;
    bool has_thread;
    Scanner scanner; /* the thread's, with the connection that writes */
    atomic_bool is_scanning, has_scanned, is_damaged;
    atomic_llong skipped;
    atomic_llong rescans_asked, rescans_done; /* counts of calls to indexer_rescan */

    pthread_mutex_t lock; /* over the rest */
    TextList roots, playlists;
    Database *reader;
    Error failure; /* why there is no reader */
};

static void disconnect(Indexer *indexer)
{
    database_close(indexer->reader);
    database_close(indexer->scanner.db);
    indexer->reader = indexer->scanner.db = NULL;
}

/* A scan finds all of it again, except the ids that songs had before they were retagged or moved. */
static void discard_files(const char *path)
{
    log_warn("library: %s is damaged and is being rebuilt", path);
    database_remove(path);
}

static bool reconnect(Indexer *indexer, Error *err)
{
    pthread_mutex_lock(&indexer->lock);
    disconnect(indexer);
    if (atomic_exchange(&indexer->is_damaged, false)) discard_files(indexer->path);
    indexer->scanner.db = index_open(indexer->path, err);
    indexer->reader = indexer->scanner.db ? index_open(indexer->path, err) : NULL;
    bool ok = indexer->reader != NULL;
    if (!ok) {
        indexer->failure = *err;
        disconnect(indexer);
    }
    pthread_mutex_unlock(&indexer->lock);
    return ok;
}

static bool try_scan(Indexer *indexer, Error *err)
{
    bool is_connected = (indexer->scanner.db && !indexer->is_damaged) || reconnect(indexer, err);
    bool ok = is_connected && scan_run(&indexer->scanner, err);
    if (!ok && err->code == ERROR_DAMAGED) indexer->is_damaged = true;
    return ok;
}

static void replace_texts(TextList *texts, const TextList *others)
{
    text_list_release(texts);
    LIST_EACH(text, others) LIST_PUSH(texts, text_duplicate(*text));
}

static void begin_scan(Indexer *indexer)
{
    pthread_mutex_lock(&indexer->lock);
    replace_texts(&indexer->scanner.roots, &indexer->roots);
    indexer->interrupted.raised = cancel_requested(&indexer->stopping);
    indexer->is_scanning = true;
    pthread_mutex_unlock(&indexer->lock);
}

static void end_scan(Indexer *indexer)
{
    pthread_mutex_lock(&indexer->lock);
    replace_texts(&indexer->playlists, &indexer->scanner.playlists);
    indexer->scanner.changes += indexer->scanner.has_other_playlists || !indexer->has_scanned;
    indexer->skipped = (long long)indexer->scanner.skipped.count;
    indexer->is_scanning = cancel_requested(&indexer->interrupted);
    indexer->has_scanned = !indexer->is_scanning;
    pthread_mutex_unlock(&indexer->lock);
}

static bool scan_once(Indexer *indexer)
{
    Error err = {0};
    long long rescans_asked = indexer->rescans_asked;
    begin_scan(indexer);
    bool ok = try_scan(indexer, &err) || (indexer->is_damaged && try_scan(indexer, &err));
    if (!ok) log_error("library: indexing stopped, and will be tried again: %s", err.msg);
    end_scan(indexer);
    indexer->rescans_done = rescans_asked;
    return ok;
}

static void wait_for_change(Indexer *indexer, int64_t last_scan_took_us)
{
    int64_t began_us = clock_now_us();
    while (!folder_watch_wait(&indexer->scanner.watch, 2 * WATCHDOG_POLL_MS) &&
           indexer->rescans_done == indexer->rescans_asked)
        if (cancel_requested(&indexer->interrupted) || indexer->is_damaged ||
            clock_now_us() > began_us + indexer->rescan_us)
            return;

    /* A long copy into a large library must not keep a core scanning. */
    int64_t rested_us = began_us + MIN(2 * last_scan_took_us, short_scan_us),
            settled_us = clock_now_us() + settle_us;
    watchdog_sleep_until(MAX(rested_us, settled_us), &indexer->interrupted, NULL);
    folder_watch_wait(&indexer->scanner.watch, 0);
}

static void *keep_indexed(void *context)
{
    Indexer *indexer = context;
    while (!cancel_requested(&indexer->stopping)) {
        int64_t began_us = clock_now_us();
        if (scan_once(indexer))
            wait_for_change(indexer, clock_now_us() - began_us);
        else
            watchdog_sleep_until(clock_now_us() + MIN(retry_us, indexer->rescan_us), &indexer->interrupted,
                                 NULL);
    }
    return NULL;
}

Indexer *indexer_start(const char *index_path, const TextList *roots, double rescan_s, Error *err)
{
    Indexer *indexer = NEW(Indexer);
    indexer->path = text_duplicate(index_path);
    indexer->started_us = clock_now_us();
    indexer->rescan_us = (int64_t)(rescan_s * US_PER_SECOND);
    indexer->scanner = (Scanner){.watch = folder_watch_open(), .cancel = &indexer->interrupted};
    replace_texts(&indexer->roots, roots);
    indexer->is_scanning = true;
    pthread_mutex_init(&indexer->lock, NULL);

    Error cause;
    if (!reconnect(indexer, &cause) && cause.code == ERROR_VERSION) {
        error_fill(err, cause.code, "%s", cause.msg);
    } else {
        indexer->has_thread = pthread_create(&indexer->thread, NULL, keep_indexed, indexer) == 0;
        if (indexer->has_thread) return indexer;
        error_fill(err, ERROR_INTERNAL, "cannot start the indexing thread");
    }
    indexer_stop(indexer);
    return NULL;
}

void indexer_stop(Indexer *indexer)
{
    if (!indexer) return;
    pthread_mutex_lock(&indexer->lock);
    cancel_request(&indexer->stopping);
    cancel_request(&indexer->interrupted);
    pthread_mutex_unlock(&indexer->lock);
    if (indexer->has_thread) pthread_join(indexer->thread, NULL);
    disconnect(indexer);
    folder_watch_close(&indexer->scanner.watch);
    text_list_release(&indexer->scanner.skipped);
    text_list_release(&indexer->scanner.playlists);
    text_list_release(&indexer->playlists);
    text_list_release(&indexer->scanner.roots);
    text_list_release(&indexer->roots);
    pthread_mutex_destroy(&indexer->lock);
    free(indexer->path);
    free(indexer);
}

static bool holds_all(const TextList *texts, const TextList *others)
{
    LIST_EACH(text, others)
        if (!words_contain(texts, *text)) return false;
    return true;
}

void indexer_set_roots(Indexer *indexer, const TextList *roots)
{
    pthread_mutex_lock(&indexer->lock);
    if (!holds_all(&indexer->roots, roots) || !holds_all(roots, &indexer->roots)) {
        replace_texts(&indexer->roots, roots);
        indexer->started_us = clock_now_us();
        indexer->scanner.changes++;
        indexer->has_scanned = false;
        indexer->is_scanning = true;
        cancel_request(&indexer->interrupted);
    }
    pthread_mutex_unlock(&indexer->lock);
}

bool indexer_has_roots(Indexer *indexer)
{
    pthread_mutex_lock(&indexer->lock);
    bool any = indexer->roots.count > 0;
    pthread_mutex_unlock(&indexer->lock);
    return any;
}

Database *indexer_begin_reading(Indexer *indexer, Error *err)
{
    pthread_mutex_lock(&indexer->lock);
    if (!indexer->reader) *err = indexer->failure;
    return indexer->reader;
}

bool indexer_end_reading(Indexer *indexer, bool ok, const Error *err)
{
    if (!ok && err->code == ERROR_DAMAGED) indexer->is_damaged = true;
    pthread_mutex_unlock(&indexer->lock);
    return ok;
}

bool indexer_each_song(Indexer *indexer, SongVisitor *visit, void *context)
{
    Error err;
    Database *db = index_open_to_read(indexer->path, &err);
    bool ok = db && file_table_each(db, visit, context, &err);
    if (!ok && db && err.code == ERROR_DAMAGED) indexer->is_damaged = true;
    database_close(db);
    return ok;
}

void indexer_copy_paths(Indexer *indexer, TextList *roots, TextList *playlists)
{
    pthread_mutex_lock(&indexer->lock);
    replace_texts(roots, &indexer->roots);
    replace_texts(playlists, &indexer->playlists);
    pthread_mutex_unlock(&indexer->lock);
}

int64_t indexer_changes(Indexer *indexer)
{
    return indexer->scanner.changes;
}

bool indexer_present_id(Indexer *indexer, const char *id, char present[static TRACK_ID_SIZE])
{
    if (!text_starts_with(id, source_name(SOURCE_LIBRARY))) return false;
    Error err;
    IndexedTrack indexed = {0};
    Database *db = indexer_begin_reading(indexer, &err);
    bool found = indexer_end_reading(indexer, db && file_table_find(db, id, &indexed, &err), &err);
    memcpy(present, indexed.track.id, TRACK_ID_SIZE);
    indexed_track_release(&indexed);
    return found;
}

bool indexer_is_scanning(Indexer *indexer)
{
    return indexer->is_scanning;
}

LibraryState indexer_state(Indexer *indexer)
{
    LibraryState state = {.indexing = indexer->is_scanning};
    state.skipped = indexer->skipped;
    Error err;
    Database *db = indexer_begin_reading(indexer, &err);
    bool ok = db != NULL;
    if (ok) {
        Rows rows = database_query(db, "SELECT count(*) FROM tracks", NULL, 0);
        if (rows_next(&rows)) state.tracks = rows_int(&rows, 0);
        ok = rows_end(&rows, &err);
    }
    indexer_end_reading(indexer, ok, &err);
    return state;
}

bool indexer_await(Indexer *indexer, int64_t deadline_us, const Cancel *cancel)
{
    deadline_us = MIN(deadline_us, indexer->started_us + short_scan_us);
    while (!indexer->has_scanned && clock_now_us() < deadline_us && !cancel_requested(cancel))
        clock_sleep_us(5 * US_PER_MS);
    return indexer->has_scanned;
}

void indexer_rescan(Indexer *indexer, const Cancel *cancel)
{
    long long ticket = ++indexer->rescans_asked;
    int64_t deadline_us = clock_now_us() + rescan_wait_us;
    while (indexer->rescans_done < ticket && clock_now_us() < deadline_us && !cancel_requested(cancel))
        clock_sleep_us(5 * US_PER_MS);
}
