/* Starts afresh after damage. The old file is kept, and the uploads in it that are intact are copied. */
#include "server/store/internal.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#define NOTE_PATH "%s/needs-repair"

void salvage_note_damage(const char *folder)
{
    log_error("the database in %s is damaged; restart the server to repair it", folder);
    char *note = text_format(NOTE_PATH, folder);
    files_write_atomic(note, "", 0, 0600, NULL);
    free(note);
}

bool salvage_is_due(const char *folder)
{
    char *note = text_format(NOTE_PATH, folder);
    bool is_due = files_exists(note);
    free(note);
    return is_due;
}

char *salvage_set_aside(const char *folder, Error *err)
{
    static const char *const suffixes[] = {"-shm", "-wal", ""};
    char *aside = text_format("%s/damaged-%lld.db", folder, (long long)(clock_wall_us() / US_PER_MS));
    char *note = text_format(NOTE_PATH, folder);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(suffixes); i++) {
        char *from = text_format("%s/" STORE_FILE "%s", folder, suffixes[i]);
        char *to = text_format("%s%s", aside, suffixes[i]);
        ok = rename(from, to) == 0 || errno == ENOENT ||
             error_set_errno(err, "cannot set the damaged %s aside", from);
        free(from);
        free(to);
    }
    if (ok) unlink(note);
    free(note);
    if (ok) return aside;
    free(aside);
    return NULL;
}

static bool copy_audio(Store *store, Database *damaged, int64_t from_id, const StoredTrack *to, Error *err)
{
    Hash *hash = hash_new();
    bool ok = true;
    Rows rows = DATABASE_QUERY(damaged, "SELECT number, bytes FROM chunks WHERE audio_id = ? ORDER BY number",
                               sql_int(from_id));
    while (ok && rows_next(&rows)) {
        size_t size = 0;
        const void *bytes = rows_blob(&rows, 1, &size);
        hash_add(hash, bytes, size);
        ok = store_write(store, to->audio_id, rows_int(&rows, 0) * STORE_CHUNK_BYTES, bytes, size, err);
    }
    char sha256[HASH_HEX_SIZE];
    hash_finish(hash, sha256);
    hash_free(hash);
    return rows_end(&rows, err) && ok &&
           (text_equal(sha256, to->sha256) || error_set(err, ERROR_DAMAGED, "its audio is damaged"));
}

static void copy_cover(Store *store, Database *damaged, int64_t from_id, int64_t to_id)
{
    Error ignored;
    Attachment cover = {0};
    if (store_read_attachment(damaged, from_id, COVER_ATTACHMENT, &cover, &ignored))
        store_attach(store, to_id, COVER_ATTACHMENT, &cover, &ignored);
    free(cover.bytes);
}

static bool copy_upload(Store *store, Database *damaged, StoredTrack upload, Error *err)
{
    int64_t from_id = upload.audio_id;
    if (!store_begin_audio(store, &upload.audio_id, err)) return false;
    bool ok = copy_audio(store, damaged, from_id, &upload, err) && store_commit(store, &upload, err);
    if (ok) copy_cover(store, damaged, from_id, upload.audio_id);
    store_let_go(store, upload.audio_id);
    return ok;
}

void salvage_uploads(Store *store, const char *damaged_path)
{
    Error err;
    LIST(StoredTrack) uploads = {0};
    Database *damaged = store_connect(damaged_path, true, NULL);
    if (damaged) {
        StoredTrack upload;
        Rows rows = database_query(
            damaged, "SELECT " TRACK_COLUMNS ", true FROM tracks NOT INDEXED WHERE is_upload", NULL, 0);
        while (rows_next(&rows))
            if (store_track_from_row(&rows, &upload)) LIST_PUSH(&uploads, upload);
        rows_end(&rows, NULL);
    }
    int saved = 0;
    LIST_EACH(upload, &uploads) {
        if (copy_upload(store, damaged, *upload, &err))
            saved++;
        else
            log_error("the upload \"%s\" could not be saved: %s", upload->track.title, err.msg);
    }
    log_error("the database was damaged and is kept as %s; uploads carried over: %d", damaged_path, saved);
    LIST_RELEASE(&uploads);
    database_close(damaged);
}
