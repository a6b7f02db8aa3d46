/* The user's own music folders. */
#include "server/library/library.h"

#include <unistd.h>

#include "common/audio/album_folder.h"
#include "common/audio/folder_walk.h"
#include "common/base/files.h"
#include "common/base/text.h"
#include "server/folder/folder.h"
#include "server/folder/games.h"
#include "server/library/file_table.h"
#include "server/library/tag_reader.h"
#include "server/ranking/index.h"
#include "server/track/sink.h"

typedef struct {
    TextList roots; /* the server's own, without those of games */
    const char *data_dir;
    Indexer *indexer;
    int64_t max_audio_bytes;
} Library;

bool library_add_roots(TextList *roots, const char *const *folders, size_t count, Error *err)
{
    for (size_t i = 0; i < count; i++) {
        /* As from an unset variable. It would publish the working folder. */
        if (!*folders[i]) return error_set(err, ERROR_USAGE, "--library is empty; name a folder");
        LIST_PUSH(roots, folder_absolute(folders[i]));
    }
    return true;
}

/* False when no game is running. Either way, the caller releases the list. */
static bool roots_with_games(const Library *library, TextList *roots)
{
    LIST_EACH(root, &library->roots) LIST_PUSH(roots, text_duplicate(*root));
    return games_read_libraries(library->data_dir, roots);
}

/* While no game has a list, as in the moment when one replaces its own, the folders stay as they are. */
void library_follow_games(void *self)
{
    Library *library = self;
    TextList roots = {0};
    if (roots_with_games(library, &roots)) indexer_set_roots(library->indexer, &roots);
    text_list_release(&roots);
}

static void library_close(void *self)
{
    Library *library = self;
    indexer_stop(library->indexer);
    text_list_release(&library->roots);
    free(library);
}

static bool start_indexing(Library *library, double rescan_s, Error *err)
{
    TextList roots = {0};
    roots_with_games(library, &roots);
    char *index_path = text_format("%s/library.db", library->data_dir);
    library->indexer = indexer_start(index_path, &roots, rescan_s, err);
    free(index_path);
    text_list_release(&roots);
    return library->indexer != NULL;
}

static void *library_open(const SourcesOpts *opts, Error *err)
{
    Library *library = NEW(Library);
    library->data_dir = opts->data_dir;
    library->max_audio_bytes = opts->max_audio_bytes;
    bool ok = library_add_roots(&library->roots, opts->library_dirs, opts->library_dir_count, err);
    TextList folders = text_split(opts->settings->library_folders, ":");
    LIST_EACH(folder, &folders) LIST_PUSH(&library->roots, folder_absolute(*folder));
    text_list_release(&folders);
    if (ok && (opts->check_only || start_indexing(library, opts->settings->library_rescan_s, err)))
        return library;
    library_close(library);
    return NULL;
}

Indexer *library_indexer(void *self)
{
    return ((Library *)self)->indexer;
}

static bool end_reading(Indexer *indexer, bool ok, const Error *cause, Error *err)
{
    return indexer_end_reading(indexer, ok, cause) || error_set(err, cause->code, "%s", cause->msg);
}

static bool library_search(void *self, const char *query, int page, SourcePage *out, const Cancel *cancel,
                           Error *err)
{
    (void)cancel;
    Indexer *indexer = library_indexer(self);
    Error cause;
    Database *db = indexer_begin_reading(indexer, &cause);
    return end_reading(indexer, db && index_search(db, query, ALL_SOURCES, page, out, &cause), &cause, err);
}

/* A library without folders is as good as switched off, and what was cached from it is all there is. */
bool library_still_lists(void *self, Track *track)
{
    Indexer *indexer = library_indexer(self);
    if (!indexer_has_roots(indexer)) return true;
    Error cause;
    Database *db = indexer_begin_reading(indexer, &cause);
    return indexer_end_reading(indexer, db && index_get(db, track->id, track, &cause), &cause) ||
           cause.code != ERROR_NOT_FOUND;
}

typedef enum { FILE_UNKNOWN, FILE_MISSING, FILE_CHANGED, FILE_AS_INDEXED } FileState;

typedef struct {
    IndexedTrack indexed;
    FileState state;
    const IndexedFile *file; /* the copy that is in that state, unless it is unknown */
} FoundFile;

/* Replaces *out, which starts zeroed. Sets *err unless the file is known. */
static void look_for(Indexer *indexer, const char *item, FoundFile *out, Error *err)
{
    Track wanted;
    track_init(&wanted, SOURCE_LIBRARY, item);
    indexed_track_release(&out->indexed);
    out->state = FILE_UNKNOWN;
    Error cause;
    Database *db = indexer_begin_reading(indexer, &cause);
    if (!end_reading(indexer, db && file_table_find(db, wanted.id, &out->indexed, &cause), &cause, err))
        return;
    error_fill(err, ERROR_NOT_FOUND, "no file has the id %s", wanted.id);
    LIST_EACH(copy, &out->indexed.copies) {
        struct stat status;
        FileState state = FILE_MISSING;
        if (stat(copy->path, &status) == 0) {
            FileStamp stamp = file_stamp_of(&status);
            state = file_stamps_equal(&stamp, &copy->stamp) ? FILE_AS_INDEXED : FILE_CHANGED;
        }
        if (state <= out->state) continue;
        out->state = state;
        out->file = copy;
    }
}

/* Where the index lags behind the folders, this waits for it. A missing file may have been moved, but it may
 * as well be on a drive that is away, so only those who need the file wait for that. Release out->indexed. */
static bool locate(Library *library, const char *item, bool needs_file, FoundFile *out, const Cancel *cancel,
                   Error *err)
{
    Error cause;
    *out = (FoundFile){0};
    look_for(library->indexer, item, out, &cause);
    bool lags = out->state == FILE_CHANGED || (out->state == FILE_MISSING && needs_file);
    if (out->state != FILE_AS_INDEXED) {
        if (lags)
            indexer_rescan(library->indexer, cancel);
        else
            indexer_await(library->indexer, INT64_MAX, cancel);
        look_for(library->indexer, item, out, &cause);
    }
    if (out->state == FILE_UNKNOWN) return error_set(err, cause.code, "%s", cause.msg);
    return out->state != FILE_MISSING || !needs_file ||
           error_set(err, ERROR_NOT_FOUND, "the file of \"%s\" is gone, or its drive is not mounted",
                     out->indexed.track.title);
}

static bool library_describe(void *self, const char *item, Track *out, const Cancel *cancel, Error *err)
{
    FoundFile found;
    bool ok = locate(self, item, false, &found, cancel, err);
    if (ok) *out = found.indexed.track;
    indexed_track_release(&found.indexed);
    return ok;
}

static bool library_stamp(void *self, const char *item, char stamp[static SOURCE_STAMP_SIZE],
                          const Cancel *cancel)
{
    FoundFile found;
    bool ok = locate(self, item, false, &found, cancel, NULL) && found.state == FILE_AS_INDEXED;
    if (ok) file_stamp_digest(&found.file->stamp, stamp);
    indexed_track_release(&found.indexed);
    return ok;
}

LibraryFile *library_open_file(void *self, const char *item, const Cancel *cancel, Error *err)
{
    FoundFile found;
    LibraryFile *file = locate(self, item, true, &found, cancel, err)
                            ? library_file_open(found.file->path, found.file->stamp.written, err)
                            : NULL;
    indexed_track_release(&found.indexed);
    return file;
}

static bool library_fetch(void *self, const char *item, const Sink *to, const Cancel *cancel, Error *err)
{
    const Library *library = self;
    LibraryFile *file = library_open_file(self, item, cancel, err);
    bool ok = file && library_file_copy(file, library->max_audio_bytes, to, cancel, err);
    library_file_close(file);
    return ok;
}

static bool copy_cover(const char *song_path, const Sink *to, const Cancel *cancel, Error *err)
{
    Error cause;
    bool ok = tag_reader_copy_cover(song_path, to, cancel, &cause);
    char *beside = !ok && cause.code == ERROR_NOT_FOUND ? album_folder_find_cover(song_path) : NULL;
    int fd = beside ? library_open_to_read(beside) : -1;
    if (fd >= 0) {
        ok = sink_copy_from(to, fd, cancel, &cause);
        close(fd);
    }
    free(beside);
    return ok || error_set(err, cause.code, "%s", cause.msg);
}

static bool library_cover(void *self, const char *item, const Sink *to, const Cancel *cancel, Error *err)
{
    FoundFile found;
    bool ok = locate(self, item, false, &found, cancel, err) && copy_cover(found.file->path, to, cancel, err);
    indexed_track_release(&found.indexed);
    return ok;
}

typedef struct {
    size_t files, unreadable;
    Error first_failure;
} FileCount;

static void count_unreadable(void *context, const char *path, const Error *why)
{
    FileCount *count = context;
    if (count->unreadable++ == 0) error_fill(&count->first_failure, ERROR_IO, "%s: %s", path, why->msg);
}

static bool count_file(void *context, const char *path, const struct stat *status)
{
    (void)status;
    if (access(path, R_OK) == 0)
        ((FileCount *)context)->files++;
    else
        count_unreadable(context, path, &(Error){.msg = "it may not be read"});
    return true;
}

static bool library_check(void *self, char report[static SOURCE_REPORT_SIZE], const Cancel *cancel,
                          Error *err)
{
    const Library *library = self;
    FileCount count = {0};
    LIST_EACH(root, &library->roots) {
        FileCount before = count;
        FolderWalk walk = {
            .context = &count, .on_file = count_file, .on_unreadable = count_unreadable, .cancel = cancel};
        folder_walk(&walk, *root);
        folder_walk_release(&walk);
        if (count.files > before.files) continue;
        if (before.unreadable == 0 && count.unreadable > 0)
            return error_set(err, ERROR_IO, "%s", count.first_failure.msg);
        return error_set(err, ERROR_NOT_FOUND, "%s holds no audio files; is its drive mounted?", *root);
    }
    char *text =
        library->roots.count == 0 ? text_duplicate("no folders; name them with --library or library.folders")
        : count.unreadable == 0   ? text_format("%zu audio file%s", count.files, count.files == 1 ? "" : "s")
                                  : text_format("%zu audio files; %zu skipped, such as %s", count.files,
                                                count.unreadable, count.first_failure.msg);
    text_copy(report, SOURCE_REPORT_SIZE, text);
    free(text);
    return true;
}

const SongSource source_library = {.open = library_open,
                                   .search = library_search,
                                   .describe = library_describe,
                                   .fetch = library_fetch,
                                   .cover = library_cover,
                                   .stamp = library_stamp,
                                   .check = library_check,
                                   .close = library_close};
