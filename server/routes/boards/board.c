/* GET /v1/tracks/{id}/scores, /v1/tracks/{id}/boards and /v1/courses/{course}. */
#include "server/routes/boards/boards.h"

#include "common/base/text.h"

enum { USUAL_ROWS = 100, MOST_ROWS = 1000, MOST_BOARDS = 100 };

static bool read_board(const Call *call, Board *board, Error *err)
{
    int mode = MODE_TUNNEL, difficulty = DIFFICULTY_NORMAL;
    const char *fix = request_parameter(call->request, "fix");
    const char *course = request_parameter(call->request, "course");
    if (course && strlen(course) != sizeof board->course - 1)
        return error_set(err, ERROR_INVALID, "course must be the 64 digits of a level's course");
    text_copy(board->course, sizeof board->course, course);
    bool ok =
        request_choice(call->request, "mode", level_mode_names, MODE_COUNT, &mode, err) &&
        request_choice(call->request, "difficulty", difficulty_names, DIFFICULTY_COUNT, &difficulty, err) &&
        (!fix || lookup_read_fix(call, fix, board->fix, err));
    board->mode = (LevelMode)mode;
    board->difficulty = (Difficulty)difficulty;
    return ok;
}

/* A course that was asked for by id is built too, in case the asker built it first. */
static bool find_or_build(Lookup *lookup, Board *board, Error *err)
{
    Store *store = lookup->call->api->store;
    memcpy(board->recording, lookup->song.recording, sizeof board->recording);
    if (store_find_board(store, board, err)) return true;
    Board built = *board;
    char *level = err->code == ERROR_NOT_FOUND ? lookup_build(lookup, &built, err) : NULL;
    bool ok = level &&
              (!*board->course || text_equal(board->course, built.course) ||
               error_set(err, ERROR_NOT_FOUND, "this song has no such course")) &&
              store_add_board(store, &lookup->song, &built, level, err);
    free(level);
    *board = built;
    return ok;
}

static json_t *json_from_ranking(const Board *board, const Ranking *ranking)
{
    json_t *object = json_from_board(board), *scores = json_array();
    LIST_EACH(score, &ranking->top) json_array_append_new(scores, json_from_score(score));
    json_object_update_new(object, json_pack("{sI, so, so, so}", "players", (json_int_t)ranking->players,
                                             "scores", scores, "you", json_from_score(&ranking->you), "rival",
                                             json_from_score(&ranking->rival)));
    return object;
}

bool route_board(const Call *call, Error *err)
{
    Board board = {0};
    Player player;
    Lookup lookup = {0};
    Ranking ranking = {0};
    int64_t limit = USUAL_ROWS;
    bool ok = read_board(call, &board, err) &&
              request_whole_number(call->request, "limit", 1, MOST_ROWS, &limit, err) &&
              call_player(call, &player, err) && lookup_song(&lookup, call, "", err) &&
              find_or_build(&lookup, &board, err) &&
              store_ranking(call->api->store, board.course, player.id, (size_t)limit, &ranking, err);
    if (ok) reply_json(call->request, 200, json_from_ranking(&board, &ranking));
    LIST_RELEASE(&ranking.top);
    return ok || lookup_reply_if_pending(&lookup);
}

static bool add_summary(Store *store, const Board *board, json_t *list, Error *err)
{
    Ranking ranking = {0};
    bool ok = store_ranking(store, board->course, 0, 1, &ranking, err);
    if (ranking.top.count) {
        json_t *object = json_from_board(board);
        json_object_update_new(object, json_pack("{sI, so}", "players", (json_int_t)ranking.players, "best",
                                                 json_from_score(ranking.top.items)));
        json_array_append_new(list, object);
    }
    LIST_RELEASE(&ranking.top);
    return ok;
}

bool route_boards(const Call *call, Error *err)
{
    Lookup lookup;
    Boards boards = {0};
    json_t *list = json_array();
    bool ok = lookup_song(&lookup, call, "", err) &&
              store_boards(call->api->store, lookup.song.recording, MOST_BOARDS, &boards, err);
    LIST_EACH(board, &boards) ok = ok && add_summary(call->api->store, board, list, err);
    if (ok)
        reply_json(call->request, 200,
                   json_pack("{ss, sO}", "recording", lookup.song.recording, "boards", list));
    json_decref(list);
    LIST_RELEASE(&boards);
    return ok || lookup_reply_if_pending(&lookup);
}

bool route_course(const Call *call, Error *err)
{
    char *level = store_course_level(call->api->store, call->file, err);
    return level && reply_with_large(call, level, "application/json", err);
}
