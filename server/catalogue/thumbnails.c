#include "server/catalogue/thumbnails.h"

#include <pthread.h>
#include <stdio.h>

#include "common/audio/album_folder.h"
#include "common/base/clock.h"
#include "common/base/database.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/library/file_table.h"
#include "server/upstream/watched_program.h"

enum { CHILDREN = 2, CHILD_TIMEOUT_S = 30, MOST_KEPT_BYTES = 256 << 20, WEEK_S = 7 * 24 * 3600 };

/* `end` is where the picture would end if all that were ever made were laid in a row. */
static const char *const migrations[] = {
    "CREATE TABLE thumbnails (end INTEGER PRIMARY KEY, track_id TEXT NOT NULL, side INTEGER NOT NULL,"
    "  stamp TEXT NOT NULL, bytes BLOB NOT NULL, UNIQUE (track_id, side));",
    /* Version 1 also noted "no cover" when FFmpeg could not write a JPEG. */
    "DELETE FROM thumbnails WHERE length(bytes) = 0;",
};

struct Thumbnails {
    char *path;
    pthread_mutex_t lock; /* over the file */
    Database *db;
    struct {
        pthread_mutex_t lock;
        Process process; /* started when it is first needed */
    } children[CHILDREN];
    atomic_uint turn;
};

Thumbnails *thumbnails_new(const char *folder)
{
    Thumbnails *thumbnails = NEW(Thumbnails);
    thumbnails->path = text_format("%s/thumbnails.db", folder);
    pthread_mutex_init(&thumbnails->lock, NULL);
    for (int i = 0; i < CHILDREN; i++) pthread_mutex_init(&thumbnails->children[i].lock, NULL);
    return thumbnails;
}

void thumbnails_free(Thumbnails *thumbnails)
{
    if (!thumbnails) return;
    for (int i = 0; i < CHILDREN; i++) process_stop(&thumbnails->children[i].process);
    database_close(thumbnails->db);
    free(thumbnails->path);
    free(thumbnails);
}

static Database *take_file(Thumbnails *thumbnails, Error *err)
{
    pthread_mutex_lock(&thumbnails->lock);
    DatabaseOpts opts = {
        .path = thumbnails->path, .migrations = migrations, .migration_count = COUNT_OF(migrations)};
    if (!thumbnails->db) thumbnails->db = database_open(&opts, err);
    return thumbnails->db;
}

/* Without the file, thumbnails are only made more often. */
static void leave_file(Thumbnails *thumbnails, const Error *err)
{
    if (err->code == ERROR_DAMAGED || err->code == ERROR_VERSION) {
        database_close(thumbnails->db);
        thumbnails->db = NULL;
        database_remove(thumbnails->path);
    }
    pthread_mutex_unlock(&thumbnails->lock);
}

/* An empty stamp takes whatever is kept. What is found is empty for a song without a cover. */
static bool find_kept(Thumbnails *thumbnails, const ThumbnailRequest *request, const char *stamp, Cover *out)
{
    Error err = {0};
    bool found = false;
    Database *db = take_file(thumbnails, &err);
    if (db) {
        Rows rows = DATABASE_QUERY(
            db, "SELECT bytes FROM thumbnails WHERE track_id = ? AND side = ? AND ? IN (stamp, '')",
            sql_text(request->track_id), sql_int(request->side), sql_text(stamp));
        found = rows_next(&rows);
        const void *bytes = found ? rows_blob(&rows, 0, &out->size) : NULL;
        if (out->size) out->bytes = memory_copy(bytes, out->size);
        rows_end(&rows, &err);
    }
    leave_file(thumbnails, &err);
    return found;
}

static void keep(Thumbnails *thumbnails, const ThumbnailRequest *request, const char *stamp,
                 const Cover *cover)
{
    enum { ROW_BYTES = 256 };
    Error err = {0};
    Database *db = take_file(thumbnails, &err);
    if (db && DATABASE_RUN(db, &err,
                           "INSERT OR REPLACE INTO thumbnails"
                           " VALUES ((SELECT coalesce(max(end), 0) FROM thumbnails) + ?, ?, ?, ?, ?)",
                           sql_int(ROW_BYTES + (int64_t)cover->size), sql_text(request->track_id),
                           sql_int(request->side), sql_text(stamp),
                           sql_blob(cover->size ? (void *)cover->bytes : "", cover->size)))
        DATABASE_RUN(db, &err, "DELETE FROM thumbnails WHERE end < ?",
                     sql_int(database_last_id(db) - MOST_KEPT_BYTES));
    leave_file(thumbnails, &err);
}

void thumbnails_forget(Thumbnails *thumbnails, const char *track_id)
{
    if (!files_exists(thumbnails->path)) return;
    Error err = {0};
    Database *db = take_file(thumbnails, &err);
    if (db) DATABASE_RUN(db, &err, "DELETE FROM thumbnails WHERE track_id = ?", sql_text(track_id));
    leave_file(thumbnails, &err);
}

static bool ask(Process *child, const ThumbnailOrder *order, const void *bytes, const Cancel *cancel,
                Cover *out, Error *err)
{
    static const char *const argv[] = {OWN_PROGRAM, "_thumbnail", NULL};
    if (child->pid <= 0 &&
        !process_start(child, &(ProcessOpts){.argv = argv, .input = STREAM_PIPE, .output = STREAM_PIPE}, err))
        return error_set(err, ERROR_INTERNAL, "%s", err->msg);
    if (files_write_all(child->input_fd, order, sizeof *order))
        files_write_all(child->input_fd, bytes, order->size);
    if (!watched_program_read(child, &out->size, sizeof out->size, cancel, CHILD_TIMEOUT_S, err))
        return false;
    if (out->size > THUMBNAIL_LARGEST_BYTES)
        return error_set(err, ERROR_CRASHED, "the thumbnail is too large");
    if (out->size) out->bytes = memory_alloc(out->size, 1);
    return watched_program_read(child, out->bytes, out->size, cancel, CHILD_TIMEOUT_S, err);
}

static bool make(Thumbnails *thumbnails, const ThumbnailRequest *request, Cover *out, Error *err)
{
    Cover whole = {0};
    if (!request->song_path && !request->fetch(request->context, &whole, err)) return false;
    ThumbnailOrder order = {request->side, request->song_path != NULL,
                            request->song_path ? strlen(request->song_path) : whole.size};
    unsigned place = 0;
    while (place < CHILDREN && pthread_mutex_trylock(&thumbnails->children[place].lock) != 0) place++;
    if (place == CHILDREN)
        pthread_mutex_lock(&thumbnails->children[place = thumbnails->turn++ % CHILDREN].lock);
    Process *child = &thumbnails->children[place].process;
    bool ok = ask(child, &order, order.is_song_path ? (const void *)request->song_path : whole.bytes,
                  request->cancel, out, err);
    if (!ok) process_stop(child);
    pthread_mutex_unlock(&thumbnails->children[place].lock);
    free(whole.bytes);
    if (!ok) free(out->bytes);
    return ok;
}

/* Of the song and the picture beside it. Empty while the song's drive is away. */
static void read_stamp(const char *song_path, char stamp[static SOURCE_STAMP_SIZE])
{
    struct stat song, picture = {0};
    if (stat(song_path, &song) != 0) return;
    char *beside = album_folder_find_cover(song_path);
    if (beside) stat(beside, &picture);
    free(beside);
    FileStamp stamps[] = {file_stamp_of(&song), file_stamp_of(&picture)};
    char *both = text_format("%s %s", stamps[0].touched, stamps[1].touched);
    text_copy(stamp, SOURCE_STAMP_SIZE, both);
    free(both);
}

bool thumbnails_get(Thumbnails *thumbnails, const ThumbnailRequest *request, Cover *out, Error *err)
{
    char stamp[SOURCE_STAMP_SIZE] = "";
    if (request->song_path)
        read_stamp(request->song_path, stamp);
    else /* a source does not say when a cover changes */
        snprintf(stamp, sizeof stamp, "week %d", (int)(clock_wall_us() / US_PER_SECOND / WEEK_S));
    *out = (Cover){.media_type = "image/jpeg"};
    if (!find_kept(thumbnails, request, stamp, out)) {
        if (make(thumbnails, request, out, err))
            keep(thumbnails, request, stamp, out);
        else if (request->song_path || !find_kept(thumbnails, request, "", out))
            return false;
    }
    return out->size > 0 || error_set(err, ERROR_NOT_FOUND, "the song has no cover");
}
