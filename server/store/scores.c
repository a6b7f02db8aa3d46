/* Scores and their runs. Every run is kept, and each player's best on a course is marked, so a board reads
 * one row for each player however many runs there are. */
#include "server/store/board_rows.h"

#include "common/base/maths.h"
#include "common/base/text.h"

enum { SCORE_ROW_BYTES = 600 }; /* what a score takes beside its run, with its indexes */

#define BEST_SCORES "SELECT " SCORE_COLUMNS SCORE_TABLES " WHERE s.course = ? AND s.is_best"

static bool find_same_run(Database *db, const NewScore *new_score, int64_t *id, Error *err)
{
    Rows rows = DATABASE_QUERY(db, "SELECT " SCORE_COLUMNS SCORE_TABLES " WHERE fingerprint = ?",
                               sql_text(new_score->fingerprint));
    Score same = rows_next(&rows) ? score_from_row(&rows) : (Score){0};
    *id = same.id;
    return rows_end(&rows, err) &&
           (!same.id || same.player_id == new_score->score.player_id ||
            error_set(err, ERROR_CONFLICT, "this replay is a copy of a run that \"%s\" has already sent",
                      same.player));
}

static bool read_score(Rows rows, Score *out, Error *err)
{
    *out = rows_next(&rows) ? score_from_row(&rows) : (Score){0};
    return rows_end(&rows, err);
}

static bool insert_score(Database *db, const NewScore *new_score, SqlValue run, int64_t *id, Error *err)
{
    const Score *score = &new_score->score;
    SqlValue course = sql_text(new_score->board->course), player = sql_int(score->player_id);
    Score record, own;
    if (!read_score(DATABASE_QUERY(db, BEST_SCORES " ORDER BY s.points DESC, s.id", course), &record, err) ||
        !read_score(DATABASE_QUERY(db, BEST_SCORES " AND s.player_id = ?", course, player), &own, err))
        return false;
    bool is_best = !own.id || score->points > own.points;
    bool takes_record = score->points > record.points && record.player_id != score->player_id;
    bool ok =
        (!is_best || DATABASE_RUN(db, err, "UPDATE scores SET is_best = 0 WHERE id = ?", sql_int(own.id))) &&
        DATABASE_RUN(db, err,
                     "INSERT INTO scores (" BOARD_COLUMNS ", track_id, player_id, time, points, accuracy,"
                     " rank, max_combo, fingerprint, is_best, took_from, size)"
                     " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     BOARD_VALUES(new_score->board), sql_text(new_score->song->track.id), player,
                     sql_int(score->time_s), sql_int(score->points), sql_real(score->accuracy),
                     sql_text(score->rank), sql_int(score->max_combo), sql_text(new_score->fingerprint),
                     sql_int(is_best), sql_int(takes_record ? record.player_id : 0),
                     sql_int((int64_t)run.size + SCORE_ROW_BYTES));
    *id = database_last_id(db);
    return ok && DATABASE_RUN(db, err, "INSERT INTO runs VALUES (?, ?)", sql_int(*id), run);
}

/* The first player on a board pays for its course. */
static bool claim_board(Database *db, const NewScore *new_score, Error *err)
{
    return DATABASE_RUN(db, err, "UPDATE boards SET payer = iif(payer, payer, ?6) WHERE " IS_THAT_BOARD,
                        BOARD_VALUES(new_score->board), sql_int(new_score->score.player_id)) &&
           (database_changes(db) > 0 ||
            error_set(err, ERROR_BUSY, "the board made way for others meanwhile; send the replay again"));
}

static bool keep_allowance(Database *db, const NewScore *new_score, int64_t new_id, Error *err)
{
    SqlValue player = sql_int(new_score->score.player_id);
    int64_t used = 0, freed = 1;
    bool ok = rows_number(DATABASE_QUERY(db,
                                         "SELECT (SELECT total(size) FROM scores WHERE player_id = ?1)"
                                         " + (SELECT total(size) FROM boards WHERE payer = ?1)",
                                         player),
                          &used, err);
    for (; ok && freed && used > new_score->allowance_bytes; used -= freed)
        ok = rows_number(DATABASE_QUERY(db,
                                        "DELETE FROM scores WHERE id = (SELECT id FROM scores"
                                        " WHERE player_id = ? AND id < ? AND NOT is_best ORDER BY id)"
                                        " RETURNING size",
                                        player, sql_int(new_id)),
                         &freed, err);
    return ok && (freed || error_set(err, ERROR_NO_SPACE,
                                     "no room: your best runs fill the %d MB that a player may keep "
                                     "(limit.scores_mb)",
                                     (int)(new_score->allowance_bytes / MEGABYTE)));
}

bool store_add_score(Store *store, const NewScore *new_score, int64_t *id, bool *is_new, Error *err)
{
    size_t size = 0;
    void *run = board_pack(new_score->run, &size);
    const Board *board = new_score->board;
    Database *db = store->writer.db;
    bool ok = store_begin_lasting(store, size, err) && find_same_run(db, new_score, id, err);
    *is_new = ok && !*id;
    if (*is_new)
        ok = claim_board(db, new_score, err) && store_put_song(db, new_score->song, err) &&
             insert_score(db, new_score, sql_blob(run, size), id, err) &&
             keep_allowance(db, new_score, *id, err) &&
             (!*board->fix ||
              store_add_fix(db, board->recording, new_score->score.player_id, board->fix, err));
    free(run);
    return store_end_lasting(store, ok, err);
}

bool store_scores(Store *store, int64_t player_id, int64_t below_id, size_t limit, FullScores *out,
                  Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    const char *sql = player_id ? "SELECT " FULL_SCORE_COLUMNS ", 0" FULL_SCORE_TABLES
                                  " WHERE s.player_id = ?1 AND s.id < ?2 ORDER BY s.id DESC LIMIT ?3"
                                : "SELECT " FULL_SCORE_COLUMNS ", 0" FULL_SCORE_TABLES
                                  " WHERE s.id < ?2 ORDER BY s.id DESC LIMIT ?3";
    Rows rows =
        DATABASE_QUERY(reader->db, sql, sql_int(player_id), sql_int(below_id), sql_int((int64_t)limit));
    return store_finish(store, reader, full_scores_from_rows(rows, out, err), err);
}

bool store_score(Store *store, int64_t id, FullScore *out, Error *err)
{
    FullScores scores = {0};
    bool ok = store_scores(store, 0, MIN(id, INT64_MAX - 1) + 1, 1, &scores, err);
    bool found = scores.count && scores.items[0].score.id == id;
    if (found) *out = scores.items[0];
    LIST_RELEASE(&scores);
    return ok &&
           (found || error_set(err, ERROR_NOT_FOUND, "there is no such score; it may have been removed"));
}

char *store_score_run(Store *store, int64_t id, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    char *run = board_unpack(
        DATABASE_QUERY(reader->db, "SELECT run FROM runs WHERE score_id = ?", sql_int(id)), "replay", err);
    store_finish(store, reader, run != NULL, err);
    return run;
}

static bool mark_best(Database *db, int64_t player_id, const char *course, Error *err)
{
    return DATABASE_RUN(db, err,
                        "UPDATE scores SET is_best = 1 WHERE id = (SELECT id FROM scores"
                        " WHERE player_id = ? AND course = ? ORDER BY points DESC, id)",
                        sql_int(player_id), sql_text(course));
}

bool store_remove_score(Store *store, int64_t id, Error *err)
{
    FullScore full;
    if (!store_score(store, id, &full, err)) return false;
    Database *db = store->writer.db;
    bool ok = store_begin_lasting(store, 0, err) &&
              DATABASE_RUN(db, err, "DELETE FROM scores WHERE id = ?", sql_int(id)) &&
              mark_best(db, full.score.player_id, full.board.course, err) && store_release_boards(db, err);
    return store_end_lasting(store, ok, err);
}

/* One pass, so that the top, the player's place and the rival agree even while scores arrive. */
bool store_ranking(Store *store, const char *course, int64_t player_id, size_t limit, Ranking *out,
                   Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    Rows rows = DATABASE_QUERY(reader->db, BEST_SCORES " ORDER BY s.points DESC, s.id", sql_text(course));
    while (rows_next(&rows)) {
        Score score = score_from_row(&rows);
        score.place = ++out->players;
        if (out->top.count < limit) LIST_PUSH(&out->top, score);
        if (score.player_id == player_id) out->you = score;
        if (!out->you.id) out->rival = score;
    }
    return store_finish(store, reader, rows_end(&rows, err), err);
}
