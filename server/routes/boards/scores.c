/* /v1/scores and the calls below it. */
#include "server/routes/boards/boards.h"

#include "common/sim/replay.h"

enum { USUAL_PAGE = 100, LARGEST_PAGE = 1000 };

static bool find_score(const Call *call, FullScore *out, Error *err)
{
    int64_t id = 0;
    return call_path_id(call, "score", &id, err) && store_score(call->api->store, id, out, err);
}

bool route_score(const Call *call, Error *err)
{
    FullScore full;
    if (!find_score(call, &full, err)) return false;
    reply_json(call->request, 200, json_from_full_score(&full));
    return true;
}

bool route_replay(const Call *call, Error *err)
{
    Store *store = call->api->store;
    FullScore full;
    char *run = find_score(call, &full, err) ? store_score_run(store, full.score.id, err) : NULL;
    char *level = run ? store_course_level(store, full.board.course, err) : NULL;
    bool ok = level && reply_with_large(call, replay_join(level, run), "text/plain; charset=utf-8", err);
    free(level);
    free(run);
    return ok;
}

bool route_remove_score(const Call *call, Error *err)
{
    FullScore full;
    Player player;
    if (!find_score(call, &full, err) || !call_player(call, &player, err)) return false;
    if (call->caller.role != ROLE_OWNER && player.id != full.score.player_id)
        return error_set(err, ERROR_FORBIDDEN, "only its player or the server's owner may remove a score");
    if (!store_remove_score(call->api->store, full.score.id, err)) return false;
    reply_empty(call->request, 204);
    return true;
}

static json_t *json_from_page(const FullScores *scores, size_t limit)
{
    json_t *list = json_array();
    for (size_t i = 0; i < scores->count && i < limit; i++)
        json_array_append_new(list, json_from_full_score(&scores->items[i]));
    return json_pack(
        "{so, so?}", "scores", list, "next",
        scores->count > limit ? json_sprintf("%lld", (long long)scores->items[limit - 1].score.id) : NULL);
}

bool route_scores(const Call *call, Error *err)
{
    int64_t player_id = 0, cursor = INT64_MAX, limit = USUAL_PAGE;
    FullScores scores = {0};
    bool ok = request_whole_number(call->request, "player", 1, INT64_MAX, &player_id, err) &&
              request_whole_number(call->request, "cursor", 1, INT64_MAX, &cursor, err) &&
              request_whole_number(call->request, "limit", 1, LARGEST_PAGE, &limit, err) &&
              store_scores(call->api->store, player_id, cursor, (size_t)limit + 1, &scores, err);
    if (ok) reply_json(call->request, 200, json_from_page(&scores, (size_t)limit));
    LIST_RELEASE(&scores);
    return ok;
}
