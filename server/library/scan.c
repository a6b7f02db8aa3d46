#include "server/library/scan.h"

#include "common/audio/folder_walk.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "server/library/file_table.h"
#include "server/library/path_names.h"
#include "server/library/tag_reader.h"
#include "server/ranking/index.h"

static const int64_t commit_interval_us = US_PER_SECOND;
enum { CHANGES_WORTH_COMPACTING = 2000 };

typedef struct {
    Scanner *scanner;
    Database *db;
    TagReader tag_reader;
    Error *err;
    bool in_transaction;
    int64_t began_wall_us, transaction_began_us;
    const char *root;
    dev_t root_device;
    bool *has_files; /* for each root */
    size_t changes;
    LIST(int64_t) present; /* keys in `files` */
    TextList skipped;
    Hash *playlists_hash;
} Scan;

static int compare_keys(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void skip(Scan *scan, const char *path, const char *why)
{
    const TextList *known = &scan->scanner->skipped;
    if (!known->count ||
        !bsearch((const void *)&path, (const void *)known->items, known->count, sizeof path, compare_paths))
        log_fields(LOG_LEVEL_WARN, "library: skipped", "path", path, "reason", why, NULL);
    LIST_PUSH(&scan->skipped, text_duplicate(path));
}

static bool commit(Scan *scan, bool ok)
{
    if (!scan->in_transaction) return ok;
    scan->in_transaction = false;
    ok = database_finish(scan->db, ok, scan->err);
    scan->scanner->changes++;
    return ok;
}

/* Call it before each change. */
static bool prepare_to_write(Scan *scan)
{
    scan->changes++;
    if (scan->in_transaction && clock_now_us() - scan->transaction_began_us < commit_interval_us) return true;
    scan->in_transaction = commit(scan, true) && database_begin(scan->db, scan->err);
    scan->transaction_began_us = clock_now_us();
    return scan->in_transaction;
}

static bool forget_file(Scan *scan, int64_t key)
{
    return prepare_to_write(scan) && file_table_remove(scan->db, key, scan->began_wall_us, scan->err);
}

/* Reads a file that is new, or that has changed since the row with this key was written. The row goes in the
 * same transaction as its successor comes, so that no search misses the song. */
static bool read_file(Scan *scan, ScannedFile *file, int64_t key)
{
    Track track = {.source = SOURCE_LIBRARY};
    Error why;
    bool is_audio = tag_reader_read(&scan->tag_reader, file->path, &track, file->fingerprint,
                                    scan->scanner->cancel, &why);
    if (cancel_requested(scan->scanner->cancel)) return true;
    if (!is_audio && why.code == ERROR_UNAVAILABLE) return error_set(scan->err, why.code, "%s", why.msg);
    if (!is_audio) skip(scan, file->path, why.msg);
    if (!is_audio && why.code == ERROR_IO) return true;
    path_names_complete(&track, file->path, file->relative_path);

    if (!(key ? forget_file(scan, key) : prepare_to_write(scan)) ||
        !file_table_add(scan->db, file, is_audio ? &track : NULL, &key, scan->err))
        return false;
    LIST_PUSH(&scan->present, key);
    return true;
}

/* Roots may overlap, and the walk meets each file under one of them only. */
static void note_file_in_roots(Scan *scan, const char *path)
{
    const TextList *roots = &scan->scanner->roots;
    for (size_t i = 0; i < roots->count; i++)
        scan->has_files[i] |= text_starts_with(path, roots->items[i]) && path[strlen(roots->items[i])] == '/';
}

static bool on_file(void *context, const char *path, const struct stat *status)
{
    Scan *scan = context;
    note_file_in_roots(scan, path);
    bool is_root = text_equal(path, scan->root);
    ScannedFile file = {.path = path,
                        .relative_path = is_root ? strrchr(path, '/') : path + strlen(scan->root),
                        .stamp = file_stamp_of(status),
                        .on_other_device = status->st_dev != scan->root_device};
    Rows rows =
        DATABASE_QUERY(scan->db, "SELECT key, stamp = ? AND touched = ?, id = '' FROM files WHERE path = ?",
                       sql_text(file.stamp.written), sql_text(file.stamp.touched), sql_text(path));
    int64_t key = rows_next(&rows) ? rows_int(&rows, 0) : 0;
    bool is_same = key && rows_int(&rows, 1), was_skipped = key && rows_int(&rows, 2);
    if (!rows_end(&rows, scan->err)) return false;

    if (!is_same || (was_skipped && !scan->scanner->has_run)) return read_file(scan, &file, key);
    if (was_skipped) skip(scan, path, "it is not audio");
    LIST_PUSH(&scan->present, key);
    return true;
}

/* '0' is the character after '/'. */
static void keep_files_under(Scan *scan, const char *path, bool only_other_devices)
{
    Rows rows = DATABASE_QUERY(scan->db,
                               "SELECT key FROM files WHERE path > ?1 || '/' AND path < ?1 || '0'"
                               " AND on_other_device >= ?2",
                               sql_text(path), sql_int(only_other_devices));
    while (rows_next(&rows)) LIST_PUSH(&scan->present, rows_int(&rows, 0));
    rows_end(&rows, NULL);
}

static void on_playlist(void *context, const char *path, const struct stat *status)
{
    Scan *scan = context;
    FileStamp stamp = file_stamp_of(status);
    hash_add(scan->playlists_hash, path, strlen(path));
    hash_add(scan->playlists_hash, stamp.touched, strlen(stamp.touched));
    LIST_PUSH(&scan->scanner->playlists, text_duplicate(path));
}

static void finish_playlists(Scan *scan)
{
    char digest[HASH_HEX_SIZE];
    hash_finish(scan->playlists_hash, digest);
    hash_free(scan->playlists_hash);
    scan->scanner->has_other_playlists = !text_equal(digest, scan->scanner->playlists_digest);
    memcpy(scan->scanner->playlists_digest, digest, sizeof digest);
}

static void on_folder(void *context, const char *path)
{
    folder_watch_add(&((Scan *)context)->scanner->watch, path);
}

/* An empty folder whose files were on a drive of their own is a bare mount point. */
static void on_empty(void *context, const char *path)
{
    struct stat status;
    Scan *scan = context;
    if (stat(path, &status) == 0 && status.st_dev == scan->root_device) keep_files_under(scan, path, true);
}

static void on_unreadable(void *context, const char *path, const Error *why)
{
    skip(context, path, why->msg);
    keep_files_under(context, path, false);
}

/* A root without songs has either lost its last one or had its drive unmounted. A mount point is another
 * folder than the one that was mounted on it, so the inode tells which. */
static bool settle_root(Scan *scan, const char *root, bool has_files)
{
    struct stat status;
    int64_t inode = stat(root, &status) == 0 ? (int64_t)status.st_ino : 0;
    Rows rows = DATABASE_QUERY(scan->db, "SELECT 1 FROM roots WHERE path = ? AND inode = ?", sql_text(root),
                               sql_int(inode));
    bool is_same_folder = rows_next(&rows);
    if (!rows_end(&rows, scan->err)) return false;
    if (!is_same_folder && !has_files) keep_files_under(scan, root, false);
    return is_same_folder || !has_files ||
           (prepare_to_write(scan) &&
            DATABASE_RUN(scan->db, scan->err, "INSERT OR REPLACE INTO roots VALUES (?, ?)", sql_text(root),
                         sql_int(inode)));
}

static bool walk_roots(Scan *scan)
{
    bool ok = true;
    FolderWalk walk = {scan,        on_folder, on_empty, on_file, on_unreadable, scan->scanner->cancel,
                       on_playlist, NULL};
    const TextList *roots = &scan->scanner->roots;
    scan->has_files = NEW_ARRAY(bool, roots->count + 1);
    LIST_EACH(root, roots) {
        struct stat status;
        scan->root = *root;
        scan->root_device = stat(*root, &status) == 0 ? status.st_dev : 0;
        ok = ok && folder_walk(&walk, *root);
    }
    for (size_t i = 0; ok && i < roots->count; i++)
        ok = settle_root(scan, roots->items[i], scan->has_files[i]);
    free(scan->has_files);
    folder_walk_release(&walk);
    return ok;
}

static bool forget_absent_files(Scan *scan)
{
    LIST_PUSH(&scan->present, 0); /* no row has this key; it spares qsort a NULL */
    qsort(scan->present.items, scan->present.count, sizeof(int64_t), compare_keys);
    LIST(int64_t) absent = {0};
    Rows rows = database_query(scan->db, "SELECT key FROM files ORDER BY key", NULL, 0);
    while (rows_next(&rows)) {
        int64_t key = rows_int(&rows, 0);
        if (!bsearch(&key, scan->present.items, scan->present.count, sizeof key, compare_keys))
            LIST_PUSH(&absent, key);
    }
    bool ok = rows_end(&rows, scan->err);
    LIST_EACH(key, &absent) ok = ok && !cancel_requested(scan->scanner->cancel) && forget_file(scan, *key);
    LIST_RELEASE(&absent);
    return ok;
}

bool scan_run(Scanner *scanner, Error *err)
{
    Scan scan = {.scanner = scanner, .db = scanner->db, .err = err, .began_wall_us = clock_wall_us()};
    scan.playlists_hash = hash_new();
    text_list_release(&scanner->playlists);
    bool ok = walk_roots(&scan) && forget_absent_files(&scan);
    ok = commit(&scan, ok || cancel_requested(scanner->cancel));
    finish_playlists(&scan);
    tag_reader_stop(&scan.tag_reader);
    if (ok && scan.changes >= CHANGES_WORTH_COMPACTING && !cancel_requested(scanner->cancel))
        ok = index_compact(scan.db, err);
    LIST_RELEASE(&scan.present);

    if (scan.skipped.count)
        qsort((void *)scan.skipped.items, scan.skipped.count, sizeof(char *), compare_paths);
    text_list_release(&scanner->skipped);
    scanner->skipped = scan.skipped;
    scanner->has_run = true;
    return ok;
}
