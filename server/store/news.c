/* What has happened on the boards, and the songs of the day. */
#include "server/store/board_rows.h"

enum { MOST_NEWS = 20, DAYS_REMEMBERED = 30 };

#define IS_NOT_DELETED "(s.track_id NOT GLOB 'upload-*' OR s.track_id IN (SELECT id FROM tracks))"

/* Of several runs that took the same record, the last. The reader's score is their best. */
static Rows query_beaten(Database *db, int64_t player_id, int64_t since_id)
{
    return DATABASE_QUERY(
        db,
        "SELECT " FULL_SCORE_COLUMNS ", own.points" FULL_SCORE_TABLES
        " CROSS JOIN scores own ON own.course = s.course AND own.player_id = ?1 AND own.is_best"
        " WHERE s.id IN (SELECT max(id) FROM scores"
        "   WHERE took_from AND took_from = ?1 AND id > ?2 GROUP BY course)"
        " AND own.points < s.points AND " IS_NOT_DELETED " ORDER BY s.id DESC LIMIT ?3",
        sql_int(player_id), sql_int(since_id), sql_int(MOST_NEWS));
}

static Rows query_playing(Database *db, int64_t player_id)
{
    return DATABASE_QUERY(db,
                          "SELECT " FULL_SCORE_COLUMNS ", 0" FULL_SCORE_TABLES
                          " WHERE s.id IN (SELECT (SELECT max(id) FROM scores WHERE player_id = players.id)"
                          "   FROM players WHERE id != ?)"
                          " AND " IS_NOT_DELETED " ORDER BY s.id DESC LIMIT ?",
                          sql_int(player_id), sql_int(MOST_NEWS));
}

/* The cursor is read first, so a score that arrives meanwhile may be told twice, but is never missed. */
bool store_news(Store *store, int64_t player_id, int64_t since_id, News *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    Database *db = reader->db;
    bool ok =
        rows_number(database_query(db, "SELECT seq FROM sqlite_sequence WHERE name = 'scores'", NULL, 0),
                    &out->latest_id, err) &&
        full_scores_from_rows(query_beaten(db, player_id, since_id), &out->beaten, err) &&
        full_scores_from_rows(query_playing(db, player_id), &out->playing, err);
    return store_finish(store, reader, ok, err);
}

bool store_song_of_day(Store *store, int64_t day, Track *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    Rows rows = DATABASE_QUERY(
        reader->db, "SELECT track_id, title, artist, duration FROM days s WHERE day = ? AND " IS_NOT_DELETED,
        sql_int(day));
    bool found = rows_next(&rows);
    if (found) *out = board_track_from_row(&rows, 0);
    return store_finish(store, reader, rows_end_found(&rows, found, "song", err), err);
}

bool store_was_song_of_day(Store *store, const char *track_id)
{
    int64_t was = 0;
    Error err;
    LockedDatabase *reader = store_take_reader(store);
    Rows rows = DATABASE_QUERY(reader->db, "SELECT 1 FROM days WHERE track_id = ?", sql_text(track_id));
    return store_finish(store, reader, rows_number(rows, &was, &err), &err) && was;
}

bool store_set_song_of_day(Store *store, int64_t day, const Track *track, Error *err)
{
    LockedDatabase *writer = store_take_writer(store);
    bool ok = DATABASE_RUN(writer->db, err, "INSERT OR REPLACE INTO days VALUES (?, ?, ?, ?, ?)",
                           sql_int(day), sql_text(track->id), sql_text(track->title), sql_text(track->artist),
                           sql_real(track->duration_s)) &&
              DATABASE_RUN(writer->db, err, "DELETE FROM days WHERE day < ?", sql_int(day - DAYS_REMEMBERED));
    return store_finish(store, writer, ok, err);
}
