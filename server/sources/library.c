/* The user's own folders, indexed on a thread of their own. */
#include "server/sources/library.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/sources/folder_walk.h"
#include "server/sources/index.h"
#include "server/sources/probe.h"
#include "server/sources/scan.h"
#include "server/sources/sink.h"
#include "server/sources/watchdog.h"

static const int64_t short_scan_us = 10 * US_PER_SECOND, settle_us = 200 * US_PER_MS;

typedef struct {
    SourcesOpts opts;
    TextList roots;
    char *index_path;
    int64_t opened_us;
    Cancel closing;
    pthread_t thread;
    bool has_thread;
    Scanner scanner; /* the thread's */
    atomic_bool indexing, is_new, is_damaged;
    atomic_llong skipped;
    pthread_mutex_t lock; /* over reader */
    Database *reader;
} Library;

static void add_root(TextList *roots, const char *folder)
{
    char *path = files_expand_home(folder), *here = get_current_dir_name();
    char *root = *path == '/' ? text_duplicate(path) : text_format("%s/%s", here ? here : ".", path);
    for (size_t length = strlen(root); length > 1 && root[length - 1] == '/';) root[--length] = '\0';
    LIST_PUSH(roots, root);
    free(here);
    free(path);
}

static bool connect_to(Library *library, const char *path, Error *err)
{
    database_close(library->reader);
    database_close(library->scanner.db);
    library->scanner.db = index_open(path, err);
    library->reader = library->scanner.db ? index_open(path, err) : NULL;
    return library->reader != NULL;
}

/* The index holds nothing that a scan cannot find again, so a damaged one is replaced. */
static bool replace_index(Library *library, Error *err)
{
    log_warn("library: %s is damaged and is being rebuilt", library->index_path);
    database_close(library->reader);
    database_close(library->scanner.db);
    library->reader = library->scanner.db = NULL;
    static const char *const suffixes[] = {"-wal", "-shm", ""};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *path = text_format("%s%s", library->index_path, suffixes[i]);
        unlink(path);
        free(path);
    }
    return connect_to(library, library->index_path, err);
}

static void scan_once(Library *library)
{
    Error err = {0};
    library->indexing = true;
    bool ok = !library->is_damaged && library->scanner.db && scan_run(&library->scanner, &err);
    if (!ok && (library->is_damaged || !library->scanner.db || err.code == ERROR_DAMAGED)) {
        pthread_mutex_lock(&library->lock);
        ok = replace_index(library, &err);
        library->is_damaged = false;
        pthread_mutex_unlock(&library->lock);
        ok = ok && scan_run(&library->scanner, &err);
    }
    if (!ok) log_error("library: indexing stopped: %s", err.msg);
    library->skipped = (long long)library->scanner.skipped.count;
    library->indexing = library->is_new = false;
}

static void *keep_indexed(void *context)
{
    Library *library = context;
    while (!cancel_requested(&library->closing)) {
        int64_t started_us = clock_now_us();
        scan_once(library);
        int64_t ended_us = clock_now_us();
        int64_t due_us = ended_us + (int64_t)(library->opts.settings->library_rescan_s * US_PER_SECOND);
        while (!cancel_requested(&library->closing) && !library->is_damaged && clock_now_us() < due_us) {
            if (!folder_watch_wait(&library->scanner.watch, 2 * WATCHDOG_POLL_MS)) continue;
            /* A long copy into a large library must not keep a core scanning. */
            int64_t rested_us = ended_us + MIN(2 * (ended_us - started_us), short_scan_us);
            int64_t settled_us = clock_now_us() + settle_us;
            watchdog_sleep_until(MAX(rested_us, settled_us), &library->closing, NULL);
            folder_watch_wait(&library->scanner.watch, 0);
            break;
        }
    }
    return NULL;
}

static void library_close(void *self)
{
    Library *library = self;
    cancel_request(&library->closing);
    if (library->has_thread) pthread_join(library->thread, NULL);
    database_close(library->reader);
    database_close(library->scanner.db);
    folder_watch_close(&library->scanner.watch);
    text_list_release(&library->scanner.skipped);
    text_list_release(&library->roots);
    pthread_mutex_destroy(&library->lock);
    free(library->index_path);
    free(library);
}

static bool start_indexing(Library *library, Error *err)
{
    Error cause;
    if (!connect_to(library, library->index_path, &cause) &&
        (cause.code != ERROR_DAMAGED || !replace_index(library, &cause)))
        return error_set(err, cause.code, "%s", cause.msg);
    library->indexing = library->is_new = true;
    library->has_thread = pthread_create(&library->thread, NULL, keep_indexed, library) == 0;
    return library->has_thread || error_set(err, ERROR_INTERNAL, "cannot start the indexing thread");
}

static void *library_open(const SourcesOpts *opts, Error *err)
{
    Library *library = NEW(Library);
    library->opts = *opts;
    library->opened_us = clock_now_us();
    library->index_path = text_format("%s/library.db", opts->data_dir);
    library->scanner =
        (Scanner){.roots = &library->roots, .watch = folder_watch_open(), .cancel = &library->closing};
    pthread_mutex_init(&library->lock, NULL);
    for (size_t i = 0; i < opts->library_dir_count; i++) add_root(&library->roots, opts->library_dirs[i]);
    TextList folders = text_split(opts->settings->library_folders, ":");
    LIST_EACH(folder, &folders) add_root(&library->roots, *folder);
    text_list_release(&folders);

    if (opts->check_only || start_indexing(library, err)) return library;
    library_close(library);
    return NULL;
}

/* Every use of the reader lies between these two; the second is always called. */
static bool begin_reading(Library *library, Error *cause)
{
    pthread_mutex_lock(&library->lock);
    return library->reader || error_set(cause, ERROR_UNAVAILABLE, "its index could not be rebuilt");
}

static bool end_reading(Library *library, bool ok, const Error *cause, Error *err)
{
    if (!ok && cause->code == ERROR_DAMAGED) library->is_damaged = true;
    pthread_mutex_unlock(&library->lock);
    return ok || error_set(err, cause->code, "%s", cause->msg);
}

LibraryState library_state(void *self)
{
    Library *library = self;
    LibraryState state = {.indexing = library->indexing, .skipped = library->skipped};
    Error cause;
    bool ok = begin_reading(library, &cause);
    if (ok) {
        Rows rows = database_query(library->reader, "SELECT count(*) FROM tracks", NULL, 0);
        if (rows_next(&rows)) state.tracks = rows_int(&rows, 0);
        ok = rows_end(&rows, &cause);
    }
    end_reading(library, ok, &cause, NULL);
    return state;
}

bool library_is_new(void *self)
{
    return ((Library *)self)->is_new;
}

void library_await(void *self, int64_t deadline_us, const Cancel *cancel)
{
    Library *library = self;
    deadline_us = MIN(deadline_us, library->opened_us + short_scan_us);
    while (library->is_new && clock_now_us() < deadline_us && !cancel_requested(cancel))
        clock_sleep_us(5 * US_PER_MS);
}

static bool library_search(void *self, const char *query, int page, SourcePage *out, const Cancel *cancel,
                           Error *err)
{
    (void)cancel;
    Library *library = self;
    Error cause;
    bool ok = begin_reading(library, &cause) &&
              index_search(library->reader, query, ALL_SOURCES, page, out, &cause);
    return end_reading(library, ok, &cause, err);
}

static bool library_describe(void *self, const char *item, Track *out, const Cancel *cancel, Error *err)
{
    Library *library = self;
    Track wanted;
    track_init(&wanted, SOURCE_LIBRARY, item);
    library_await(library, INT64_MAX, cancel);
    Error cause;
    bool ok = begin_reading(library, &cause) && index_get(library->reader, wanted.id, out, &cause);
    return end_reading(library, ok, &cause, err);
}

static bool has_stamp(int fd, const char *stamp, struct stat *status)
{
    char found[SCAN_STAMP_SIZE];
    if (fstat(fd, status) != 0 || !S_ISREG(status->st_mode)) return false;
    scan_stamp(status, found);
    return text_equal(found, stamp);
}

typedef struct {
    char *path;
    char stamp[SCAN_STAMP_SIZE];
} IndexedFile;

/* Of several copies, one that is within reach. The caller frees file->path. */
static bool find_file(Library *library, const char *item, IndexedFile *file, const Cancel *cancel, Error *err)
{
    Track track;
    if (!library_describe(library, item, &track, cancel, err)) return false;
    TextList copies = {0};
    Error cause;
    bool ok = begin_reading(library, &cause);
    if (ok) {
        Rows rows =
            DATABASE_QUERY(library->reader, "SELECT path, stamp FROM files WHERE id = ?", sql_text(track.id));
        while (rows_next(&rows)) {
            LIST_PUSH(&copies, text_duplicate(rows_text(&rows, 0)));
            text_copy(file->stamp, sizeof file->stamp, rows_text(&rows, 1));
        }
        ok = rows_end(&rows, &cause);
    }
    ok = end_reading(library, ok, &cause, err);
    LIST_EACH(path, &copies)
        if (ok && !file->path && files_exists(*path)) file->path = text_duplicate(*path);
    text_list_release(&copies);
    return ok &&
           (file->path || error_set(err, ERROR_NOT_FOUND,
                                    "the file of \"%s\" is gone, or its drive is not mounted", track.title));
}

static bool copy_unchanged(int fd, const char *stamp, int64_t most_bytes, const Sink *to,
                           const Cancel *cancel, Error *err)
{
    struct stat status;
    if (has_stamp(fd, stamp, &status)) {
        if (!sink_check_size(status.st_size, most_bytes, err) || !sink_expect(to, status.st_size, err) ||
            !sink_copy_from(to, fd, cancel, err))
            return false;
        if (has_stamp(fd, stamp, &status)) return true;
    }
    return error_set(err, ERROR_NOT_FOUND, "the file has changed; search for it again");
}

/* Without O_NONBLOCK, a pipe put in a file's place would never open. */
static int open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static bool library_fetch(void *self, const char *item, const Sink *to, const Cancel *cancel, Error *err)
{
    Library *library = self;
    IndexedFile file = {0};
    if (!find_file(library, item, &file, cancel, err)) return false;
    int fd = open_to_read(file.path);
    bool ok = fd < 0 ? error_set(err, ERROR_IO, "the file cannot be opened: %m")
                     : copy_unchanged(fd, file.stamp, library->opts.max_audio_bytes, to, cancel, err);
    if (fd >= 0) close(fd);
    free(file.path);
    return ok;
}

static int open_cover_beside(const char *song_path)
{
    static const char *const names[] = {"cover.jpg", "Cover.jpg", "folder.jpg", "Folder.jpg",
                                        "front.jpg", "cover.png", "folder.png"};
    int fd = -1;
    for (size_t i = 0; i < COUNT_OF(names) && fd < 0; i++) {
        char *path = text_format("%.*s/%s", (int)(strrchr(song_path, '/') - song_path), song_path, names[i]);
        fd = open_to_read(path);
        free(path);
    }
    return fd;
}

static bool library_cover(void *self, const char *item, const Sink *to, const Cancel *cancel, Error *err)
{
    IndexedFile file = {0};
    if (!find_file(self, item, &file, cancel, err)) return false;
    Error cause;
    bool ok = probe_cover(file.path, to, cancel, &cause);
    int fd = !ok && cause.code == ERROR_NOT_FOUND ? open_cover_beside(file.path) : -1;
    if (fd >= 0) {
        ok = sink_copy_from(to, fd, cancel, &cause);
        close(fd);
    }
    free(file.path);
    return ok || error_set(err, cause.code, "%s", cause.msg);
}

typedef struct {
    size_t files, unreadable;
    Error first_failure;
} Census;

static void count_unreadable(void *context, const char *path, const Error *why)
{
    Census *census = context;
    if (census->unreadable++ == 0) error_fill(&census->first_failure, ERROR_IO, "%s: %s", path, why->msg);
}

static bool count_file(void *context, const char *path, const struct stat *status)
{
    (void)status;
    if (access(path, R_OK) == 0)
        ((Census *)context)->files++;
    else
        count_unreadable(context, path, &(Error){.msg = "it may not be read"});
    return true;
}

static bool library_check(void *self, char report[static SOURCE_REPORT_SIZE], const Cancel *cancel,
                          Error *err)
{
    const Library *library = self;
    Census census = {0};
    LIST_EACH(root, &library->roots) {
        Census before = census;
        FolderWalk walk = {
            .context = &census, .on_file = count_file, .on_unreadable = count_unreadable, .cancel = cancel};
        folder_walk(&walk, *root);
        folder_walk_release(&walk);
        if (census.files > before.files) continue;
        if (before.unreadable == 0 && census.unreadable > 0)
            return error_set(err, ERROR_IO, "%s", census.first_failure.msg);
        return error_set(err, ERROR_NOT_FOUND, "%s holds no audio files; is its drive mounted?", *root);
    }
    char *text =
        library->roots.count == 0 ? text_duplicate("no folders; name them with --library or library.folders")
        : census.unreadable == 0  ? text_format("%zu audio files", census.files)
                                  : text_format("%zu audio files; %zu skipped, such as %s", census.files,
                                                census.unreadable, census.first_failure.msg);
    text_copy(report, SOURCE_REPORT_SIZE, text);
    free(text);
    return true;
}

const SongSource source_library = {.open = library_open,
                                   .search = library_search,
                                   .describe = library_describe,
                                   .fetch = library_fetch,
                                   .cover = library_cover,
                                   .check = library_check,
                                   .close = library_close};
