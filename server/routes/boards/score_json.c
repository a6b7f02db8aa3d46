/* The JSON objects that several calls about boards return. */
#include "server/routes/boards/boards.h"

json_t *json_from_score(const Score *score)
{
    if (!score->id) return json_null();
    return json_pack("{sI, ss, sI, sI, sf, ss, si, sI, so*}", "id", (json_int_t)score->id, "player",
                     score->player, "player_id", (json_int_t)score->player_id, "score",
                     (json_int_t)score->points, "accuracy", score->accuracy, "rank", score->rank, "max_combo",
                     score->max_combo, "time", (json_int_t)score->time_s, "place",
                     score->place ? json_integer(score->place) : NULL);
}

json_t *json_from_board(const Board *board)
{
    return json_pack("{ss, ss, ss, ss, ss}", "course", board->course, "mode", level_mode_names[board->mode],
                     "difficulty", difficulty_names[board->difficulty], "fix", board->fix, "recording",
                     board->recording);
}

json_t *json_from_board_track(const Track *track)
{
    return json_pack("{ss, ss, ss, so?, ss}", "id", track->id, "title", track->title, "artist", track->artist,
                     "duration", track->duration_s > 0 ? json_real(track->duration_s) : NULL, "source",
                     source_name(track->source));
}

json_t *json_from_full_score(const FullScore *full)
{
    json_t *object = json_from_score(&full->score);
    json_object_update_new(object, json_from_board(&full->board));
    json_object_set_new(object, "track", json_from_board_track(&full->track));
    json_object_set_new(object, "challenge",
                        json_sprintf("/play/#challenge=%lld", (long long)full->score.id));
    return object;
}
