#include "server/library/file_table.h"

#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/text.h"
#include "server/ranking/index_rows.h"

enum { ITEM_DIGITS = 24 };

/* A length that is estimated, or stated by another program, varies a little. */
#define LASTS_AS_LONG_AS(duration) "abs(former.duration - " duration ") <= 0.25 + former.duration / 200"

FileStamp file_stamp_of(const struct stat *status)
{
    FileStamp stamp;
    snprintf(stamp.written, sizeof stamp.written, "%lld %lld.%d", (long long)status->st_size,
             (long long)status->st_mtim.tv_sec, (int)status->st_mtim.tv_nsec);
    snprintf(stamp.touched, sizeof stamp.touched, "%lld.%d", (long long)status->st_ctim.tv_sec,
             (int)status->st_ctim.tv_nsec);
    return stamp;
}

bool file_stamps_equal(const FileStamp *a, const FileStamp *b)
{
    return text_equal(a->written, b->written) && text_equal(a->touched, b->touched);
}

void file_stamp_digest(const FileStamp *stamp, char digest[static HASH_HEX_SIZE])
{
    char both[2 * FILE_STAMP_SIZE];
    hash_bytes(both, (size_t)snprintf(both, sizeof both, "%s %s", stamp->written, stamp->touched), digest);
}

/* It leaves the music folder out, so that servers which mount the music in different places agree. */
static void make_id(const ScannedFile *file, const char *salt, char id[static TRACK_ID_SIZE])
{
    char *identity = text_format("%s%s %s", salt, file->stamp.written, file->relative_path),
         digest[HASH_HEX_SIZE];
    hash_bytes(identity, strlen(identity), digest);
    snprintf(id, TRACK_ID_SIZE, "%s-%.*s", source_name(SOURCE_LIBRARY), ITEM_DIGITS, digest);
    free(identity);
}

/* Rows that version 1 of the index wrote have no fingerprint. */
static bool choose_id(Database *db, const ScannedFile *file, Track *track, Error *err)
{
    make_id(file, "", track->id);
    Rows rows = DATABASE_QUERY(db, "SELECT 1 FROM former_ids WHERE id = ? AND fingerprint NOT IN (?, '')",
                               sql_text(track->id), sql_text(file->fingerprint));
    bool was_another_songs = rows_next(&rows);
    if (!rows_end(&rows, err)) return false;
    if (was_another_songs) make_id(file, file->fingerprint, track->id);

    rows = DATABASE_QUERY(db,
                          "SELECT id FROM former_ids AS former WHERE path = ? AND fingerprint IN (?, '')"
                          " AND " LASTS_AS_LONG_AS("?"),
                          sql_text(file->path), sql_text(file->fingerprint), sql_real(track->duration_s));
    if (rows_next(&rows)) text_copy(track->id, sizeof track->id, rows_text(&rows, 0));
    return rows_end(&rows, err) &&
           DATABASE_RUN(db, err, "DELETE FROM former_ids WHERE id = ?", sql_text(track->id));
}

bool file_table_add(Database *db, const ScannedFile *file, Track *track, int64_t *key, Error *err)
{
    bool ok =
        (!track || (choose_id(db, file, track, err) && index_put(db, track, err))) &&
        DATABASE_RUN(db, err,
                     "INSERT INTO files (path, stamp, touched, id, on_other_device, fingerprint, found_us)"
                     " VALUES (?, ?, ?, ?, ?, ?, ?)",
                     sql_text(file->path), sql_text(file->stamp.written), sql_text(file->stamp.touched),
                     sql_text(track ? track->id : ""), sql_int(file->on_other_device),
                     sql_text(file->fingerprint), sql_int(clock_wall_us()));
    *key = database_last_id(db);
    return ok;
}

/* The track goes with the last of its copies. */
bool file_table_remove(Database *db, int64_t key, int64_t scan_began_us, Error *err)
{
    Rows rows =
        DATABASE_QUERY(db,
                       "SELECT id FROM files WHERE id = (SELECT id FROM files WHERE key = ? AND id != '')"
                       " GROUP BY id HAVING count(*) = 1",
                       sql_int(key));
    char *id = text_duplicate(rows_next(&rows) ? rows_text(&rows, 0) : NULL);
    bool ok = rows_end(&rows, err) &&
              DATABASE_RUN(
                  db, err,
                  "INSERT OR REPLACE INTO former_ids SELECT id, files.path, fingerprint, duration, title, ?"
                  " FROM files JOIN tracks USING (id) WHERE files.key = ?",
                  sql_int(scan_began_us), sql_int(key)) &&
              index_remove(db, id, err) &&
              DATABASE_RUN(db, err, "DELETE FROM files WHERE key = ?", sql_int(key));
    free(id);
    return ok;
}

/* A song that was there all along under another title is a different edit, and not the moved file. */
static bool find_moved(Database *db, const char *id, Track *out, Error *err)
{
    Rows rows =
        DATABASE_QUERY(db,
                       "SELECT files.id FROM former_ids AS former JOIN files USING (fingerprint)"
                       " JOIN tracks ON tracks.id = files.id WHERE former.id = ? AND fingerprint != ''"
                       " AND (found_us >= lost_us OR tracks.title = former.title)"
                       " AND " LASTS_AS_LONG_AS(
                           "tracks.duration") " ORDER BY tracks.title = former.title DESC, found_us LIMIT 1",
                       sql_text(id));
    char *moved_id = text_duplicate(rows_next(&rows) ? rows_text(&rows, 0) : id);
    bool ok = rows_end(&rows, err) && index_get(db, moved_id, out, err);
    free(moved_id);
    return ok;
}

bool file_table_find(Database *db, const char *id, IndexedTrack *out, Error *err)
{
    if (!index_get(db, id, &out->track, err) && !find_moved(db, id, &out->track, err)) return false;
    Rows rows =
        DATABASE_QUERY(db, "SELECT path, stamp, touched FROM files WHERE id = ?", sql_text(out->track.id));
    while (rows_next(&rows)) {
        IndexedFile file = {.path = text_duplicate(rows_text(&rows, 0))};
        text_copy(file.stamp.written, sizeof file.stamp.written, rows_text(&rows, 1));
        text_copy(file.stamp.touched, sizeof file.stamp.touched, rows_text(&rows, 2));
        LIST_PUSH(&out->copies, file);
    }
    return rows_end(&rows, err);
}

void indexed_track_release(IndexedTrack *indexed)
{
    LIST_EACH(copy, &indexed->copies) free(copy->path);
    LIST_RELEASE(&indexed->copies);
}

bool file_table_each(Database *db, SongVisitor *visit, void *context, Error *err)
{
    enum { PATH = INDEX_TRACK_COLUMN_COUNT, WRITTEN, TOUCHED, FOUND };
    Rows rows = database_query(
        db,
        "SELECT " INDEX_TRACK_COLUMNS ", file, stamp, touched, found_us FROM"
        " (SELECT id, path AS file, stamp, touched, found_us FROM files) CROSS JOIN tracks USING (id)",
        NULL, 0);
    while (rows_next(&rows)) {
        IndexedSong song = {index_read_track(&rows), rows_text(&rows, PATH),
                            .found_us = rows_int(&rows, FOUND)};
        FileStamp stamp;
        text_copy(stamp.written, sizeof stamp.written, rows_text(&rows, WRITTEN));
        text_copy(stamp.touched, sizeof stamp.touched, rows_text(&rows, TOUCHED));
        file_stamp_digest(&stamp, song.stamp);
        visit(context, &song);
    }
    return rows_end(&rows, err);
}
