#include "server/store/internal.h"

#include "common/base/clock.h"
#include "common/base/text.h"

bool store_track_from_row(const Rows *rows, StoredTrack *out)
{
    TrackId id;
    if (!track_id_parse(rows_text(rows, 0), &id, NULL) || !track_init(&out->track, id.source, id.item))
        return false;
    track_set_text(out->track.title, rows_text(rows, 1));
    track_set_text(out->track.artist, rows_text(rows, 2));
    track_set_text(out->track.album, rows_text(rows, 3));
    out->track.duration_s = rows_real(rows, 4);
    out->track.cached = id.source != SOURCE_LIBRARY || rows_int(rows, 8);
    out->audio_id = rows_int(rows, 5);
    out->size_bytes = rows_int(rows, 6);
    text_copy(out->sha256, sizeof out->sha256, rows_text(rows, 7));
    return true;
}

static bool find_track(Database *db, const char *id, StoredTrack *out, Error *err)
{
    Rows rows =
        DATABASE_QUERY(db, "SELECT " TRACK_COLUMNS ", " HAS_CHUNKS " FROM tracks WHERE id = ?", sql_text(id));
    bool found = rows_next(&rows) && store_track_from_row(&rows, out);
    return rows_end(&rows, err) &&
           (found || error_set(err, ERROR_NOT_FOUND, "this server holds no track %s", id));
}

bool store_find(Store *store, const char *id, StoredTrack *out, Error *err)
{
    Connection *reader = store_take_reader(store);
    return store_finish(store, reader, find_track(reader->db, id, out, err), err);
}

static void remove_once(AudioIdList *list, int64_t audio_id)
{
    LIST_EACH(item, list) {
        if (*item != audio_id) continue;
        memmove(item, item + 1, (size_t)(&LIST_LAST(list) - item) * sizeof *item);
        list->count--;
        return;
    }
}

bool store_hold(Store *store, const char *id, StoredTrack *out, Error *err)
{
    /* Locked across the look-up, or the audio could be swept between finding and holding. */
    pthread_mutex_lock(&store->holds_lock);
    bool found = store_find(store, id, out, err);
    if (found) {
        LIST_PUSH(&store->holds, out->audio_id);
        remove_once(&store->used, out->audio_id);
        LIST_PUSH(&store->used, out->audio_id);
    }
    pthread_mutex_unlock(&store->holds_lock);
    return found;
}

void store_let_go(Store *store, int64_t audio_id)
{
    pthread_mutex_lock(&store->holds_lock);
    remove_once(&store->holds, audio_id);
    pthread_mutex_unlock(&store->holds_lock);
    store->needs_upkeep = true;
}

void store_note_use(Store *store, const char *id)
{
    StoredTrack stored = {0};
    if (store_hold(store, id, &stored, &(Error){0})) store_let_go(store, stored.audio_id);
}

static bool insert_track(Database *db, const StoredTrack *stored, Error *err)
{
    const Track *track = &stored->track;
    return DATABASE_RUN(db, err,
                        "INSERT INTO tracks (" TRACK_COLUMNS ", is_upload, used_us)"
                        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        sql_text(track->id), sql_text(track->title), sql_text(track->artist),
                        sql_text(track->album), sql_real(track->duration_s), sql_int(stored->audio_id),
                        sql_int(stored->size_bytes), sql_text(stored->sha256),
                        sql_int(track->source == SOURCE_UPLOAD), sql_int(clock_wall_us()));
}

/* An upload exists nowhere else, so it must outlast a power cut as well as a crash. */
static bool insert_upload(Store *store, Database *db, const StoredTrack *stored, Error *err)
{
    bool ok = store_upload_fits(store, db, stored->size_bytes, err) &&
              database_script(db, "PRAGMA synchronous = FULL", err) && insert_track(db, stored, err);
    database_script(db, "PRAGMA synchronous = NORMAL", NULL);
    return ok;
}

static bool announce(Store *store, Database *db, const char *id, Error *err)
{
    StoredTrack stored;
    if (!find_track(db, id, &stored, err)) return false;
    if (stored.track.cached) store->opts.listener.added(store->opts.listener.context, &stored.track);
    return true;
}

bool store_commit(Store *store, const StoredTrack *stored, Error *err)
{
    Connection *writer = store_take_writer(store);
    bool ok = stored->track.source == SOURCE_UPLOAD
                  ? insert_upload(store, writer->db, stored, err)
                  : insert_track(writer->db, stored, err) && store_evict_to_cap(store, err);
    return store_finish(store, writer, ok && announce(store, writer->db, stored->track.id, err), err);
}

bool store_set_duration(Store *store, const char *id, double duration_s, Error *err)
{
    Connection *writer = store_take_writer(store);
    bool ok =
        DATABASE_RUN(writer->db, err, "UPDATE tracks SET duration = ?1 WHERE id = ?2 AND duration != ?1",
                     sql_real(duration_s), sql_text(id)) &&
        (database_changes(writer->db) == 0 || announce(store, writer->db, id, err));
    return store_finish(store, writer, ok, err);
}

bool store_remove_track(Store *store, const char *id, Error *err)
{
    if (!DATABASE_RUN(store->writer.db, err, "DELETE FROM tracks WHERE id = ?", sql_text(id))) return false;
    store->opts.listener.removed(store->opts.listener.context, id);
    store->needs_upkeep = true;
    return true;
}

bool store_forget(Store *store, const char *id, Error *err)
{
    StoredTrack stored;
    Connection *writer = store_take_writer(store);
    bool ok = find_track(writer->db, id, &stored, err) && store_remove_track(store, id, err);
    return store_finish(store, writer, ok, err);
}
