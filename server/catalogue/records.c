#include "server/catalogue/records.h"

#include <pthread.h>
#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/database.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/pipeline/identity.h"
#include "server/catalogue/pack.h"
#include "server/folder/folder.h"
#include "server/store/salvage.h"

#define DAMAGE_MARK "catalogue-needs-repair"
#define REPAIRED_FILE "catalogue-repairing.db"

enum { ABSENCE_KEPT_S = 90 * 24 * 3600, MOST_REMOTE_TRACKS = 20000 };

/* The timelines have a table of their own, so that reading every summary passes none of their pages. */
static const char *const migrations[] = {
    "CREATE TABLE timelines (recording TEXT PRIMARY KEY, bytes BLOB NOT NULL);"
    "CREATE TABLE recordings (recording TEXT PRIMARY KEY, analyzer TEXT NOT NULL, fingerprint TEXT NOT NULL,"
    "  duration REAL, tempo REAL, meter INTEGER, loudness REAL, energy REAL, tonic INTEGER, is_minor INTEGER,"
    "  key_confidence REAL, stars BLOB) WITHOUT ROWID;"
    "CREATE INDEX recordings_by_fingerprint ON recordings (fingerprint);"
    "CREATE TABLE tracks (id TEXT PRIMARY KEY, stamp TEXT NOT NULL, recording TEXT NOT NULL, added_s INTEGER,"
    "  title TEXT, artist TEXT, album TEXT, album_artist TEXT, genre TEXT, isrc TEXT, disc INTEGER,"
    "  track INTEGER, sha256 TEXT NOT NULL);"
    "CREATE INDEX tracks_by_recording ON tracks (recording);"
    "CREATE TABLE absences (id TEXT PRIMARY KEY, since_s INTEGER NOT NULL);",
};

#define SELECT_RECORDS                                                                                       \
    "SELECT id, stamp, analyzer = ?, added_s, recording, duration, tempo, meter, loudness, energy, tonic,"   \
    " is_minor, key_confidence, stars, title, artist, album, album_artist, genre, isrc, disc, track, sha256" \
    " FROM tracks JOIN recordings USING (recording)"

typedef struct {
    pthread_mutex_t lock;
    Database *db; /* NULL while the file cannot be opened, as on a full disk */
} Connection;

struct Records {
    char *folder;
    char analyzer[HASH_HEX_SIZE];
    Connection reader, writer;
    atomic_int last_failure;
};

static Database *open_file(const char *folder, const char *name, DatabaseOpts opts, Error *err)
{
    char *path = text_format("%s/%s", folder, name);
    opts.path = path;
    opts.migrations = migrations;
    opts.migration_count = COUNT_OF(migrations);
    Database *db = database_open(&opts, err);
    free(path);
    return db;
}

/* What cannot be read is analysed again. The damaged file stays until its replacement is whole. */
static void repair(const char *folder)
{
    log_warn("catalogue: %s/" CATALOGUE_FILE " is damaged; keeping what can be read of it", folder);
    char *from = text_format("%s/" REPAIRED_FILE, folder), *to = text_format("%s/" CATALOGUE_FILE, folder);
    database_remove(from);
    Error err = {0};
    Database *copy = open_file(folder, REPAIRED_FILE, (DatabaseOpts){0}, &err);
    Database *damaged = copy ? open_file(folder, CATALOGUE_FILE,
                                         (DatabaseOpts){.read_only = true, .tolerates_damage = true}, &err)
                             : NULL;
    bool ok =
        ((damaged && salvage_database(damaged, copy, &err)) || (copy && err.code == ERROR_DAMAGED)) &&
        database_script(copy,
                        "DELETE FROM recordings WHERE recording NOT IN (SELECT recording FROM timelines);"
                        "PRAGMA wal_checkpoint(TRUNCATE)",
                        &err);
    database_close(damaged);
    database_close(copy);
    if (ok) folder_remove(folder, CATALOGUE_FILE "-wal", NULL);
    if (ok && (rename(from, to) == 0 || error_set_errno(&err, "cannot replace %s", to)))
        folder_remove(folder, DAMAGE_MARK, NULL);
    else
        log_error("catalogue: the repair is put off until the next start: %s", err.msg);
    database_remove(from);
    free(from);
    free(to);
}

/* Returns `ok`. */
static bool note_outcome(Records *records, bool ok, const Error *err)
{
    if (ok || atomic_exchange(&records->last_failure, (int)err->code) == (int)err->code) return ok;
    log_warn("catalogue: %s%s", err->msg, err->code == ERROR_DAMAGED ? "; a restart repairs it" : "");
    if (err->code == ERROR_DAMAGED) folder_write_line(records->folder, DAMAGE_MARK, err->msg, NULL);
    return false;
}

static Database *take(Records *records, Connection *connection, Error *err)
{
    pthread_mutex_lock(&connection->lock);
    if (!connection->db) connection->db = open_file(records->folder, CATALOGUE_FILE, (DatabaseOpts){0}, err);
    return connection->db;
}

static bool finish(Records *records, Connection *connection, bool ok, const Error *err)
{
    pthread_mutex_unlock(&connection->lock);
    return note_outcome(records, ok, err);
}

Records *records_open(const char *folder, const Analyzer *analyzer, Error *err)
{
    Error cause = {0};
    Database *db = open_file(folder, CATALOGUE_FILE, (DatabaseOpts){0}, &cause);
    database_close(db);
    if (!db && cause.code == ERROR_VERSION) {
        error_fill(err, cause.code, "%s", cause.msg);
        return NULL;
    }
    if ((!db && cause.code == ERROR_DAMAGED) || folder_has(folder, DAMAGE_MARK)) repair(folder);
    Records *records = NEW(Records);
    records->folder = text_duplicate(folder);
    analysis_identify("", analyzer, records->analyzer);
    pthread_mutex_init(&records->reader.lock, NULL);
    pthread_mutex_init(&records->writer.lock, NULL);
    return records;
}

void records_close(Records *records)
{
    if (!records) return;
    database_close(records->reader.db);
    database_close(records->writer.db);
    free(records->folder);
    free(records);
}

static bool put_recording(Database *db, const char *analyzer, const Findings *findings, Error *err)
{
    const TrackSummary *summary = &findings->summary;
    const SongSummary *song = &summary->song;
    return DATABASE_RUN(db, err, "INSERT OR REPLACE INTO timelines VALUES (?, ?)",
                        sql_text(summary->recording),
                        sql_blob(findings->timeline.items, findings->timeline.count)) &&
           DATABASE_RUN(
               db, err, "INSERT OR REPLACE INTO recordings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               sql_text(summary->recording), sql_text(analyzer), sql_text(findings->fingerprint),
               sql_real(song->duration_s), sql_real(song->tempo), sql_int(song->meter),
               sql_real(song->loudness), sql_real(song->energy),
               sql_int(song->key.found ? song->key.tonic : -1), sql_int(song->key.is_minor),
               sql_real(song->key.confidence), sql_blob(summary->stars_tenths, sizeof summary->stars_tenths));
}

/* A track that comes from the store has lost its ISRC. */
static bool put_track(Database *db, const Track *track, const char *stamp, const Findings *findings,
                      Error *err)
{
    const Track *named = track->source == SOURCE_LIBRARY ? &(const Track){0} : track;
    return DATABASE_RUN(db, err,
                        "INSERT OR REPLACE INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?,"
                        " coalesce(nullif(?, ''), (SELECT isrc FROM tracks WHERE id = ?1)), ?, ?, ?)",
                        sql_text(track->id), sql_text(stamp), sql_text(findings->summary.recording),
                        sql_int(clock_wall_us() / US_PER_SECOND), sql_text(named->title),
                        sql_text(named->artist), sql_text(named->album), sql_text(named->album_artist),
                        sql_text(named->genre), sql_text(named->isrc), sql_int(named->disc_number),
                        sql_int(named->track_number), sql_text(findings->sha256));
}

static bool drop_recording(Database *db, const char *recording, Error *err)
{
    return DATABASE_RUN(db, err, "DELETE FROM recordings WHERE recording = ?", sql_text(recording)) &&
           DATABASE_RUN(db, err, "DELETE FROM timelines WHERE recording = ?", sql_text(recording));
}

/* The track's recording, unless another track has it too, or it is `kept`. */
static bool drop_sole_recording(Database *db, const char *track_id, const char *kept, Error *err)
{
    Rows rows = DATABASE_QUERY(db,
                               "SELECT recording FROM tracks WHERE recording != ? AND recording ="
                               " (SELECT recording FROM tracks WHERE id = ?) GROUP BY 1 HAVING count(*) = 1",
                               sql_text(kept), sql_text(track_id));
    char recording[HASH_HEX_SIZE];
    text_copy(recording, sizeof recording, rows_next(&rows) ? rows_text(&rows, 0) : "");
    return rows_end(&rows, err) && (!*recording || drop_recording(db, recording, err));
}

bool records_put(Records *records, const Track *track, const char *stamp, const Findings *findings)
{
    Error err = {0};
    Database *db = take(records, &records->writer, &err);
    bool ok = db && database_begin(db, &err) &&
              drop_sole_recording(db, track->id, findings->summary.recording, &err) &&
              (!findings->timeline.count || put_recording(db, records->analyzer, findings, &err)) &&
              put_track(db, track, stamp, findings, &err);
    return finish(records, &records->writer, db && database_finish(db, ok, &err), &err);
}

static bool drop_track(Database *db, const char *track_id, Error *err)
{
    return drop_sole_recording(db, track_id, "", err) &&
           DATABASE_RUN(db, err, "DELETE FROM tracks WHERE id = ?", sql_text(track_id));
}

void records_forget(Records *records, const char *track_id)
{
    Error err = {0};
    Database *db = take(records, &records->writer, &err);
    bool ok = db && database_begin(db, &err) && database_finish(db, drop_track(db, track_id, &err), &err);
    finish(records, &records->writer, ok, &err);
}

static TrackRecord read_record(const Rows *rows)
{
    int64_t tonic = rows_int(rows, 10);
    TrackRecord record = {.is_current = rows_int(rows, 2),
                          .added_s = rows_int(rows, 3),
                          .summary.song = {.duration_s = rows_real(rows, 5),
                                           .tempo = rows_real(rows, 6),
                                           .meter = (int)rows_int(rows, 7),
                                           .loudness = (float)rows_real(rows, 8),
                                           .energy = (float)rows_real(rows, 9)}};
    if (tonic >= 0 && tonic < PITCH_CLASSES)
        record.summary.song.key = (SongKey){true, (int)tonic, rows_int(rows, 11), (float)rows_real(rows, 12)};
    text_copy(record.track_id, sizeof record.track_id, rows_text(rows, 0));
    text_copy(record.stamp, sizeof record.stamp, rows_text(rows, 1));
    text_copy(record.summary.recording, sizeof record.summary.recording, rows_text(rows, 4));
    text_copy(record.sha256, sizeof record.sha256, rows_text(rows, 22));
    size_t size = 0;
    const void *stars = rows_blob(rows, 13, &size);
    memcpy(record.summary.stars_tenths, stars, MIN(size, sizeof record.summary.stars_tenths));
    record.is_current &= size == sizeof record.summary.stars_tenths; /* a mode has been added since */
    return record;
}

static bool read_names(const Rows *rows, Track *out)
{
    TrackId id;
    if (text_starts_with(rows_text(rows, 0), "library-") || !track_id_parse(rows_text(rows, 0), &id, NULL))
        return false;
    track_init(out, id.source, id.item);
    char *const texts[] = {out->title, out->artist, out->album, out->album_artist, out->genre};
    for (int i = 0; i < (int)COUNT_OF(texts); i++) track_set_text(texts[i], rows_text(rows, 14 + i));
    text_copy(out->isrc, sizeof out->isrc, rows_text(rows, 19));
    out->disc_number = (int)rows_int(rows, 20);
    out->track_number = (int)rows_int(rows, 21);
    return true;
}

bool records_find(Records *records, const char *track_id, TrackRecord *out)
{
    Error err = {0};
    Database *db = take(records, &records->reader, &err);
    if (!db) return finish(records, &records->reader, false, &err);
    Rows rows =
        DATABASE_QUERY(db, SELECT_RECORDS " WHERE id = ?", sql_text(records->analyzer), sql_text(track_id));
    bool found = rows_next(&rows);
    if (found) *out = read_record(&rows);
    return finish(records, &records->reader, rows_end(&rows, &err), &err) && found;
}

void records_each(Records *records, RecordVisitor *visit, void *context)
{
    Error err = {0};
    Connection own = {.lock = PTHREAD_MUTEX_INITIALIZER};
    bool ok = take(records, &own, &err) != NULL;
    if (ok) {
        Rows rows = DATABASE_QUERY(own.db, SELECT_RECORDS, sql_text(records->analyzer));
        for (Track track; rows_next(&rows);) {
            TrackRecord record = read_record(&rows);
            visit(context, &record, read_names(&rows, &track) ? &track : NULL);
        }
        ok = rows_end(&rows, &err);
    }
    finish(records, &own, ok, &err);
    database_close(own.db);
}

/* The statement takes the analyser and the hash. Its first column goes in *bytes, if that is not NULL. */
static bool find_current(Records *records, const char *sql, const char *hash, ByteList *bytes)
{
    Error err = {0};
    Database *db = take(records, &records->reader, &err);
    if (!db) return finish(records, &records->reader, false, &err);
    Rows rows = DATABASE_QUERY(db, sql, sql_text(records->analyzer), sql_text(hash));
    bool found = rows_next(&rows);
    if (found && bytes) {
        size_t size = 0;
        const void *blob = rows_blob(&rows, 0, &size);
        LIST_APPEND(bytes, blob, size);
    }
    return finish(records, &records->reader, rows_end(&rows, &err), &err) && found;
}

bool records_has_fingerprint(Records *records, const char *fingerprint)
{
    return find_current(records, "SELECT 1 FROM recordings WHERE analyzer = ? AND fingerprint = ?",
                        fingerprint, NULL);
}

bool records_has_recording(Records *records, const char *recording)
{
    return find_current(records, "SELECT 1 FROM recordings WHERE analyzer = ? AND recording = ?", recording,
                        NULL);
}

bool records_load_timeline(Records *records, const char *recording, Timeline *out)
{
    ByteList packed = {0};
    bool found = find_current(records,
                              "SELECT bytes FROM recordings LEFT JOIN timelines USING (recording)"
                              " WHERE analyzer = ? AND recording = ?",
                              recording, &packed);
    bool ok = found && timeline_unpack(packed.items, packed.count, out);
    LIST_RELEASE(&packed);
    if (!found || ok) return ok;
    /* Damaged, so the next analysis must replace it. */
    Error err = {0};
    Database *db = take(records, &records->writer, &err);
    finish(records, &records->writer, db && drop_recording(db, recording, &err), &err);
    return false;
}

/* Tracks that have come back are left with a negative time, and so removed from the absences. */
static bool note_absences(Database *db, const TextList *ids, int64_t now_s, Error *err)
{
    bool ok = database_script(db, "UPDATE absences SET since_s = -since_s", err);
    LIST_EACH(id, ids)
        ok = ok && DATABASE_RUN(
                       db, err,
                       "INSERT INTO absences VALUES (?, ?) ON CONFLICT DO UPDATE SET since_s = abs(since_s)",
                       sql_text(*id), sql_int(now_s));
    return ok && database_script(db, "DELETE FROM absences WHERE since_s < 0", err);
}

/* A recording that no track leads to stays, since after a repair its track may yet be found again. */
static bool drop_old_tracks(Database *db, int64_t now_s, Error *err)
{
    TextList ids = {0};
    Rows rows =
        DATABASE_QUERY(db,
                       "SELECT id FROM absences WHERE since_s < ? UNION ALL SELECT id FROM"
                       " (SELECT id FROM tracks WHERE id NOT GLOB 'library-*' AND id NOT GLOB 'upload-*'"
                       " ORDER BY added_s DESC LIMIT -1 OFFSET ?)",
                       sql_int(now_s - ABSENCE_KEPT_S), sql_int(MOST_REMOTE_TRACKS));
    while (rows_next(&rows)) LIST_PUSH(&ids, text_duplicate(rows_text(&rows, 0)));
    bool ok = rows_end(&rows, err);
    LIST_EACH(id, &ids) ok = ok && drop_track(db, *id, err);
    text_list_release(&ids);
    return ok;
}

void records_tidy(Records *records, const TextList *absent_ids, int64_t now_s)
{
    Error err = {0};
    Database *db = take(records, &records->writer, &err);
    bool ok = db && database_begin(db, &err) && note_absences(db, absent_ids, now_s, &err) &&
              drop_old_tracks(db, now_s, &err);
    finish(records, &records->writer, db && database_finish(db, ok, &err), &err);
}
