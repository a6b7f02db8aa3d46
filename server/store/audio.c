#include "server/store/internal.h"

#include <libdeflate.h>

#include "common/base/maths.h"
#include "common/base/text.h"

/* Timelines for other settings or an older analyser can be made again, so only the newest stay. */
enum { MOST_TIMELINES = 16 };

/* SQLite notices damage to its structure, but not to the bytes of a blob. */
static int64_t checksum_of(const void *bytes, size_t size)
{
    return libdeflate_crc32(0, bytes, size);
}

/* From a row that starts with a checksum and its blob. NULL if they disagree. */
static const char *checked_blob(const Rows *rows, size_t *size)
{
    const char *bytes = rows_blob(rows, 1, size);
    return checksum_of(bytes, *size) == rows_int(rows, 0) ? bytes : NULL;
}

bool store_begin_audio(Store *store, int64_t *audio_id, Error *err)
{
    Connection *writer = store_take_writer(store);
    bool ok = store_make_room(store, 0, err) &&
              database_script(writer->db, "INSERT INTO audio DEFAULT VALUES", err);
    if (ok) {
        store->write_failed = false;
        *audio_id = database_last_id(writer->db);
        pthread_mutex_lock(&store->holds_lock);
        LIST_PUSH(&store->holds, *audio_id);
        pthread_mutex_unlock(&store->holds_lock);
    }
    return store_finish(store, writer, ok, err);
}

static bool write_chunk(Database *db, int64_t audio_id, int64_t offset, const char *bytes, size_t size,
                        Error *err)
{
    return DATABASE_RUN(db, err, "INSERT INTO chunks VALUES (?, ?, ?, ?)", sql_int(audio_id),
                        sql_int(offset / STORE_CHUNK_BYTES), sql_int(checksum_of(bytes, size)),
                        sql_blob(bytes, size));
}

bool store_write(Store *store, int64_t audio_id, int64_t offset, const void *bytes, size_t size, Error *err)
{
    Connection *writer = store_take_writer(store);
    bool ok = store_make_room(store, size, err) && database_begin(writer->db, err);
    for (size_t done = 0; ok && done < size; done += STORE_CHUNK_BYTES)
        ok = write_chunk(writer->db, audio_id, offset + (int64_t)done, (const char *)bytes + done,
                         MIN(size - done, STORE_CHUNK_BYTES), err);
    return store_finish(store, writer, database_finish(writer->db, ok, err), err);
}

bool store_read(Store *store, int64_t audio_id, int64_t offset, void *buffer, size_t *size, Error *err)
{
    Connection *reader = store_take_reader(store);
    Rows rows =
        DATABASE_QUERY(reader->db, "SELECT checksum, bytes FROM chunks WHERE audio_id = ? AND number = ?",
                       sql_int(audio_id), sql_int(offset / STORE_CHUNK_BYTES));
    size_t chunk_size = 0, skipped = (size_t)(offset % STORE_CHUNK_BYTES);
    const char *chunk = rows_next(&rows) ? checked_blob(&rows, &chunk_size) : NULL;
    bool found = chunk && chunk_size > skipped;
    if (found) {
        *size = MIN(*size, chunk_size - skipped);
        memcpy(buffer, chunk + skipped, *size);
    }
    bool ok = rows_end(&rows, err) &&
              (found || error_set(err, ERROR_DAMAGED, "the database is damaged: part of a song is lost"));
    return store_finish(store, reader, ok, err);
}

static bool write_attachment(Database *db, int64_t audio_id, const char *name, const Attachment *attachment,
                             Error *err)
{
    return DATABASE_RUN(db, err, "INSERT OR REPLACE INTO attachments VALUES (?, ?, ?, ?, ?)",
                        sql_int(audio_id), sql_text(name), sql_text(attachment->media_type),
                        sql_int(checksum_of(attachment->bytes, attachment->size)),
                        sql_blob(attachment->bytes, attachment->size)) &&
           DATABASE_RUN(db, err,
                        "DELETE FROM attachments WHERE rowid IN (SELECT rowid FROM attachments"
                        " WHERE audio_id = ? AND name != ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                        sql_int(audio_id), sql_text(COVER_ATTACHMENT), sql_int(MOST_TIMELINES)) &&
           DATABASE_RUN(db, err,
                        "UPDATE audio SET attached_size ="
                        " (SELECT sum(length(bytes)) FROM attachments WHERE audio_id = ?1) WHERE id = ?1",
                        sql_int(audio_id));
}

bool store_attach(Store *store, int64_t audio_id, const char *name, const Attachment *attachment, Error *err)
{
    Connection *writer = store_take_writer(store);
    bool ok = store_make_room(store, attachment->size, err) && database_begin(writer->db, err) &&
              write_attachment(writer->db, audio_id, name, attachment, err);
    return store_finish(store, writer, database_finish(writer->db, ok, err), err);
}

static bool copy_attachment(const Rows *rows, Attachment *out)
{
    size_t size = 0;
    const char *bytes = checked_blob(rows, &size);
    if (!bytes) return false;
    *out = (Attachment){.bytes = memory_copy(bytes, size), .size = size};
    text_copy(out->media_type, sizeof out->media_type, rows_text(rows, 2));
    return true;
}

bool store_read_attachment(Database *db, int64_t audio_id, const char *name, Attachment *out, Error *err)
{
    Rows rows = DATABASE_QUERY(db,
                               "SELECT checksum, iif(?, bytes, NULL), media_type FROM attachments"
                               " WHERE audio_id = ? AND name = ?",
                               sql_int(out != NULL), sql_int(audio_id), sql_text(name));
    /* One that fails its checksum is as good as absent, and is made again. */
    bool found = rows_next(&rows) && (!out || copy_attachment(&rows, out));
    return rows_end(&rows, err) &&
           (found || error_set(err, ERROR_NOT_FOUND, "nothing is stored as %s", name));
}

bool store_attachment(Store *store, int64_t audio_id, const char *name, Attachment *out, Error *err)
{
    Connection *reader = store_take_reader(store);
    return store_finish(store, reader, store_read_attachment(reader->db, audio_id, name, out, err), err);
}
