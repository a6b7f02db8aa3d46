/* board_rows.h: what the files behind boards.h share. */
#pragma once

#include "server/store/boards.h"
#include "server/store/internal.h"

#define BOARD_COLUMNS "recording, mode, difficulty, fix, course"
#define BOARD_VALUES(board)                                                  \
    sql_text((board)->recording), sql_text(level_mode_names[(board)->mode]), \
        sql_text(difficulty_names[(board)->difficulty]), sql_text((board)->fix), sql_text((board)->course)
#define IS_THAT_BOARD "(" BOARD_COLUMNS ") = (?1, ?2, ?3, ?4, ?5)"

#define SCORE_COLUMNS "s.id, s.player_id, s.time, p.name, s.points, s.accuracy, s.rank, s.max_combo"
#define SCORE_TABLES " FROM scores s CROSS JOIN players p ON p.id = s.player_id"
#define FULL_SCORE_COLUMNS                                                                           \
    SCORE_COLUMNS ", s.recording, s.mode, s.difficulty, s.fix, s.course, s.track_id, title, artist," \
                  " duration"
#define FULL_SCORE_TABLES SCORE_TABLES " LEFT JOIN songs USING (track_id, recording)"

/* board_rows.c. The first two read from the column given: BOARD_COLUMNS; an id, title, artist and duration.
 */
Board board_from_row(const Rows *rows, int column);
Track board_track_from_row(const Rows *rows, int column);
Score score_from_row(const Rows *rows);
/* Of FULL_SCORE_COLUMNS, and then `your_points`. Ends the rows. */
bool full_scores_from_rows(Rows rows, FullScores *out, Error *err);
/* Ends rows that gave what was looked for, or did not. */
bool rows_end_found(Rows *rows, bool found, const char *what, Error *err);
/* The first column of the first row, or 0. Ends the rows. */
bool rows_number(Rows rows, int64_t *out, Error *err);

/* Text is stored as gzip, whose checksum shows damage that SQLite would not notice. The caller frees both. */
void *board_pack(const char *text, size_t *size);
char *board_unpack(Rows rows, const char *what, Error *err); /* the first row's blob; ends the rows */

/* A transaction that is on the disk itself once it is committed, with room for so many bytes. The writer is
 * taken even if it fails to begin, so always end it. */
bool store_begin_lasting(Store *store, size_t size, Error *err);
bool store_end_lasting(Store *store, bool ok, Error *err);

/* These need the writer. */

/* courses.c */
bool store_put_song(Database *db, const BoardSong *song, Error *err);
/* Lets the boards whose last score has gone be dropped like any that nobody has played. */
bool store_release_boards(Database *db, Error *err);

/* fixes.c. Does nothing if the player shares a fix for that recording already. */
bool store_add_fix(Database *db, const char *recording, int64_t player_id, const char *fix, Error *err);
