/* The table of tracks, and who uploaded which. */
#include "server/store/internal.h"

#include "common/base/text.h"
#include "server/store/opus_copies.h"

static void read_audio_columns(const Rows *rows, StoredTrack *out)
{
    out->audio_id = rows_int(rows, 5);
    out->size_bytes = rows_int(rows, 6);
    text_copy(out->sha256, sizeof out->sha256, rows_text(rows, 7));
}

static bool read_opus_copy(const Rows *rows, StoredTrack *out)
{
    *out = (StoredTrack){.track.cached = true};
    read_audio_columns(rows, out);
    return true;
}

bool store_track_from_row(const Rows *rows, StoredTrack *out)
{
    TrackId id;
    if (!track_id_parse(rows_text(rows, 0), &id, NULL) || !track_init(&out->track, id.source, id.item))
        return false;
    track_set_text(out->track.title, rows_text(rows, 1));
    track_set_text(out->track.artist, rows_text(rows, 2));
    track_set_text(out->track.album, rows_text(rows, 3));
    out->track.duration_s = rows_real(rows, 4);
    read_audio_columns(rows, out);
    text_copy(out->stamp, sizeof out->stamp, rows_text(rows, 8));
    text_copy(out->recording, sizeof out->recording, rows_text(rows, 9));
    text_copy(out->extension, sizeof out->extension, rows_text(rows, 10));
    track_set_text(out->track.album_artist, rows_text(rows, 11));
    track_set_text(out->track.genre, rows_text(rows, 12));
    out->track.disc_number = (int)rows_int(rows, 13);
    out->track.track_number = (int)rows_int(rows, 14);
    out->track.cached = id.source != SOURCE_LIBRARY || rows_int(rows, 15);
    return true;
}

static bool find_track(Database *db, const char *id, StoredTrack *out, Error *err)
{
    Rows rows =
        DATABASE_QUERY(db, "SELECT " TRACK_COLUMNS ", " HAS_CHUNKS " FROM tracks WHERE id = ?", sql_text(id));
    bool found = rows_next(&rows) &&
                 (text_starts_with(id, OPUS_COPY_PREFIX) ? read_opus_copy : store_track_from_row)(&rows, out);
    return rows_end(&rows, err) &&
           (found || error_set(err, ERROR_NOT_FOUND, "this server holds no track %s", id));
}

bool store_find(Store *store, const char *id, StoredTrack *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    return store_finish(store, reader, find_track(reader->db, id, out, err), err);
}

bool store_find_stamp(Store *store, const char *id, int64_t *audio_id, char stamp[static STORE_STAMP_SIZE])
{
    Error err;
    LockedDatabase *reader = store_take_reader(store);
    Rows rows = DATABASE_QUERY(reader->db, "SELECT audio_id, stamp FROM tracks WHERE id = ?", sql_text(id));
    bool found = rows_next(&rows);
    if (found) {
        *audio_id = rows_int(&rows, 0);
        text_copy(stamp, STORE_STAMP_SIZE, rows_text(&rows, 1));
    }
    return store_finish(store, reader, rows_end(&rows, &err), &err) && found;
}

void store_note_use(Store *store, const char *id)
{
    pthread_mutex_lock(&store->holds_lock);
    char *moved = NULL;
    size_t kept = 0;
    LIST_EACH(used, &store->used) {
        if (text_equal(*used, id))
            moved = *used;
        else
            store->used.items[kept++] = *used;
    }
    store->used.count = kept;
    LIST_PUSH(&store->used, moved ? moved : text_duplicate(id));
    pthread_mutex_unlock(&store->holds_lock);
    store->needs_upkeep = true;
}

bool store_hold(Store *store, const char *id, StoredTrack *out, Error *err)
{
    /* Locked across the look-up, or the audio could be swept between finding and holding. */
    pthread_mutex_lock(&store->holds_lock);
    bool found = store_find(store, id, out, err);
    if (found) LIST_PUSH(&store->holds, out->audio_id);
    pthread_mutex_unlock(&store->holds_lock);
    if (found) store_note_use(store, id);
    return found;
}

void store_let_go(Store *store, int64_t audio_id)
{
    pthread_mutex_lock(&store->holds_lock);
    LIST_EACH(hold, &store->holds) {
        if (*hold != audio_id) continue;
        *hold = store->holds.items[--store->holds.count];
        break;
    }
    pthread_mutex_unlock(&store->holds_lock);
    store->needs_upkeep = true;
}

bool store_is_held(Store *store, int64_t audio_id)
{
    bool held = false;
    pthread_mutex_lock(&store->holds_lock);
    LIST_EACH(hold, &store->holds) held |= *hold == audio_id;
    pthread_mutex_unlock(&store->holds_lock);
    return held;
}

static bool put_track(Database *db, const StoredTrack *stored, Error *err)
{
    const Track *track = &stored->track;
    return DATABASE_RUN(
        db, err,
        "INSERT INTO tracks (" TRACK_COLUMNS ", is_upload, use_order)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, " NEXT_USE_ORDER ")"
        " ON CONFLICT (id) DO UPDATE SET (audio_id, size, sha256, stamp, recording, extension)"
        " = (?6, ?7, ?8, ?9, ?10, ?11)",
        sql_text(track->id), sql_text(track->title), sql_text(track->artist), sql_text(track->album),
        sql_real(track->duration_s), sql_int(stored->audio_id), sql_int(stored->size_bytes),
        sql_text(stored->sha256), sql_text(stored->stamp), sql_text(stored->recording),
        sql_text(stored->extension), sql_text(track->album_artist), sql_text(track->genre),
        sql_int(track->disc_number), sql_int(track->track_number), sql_int(track->source == SOURCE_UPLOAD));
}

static bool announce(Store *store, const char *id, Error *err)
{
    StoredTrack stored;
    if (!find_track(store->writer.db, id, &stored, err)) return false;
    if (stored.track.cached) store->opts.listener.added(store->opts.listener.context, &stored.track);
    return true;
}

bool store_commit_download(Store *store, const StoredTrack *stored, Error *err)
{
    LockedDatabase *writer = store_take_writer(store);
    /* Earlier uses are recorded first, so that this track comes after them. */
    bool ok = store_record_uses(store, err) && put_track(writer->db, stored, err) &&
              announce(store, stored->track.id, err) && store_enforce_limits(store, err);
    return store_finish(store, writer, ok, err);
}

static bool put_uploader(Database *db, const char *id, int64_t token_id, Error *err)
{
    return DATABASE_RUN(db, err,
                        "INSERT OR IGNORE INTO uploaders SELECT id, ?, audio_id FROM tracks WHERE id = ?",
                        sql_int(token_id), sql_text(id));
}

/* An upload exists nowhere else, so it must outlast a power cut as well as a crash. */
static bool put_upload(Database *db, const StoredTrack *stored, int64_t token_id, Error *err)
{
    const char *id = stored->track.id;
    bool ok = database_script(db, "PRAGMA synchronous = FULL", err) && database_begin(db, err) &&
              put_track(db, stored, err) && put_uploader(db, id, token_id, err) &&
              DATABASE_RUN(db, err, "UPDATE uploaders SET audio_id = ? WHERE track_id = ?",
                           sql_int(stored->audio_id), sql_text(id));
    ok = database_finish(db, ok, err);
    database_script(db, "PRAGMA synchronous = NORMAL", NULL);
    return ok;
}

bool store_commit_upload(Store *store, const StoredTrack *stored, int64_t token_id, Error *err)
{
    LockedDatabase *writer = store_take_writer(store);
    bool ok = put_upload(writer->db, stored, token_id, err) && announce(store, stored->track.id, err) &&
              store_enforce_limits(store, err);
    return store_finish(store, writer, ok, err);
}

bool store_add_uploader(Store *store, const char *id, int64_t token_id, Error *err)
{
    StoredTrack stored;
    LockedDatabase *writer = store_take_writer(store);
    bool ok = find_track(writer->db, id, &stored, err) && put_uploader(writer->db, id, token_id, err);
    return store_finish(store, writer, ok, err);
}

bool store_identify(Store *store, const StoredTrack *stored, Error *err)
{
    LockedDatabase *writer = store_take_writer(store);
    bool ok = DATABASE_RUN(writer->db, err,
                           "UPDATE tracks SET (recording, extension, duration) = (?1, ?2, ?3)"
                           " WHERE audio_id = ?4 AND (recording, extension, duration) != (?1, ?2, ?3)",
                           sql_text(stored->recording), sql_text(stored->extension),
                           sql_real(stored->track.duration_s), sql_int(stored->audio_id));
    if (ok && database_changes(writer->db) > 0)
        ok = announce(store, stored->track.id, err) &&
             store_drop_version_1_timelines(writer->db, stored->audio_id, err);
    return store_finish(store, writer, ok, err);
}

bool store_remove_track(Store *store, const char *id, Error *err)
{
    if (!DATABASE_RUN(store->writer.db, err, "DELETE FROM tracks WHERE id = ?", sql_text(id))) return false;
    store->opts.listener.removed(store->opts.listener.context, id);
    store->needs_upkeep = true;
    return true;
}

bool store_evict(Store *store, int64_t audio_id, Error *err)
{
    char id[TRACK_ID_SIZE];
    LockedDatabase *writer = store_take_writer(store);
    Rows rows =
        DATABASE_QUERY(writer->db, "SELECT id, is_upload FROM tracks WHERE audio_id = ?", sql_int(audio_id));
    bool found = rows_next(&rows), is_upload = found && rows_int(&rows, 1);
    if (found) text_copy(id, sizeof id, rows_text(&rows, 0));
    bool ok = rows_end(&rows, err) &&
              (!is_upload || error_set(err, ERROR_FORBIDDEN, "an upload is never evicted")) &&
              (!found || store_remove_track(store, id, err));
    return store_finish(store, writer, ok, err);
}

static bool forget(Store *store, const char *id, Error *err)
{
    StoredTrack stored;
    return find_track(store->writer.db, id, &stored, err) && store_remove_track(store, id, err) &&
           DATABASE_RUN(store->writer.db, err, "DELETE FROM tracks WHERE id = '" OPUS_COPY_PREFIX "' || ?",
                        sql_text(stored.sha256)) &&
           DATABASE_RUN(store->writer.db, err,
                        "DELETE FROM analyses WHERE recording = ?1"
                        " AND NOT EXISTS (SELECT 1 FROM tracks WHERE recording = ?1)",
                        sql_text(stored.recording)) &&
           store_enforce_limits(store, err);
}

bool store_forget(Store *store, const char *id, Error *err)
{
    LockedDatabase *writer = store_take_writer(store);
    return store_finish(store, writer, forget(store, id, err), err);
}

static bool withdraw(Store *store, const char *id, int64_t token_id, Error *err)
{
    Database *db = store->writer.db;
    Rows rows = DATABASE_QUERY(db, "SELECT total(token_id = ?), count(*) FROM uploaders WHERE track_id = ?",
                               sql_int(token_id), sql_text(id));
    bool is_uploader = rows_next(&rows) && rows_int(&rows, 0),
         is_last = is_uploader && rows_int(&rows, 1) == 1;
    if (!rows_end(&rows, err)) return false;
    if (!is_uploader)
        return error_set(err, ERROR_FORBIDDEN,
                         "only the owner's token, or the token that uploaded a track, can delete it");
    return is_last ? forget(store, id, err)
                   : DATABASE_RUN(db, err, "DELETE FROM uploaders WHERE track_id = ? AND token_id = ?",
                                  sql_text(id), sql_int(token_id));
}

bool store_withdraw_upload(Store *store, const char *id, int64_t token_id, Error *err)
{
    LockedDatabase *writer = store_take_writer(store);
    return store_finish(store, writer, withdraw(store, id, token_id, err), err);
}
