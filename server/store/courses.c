/* The courses that the server has built, and the songs and boards that lead to them. */
#include "server/store/board_rows.h"

#include "common/base/text.h"

/* Asking for a board builds one, so those that nobody has played are only a cache. */
enum { MOST_UNPLAYED_BOARDS = 500 };

/* A board whose level was lost to damage is not found, and so is built again. */
#define HAS_LEVEL "course IN (SELECT id FROM courses)"

bool store_board_song(Store *store, const char *track_id, const char *recording, BoardSong *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    Rows rows = DATABASE_QUERY(reader->db,
                               "SELECT track_id, title, artist, duration, recording, stamp FROM songs"
                               " WHERE track_id = ?1 AND recording = coalesce(?2, recording)"
                               " ORDER BY rowid DESC",
                               sql_text(track_id), sql_text(recording));
    bool found = rows_next(&rows);
    if (found) {
        out->track = board_track_from_row(&rows, 0);
        text_copy(out->recording, sizeof out->recording, rows_text(&rows, 4));
        text_copy(out->stamp, sizeof out->stamp, rows_text(&rows, 5));
    }
    return store_finish(store, reader, rows_end_found(&rows, found, "song", err), err);
}

bool store_put_song(Database *db, const BoardSong *song, Error *err)
{
    const Track *track = &song->track;
    return DATABASE_RUN(db, err, "INSERT OR REPLACE INTO songs VALUES (?, ?, ?, ?, ?, ?)",
                        sql_text(track->id), sql_text(song->recording), sql_text(song->stamp),
                        sql_text(track->title), sql_text(track->artist), sql_real(track->duration_s));
}

bool store_find_board(Store *store, Board *board, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    const char *sql = *board->course ? "SELECT " BOARD_COLUMNS " FROM boards"
                                       " WHERE recording = ?1 AND course = ?5 AND " HAS_LEVEL
                                       " ORDER BY mode != ?2, difficulty != ?3, fix != ?4, payer = 0, rowid"
                                     : "SELECT " BOARD_COLUMNS " FROM boards"
                                       " WHERE (recording, mode, difficulty, fix) = (?1, ?2, ?3, ?4)"
                                       " AND course != ?5 AND " HAS_LEVEL " ORDER BY payer = 0, rowid";
    Rows rows = DATABASE_QUERY(reader->db, sql, BOARD_VALUES(board));
    bool found = rows_next(&rows);
    if (found) *board = board_from_row(&rows, 0);
    return store_finish(store, reader, rows_end_found(&rows, found, "board for this song", err), err);
}

bool store_has_course(Store *store, const char *course)
{
    int64_t has_it = 0;
    Error err;
    LockedDatabase *reader = store_take_reader(store);
    Rows rows = DATABASE_QUERY(reader->db, "SELECT 1 FROM boards WHERE course = ?", sql_text(course));
    return store_finish(store, reader, rows_number(rows, &has_it, &err), &err) && has_it;
}

static bool drop_unplayed(Database *db, Error *err)
{
    return DATABASE_RUN(db, err,
                        "DELETE FROM boards WHERE rowid IN"
                        " (SELECT rowid FROM boards WHERE payer = 0 ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                        sql_int(MOST_UNPLAYED_BOARDS));
}

bool store_release_boards(Database *db, Error *err)
{
    return database_run(db,
                        "UPDATE boards SET payer = 0 WHERE payer"
                        " AND NOT EXISTS (SELECT 1 FROM scores WHERE course = boards.course AND is_best)",
                        NULL, 0, err) &&
           drop_unplayed(db, err);
}

bool store_add_board(Store *store, const BoardSong *song, const Board *board, const char *level_json,
                     Error *err)
{
    size_t size = 0;
    void *packed = board_pack(level_json, &size);
    Database *db = store_take_writer(store)->db;
    bool ok = store_make_room(store, size, err) && database_begin(db, err) && store_put_song(db, song, err) &&
              DATABASE_RUN(db, err, "INSERT OR IGNORE INTO courses VALUES (?, ?)", sql_text(board->course),
                           sql_blob(packed, size)) &&
              DATABASE_RUN(db, err, "INSERT OR IGNORE INTO boards VALUES (?, ?, ?, ?, ?, 0, ?)",
                           BOARD_VALUES(board), sql_int((int64_t)size)) &&
              drop_unplayed(db, err);
    free(packed);
    return store_finish(store, &store->writer, database_finish(db, ok, err), err);
}

static void drop_damaged_level(Store *store, const char *course)
{
    Error err;
    LockedDatabase *writer = store_take_writer(store);
    store_finish(store, writer,
                 DATABASE_RUN(writer->db, &err, "DELETE FROM courses WHERE id = ?", sql_text(course)), &err);
}

char *store_course_level(Store *store, const char *course, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    char *json =
        board_unpack(DATABASE_QUERY(reader->db, "SELECT level FROM courses WHERE id = ?", sql_text(course)),
                     "course", err);
    if (store_finish(store, reader, json != NULL, err)) return json;
    if (err->code == ERROR_NOT_FOUND && store_has_course(store, course)) drop_damaged_level(store, course);
    return NULL;
}

bool store_boards(Store *store, const char *recording, size_t limit, Boards *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    Rows rows = DATABASE_QUERY(reader->db,
                               "SELECT " BOARD_COLUMNS ", min(rowid) AS first,"
                               " (SELECT count(*) FROM scores WHERE course = boards.course AND is_best) AS n"
                               " FROM boards WHERE recording = ? AND payer GROUP BY course"
                               " ORDER BY n DESC, first LIMIT ?",
                               sql_text(recording), sql_int((int64_t)limit));
    while (rows_next(&rows)) LIST_PUSH(out, board_from_row(&rows, 0));
    return store_finish(store, reader, rows_end(&rows, err), err);
}
