#include "server/store/board_rows.h"

#include "common/base/text.h"
#include "server/gzip/gzip.h"

enum { GZIP_LEVEL = 4, LARGEST_TEXT_BYTES = 16 << 20 };

static int index_of(const char *name, const char *const *names, int count)
{
    int index = count - 1;
    while (index > 0 && !text_equal(name, names[index])) index--;
    return index;
}

Board board_from_row(const Rows *rows, int column)
{
    Board board = {.mode = index_of(rows_text(rows, column + 1), level_mode_names, MODE_COUNT),
                   .difficulty = index_of(rows_text(rows, column + 2), difficulty_names, DIFFICULTY_COUNT)};
    text_copy(board.recording, sizeof board.recording, rows_text(rows, column));
    text_copy(board.fix, sizeof board.fix, rows_text(rows, column + 3));
    text_copy(board.course, sizeof board.course, rows_text(rows, column + 4));
    return board;
}

Track board_track_from_row(const Rows *rows, int column)
{
    Track track = {.duration_s = rows_real(rows, column + 3)};
    TrackId parsed;
    text_copy(track.id, sizeof track.id, rows_text(rows, column));
    if (track_id_parse(track.id, &parsed, NULL)) track.source = parsed.source;
    track_set_text(track.title, rows_text(rows, column + 1));
    track_set_text(track.artist, rows_text(rows, column + 2));
    return track;
}

Score score_from_row(const Rows *rows)
{
    Score score = {.id = rows_int(rows, 0),
                   .player_id = rows_int(rows, 1),
                   .time_s = rows_int(rows, 2),
                   .points = rows_int(rows, 4),
                   .accuracy = rows_real(rows, 5),
                   .max_combo = (int)rows_int(rows, 7)};
    text_copy(score.player, sizeof score.player, rows_text(rows, 3));
    text_copy(score.rank, sizeof score.rank, rows_text(rows, 6));
    return score;
}

bool full_scores_from_rows(Rows rows, FullScores *out, Error *err)
{
    while (rows_next(&rows))
        LIST_PUSH(out, (FullScore){score_from_row(&rows), board_from_row(&rows, 8),
                                   board_track_from_row(&rows, 13), rows_int(&rows, 17)});
    return rows_end(&rows, err);
}

bool rows_end_found(Rows *rows, bool found, const char *what, Error *err)
{
    return rows_end(rows, err) && (found || error_set(err, ERROR_NOT_FOUND, "there is no such %s", what));
}

bool rows_number(Rows rows, int64_t *out, Error *err)
{
    *out = rows_next(&rows) ? rows_int(&rows, 0) : 0;
    return rows_end(&rows, err);
}

void *board_pack(const char *text, size_t *size)
{
    ByteList packed = gzip_pack(text, strlen(text), GZIP_LEVEL);
    *size = packed.count;
    return packed.items;
}

char *board_unpack(Rows rows, const char *what, Error *err)
{
    size_t size = 0;
    const void *packed = rows_next(&rows) ? rows_blob(&rows, 0, &size) : NULL;
    char *text = (char *)gzip_unpack(packed, size, LARGEST_TEXT_BYTES).items;
    if (rows_end_found(&rows, text != NULL, what, err)) return text;
    free(text);
    return NULL;
}

bool store_begin_lasting(Store *store, size_t size, Error *err)
{
    Database *db = store_take_writer(store)->db;
    return (!size || store->is_attached || store_make_room(store, size, err)) &&
           database_script(db, "PRAGMA synchronous = FULL", err) && database_begin(db, err);
}

bool store_end_lasting(Store *store, bool ok, Error *err)
{
    ok = database_finish(store->writer.db, ok, err);
    database_script(store->writer.db, "PRAGMA synchronous = NORMAL", NULL);
    return store_finish(store, &store->writer, ok, err);
}
