/* POST /v1/tracks/{id}/scores. */
#include "server/routes/boards/boards.h"

#include "common/base/text.h"
#include "server/boards/referee.h"

enum { SAME_SONG_MS = 1000 };

typedef struct {
    const Call *call;
    Player player;
    Claim claim;
    Lookup lookup;
    Board board;
    char *level; /* the board's, as JSON */
    Verdict verdict;
} Submission;

static bool refuse_other_song(Error *err)
{
    return error_set(err, ERROR_REFUSED,
                     "this replay is of another song's course, or of another recording of it");
}

static bool refuse_course(const Submission *sent, Error *err)
{
    int32_t duration_ms = (int32_t)(sent->lookup.song.track.duration_s * 1000);
    if (abs(duration_ms - sent->claim.duration_ms) > SAME_SONG_MS ||
        store_has_course(sent->call->api->store, sent->claim.board.course))
        return refuse_other_song(err);
    return error_set(err, ERROR_REFUSED,
                     "this replay's level is not the board's: it was edited, or built with other settings or "
                     "by another version of Tactus");
}

/* Nobody has asked for this course yet, or its level was lost to damage. */
static bool build_course(Submission *sent, Error *err)
{
    if (sent->claim.changed_rule.code) {
        *err = sent->claim.changed_rule;
        return false;
    }
    sent->level = lookup_build(&sent->lookup, &sent->board, err);
    if (!sent->level) return false;
    if (!text_equal(sent->board.course, sent->claim.board.course)) return refuse_course(sent, err);
    return store_add_board(sent->call->api->store, &sent->lookup.song, &sent->board, sent->level, err);
}

static bool find_course(Submission *sent, Error *err)
{
    Api *api = sent->call->api;
    const char *named = sent->claim.board.recording;
    jobs_drop_if_changed(api->jobs, sent->call->track_id, &api->stopping);
    if (!lookup_song(&sent->lookup, sent->call, named, err)) return false;
    if (*named && !text_equal(named, sent->lookup.song.recording)) return refuse_other_song(err);
    sent->board = sent->claim.board;
    memcpy(sent->board.recording, sent->lookup.song.recording, sizeof sent->board.recording);
    if (store_find_board(api->store, &sent->board, err))
        sent->level = store_course_level(api->store, sent->board.course, err);
    return sent->level || (err->code == ERROR_NOT_FOUND && build_course(sent, err));
}

/* Reading and playing are the costly steps, and tokens take turns at each. */
static bool judge(Submission *sent, const char *replay, size_t size, Error *err)
{
    Gate *gate = &sent->call->api->refereeing;
    Demand demand = {.token_id = sent->call->caller.token_id};
    gate_enter(gate, &demand);
    bool ok = referee_read(replay, size, &sent->claim, err);
    gate_leave(gate);
    if (!ok || !find_course(sent, err)) return false;
    gate_enter(gate, &demand);
    ok = referee_play(&sent->claim, &sent->board, sent->level, &sent->verdict, err);
    gate_leave(gate);
    return ok;
}

static bool keep_and_reply(const Submission *sent, Error *err)
{
    Api *api = sent->call->api;
    NewScore new_score = {.song = &sent->lookup.song,
                          .board = &sent->board,
                          .score = sent->verdict.score,
                          .run = sent->verdict.run,
                          .fingerprint = sent->verdict.fingerprint,
                          .allowance_bytes = api->settings->server.scores_mb * MEGABYTE};
    new_score.score.player_id = sent->player.id;
    int64_t id = 0;
    bool is_new = false;
    FullScore full;
    Ranking ranking = {0};
    if (!store_add_score(api->store, &new_score, &id, &is_new, err) ||
        !store_score(api->store, id, &full, err) ||
        !store_ranking(api->store, sent->board.course, sent->player.id, 0, &ranking, err))
        return false;
    full.score.place = ranking.you.place;
    json_t *object = json_from_full_score(&full);
    json_object_update_new(
        object, json_pack("{sI, sb}", "players", (json_int_t)ranking.players, "best", ranking.you.id == id));
    if (is_new) reply_header(sent->call->request, "Location", "../../scores/%lld", (long long)id);
    reply_json(sent->call->request, is_new ? 201 : 200, object);
    return true;
}

static bool take_replay(const Call *call, const char *replay, size_t size, Error *err)
{
    Submission sent = {.call = call};
    bool ok = call_require_player(call, &sent.player, err) && judge(&sent, replay, size, err) &&
              callers_check_still_valid(call->api->callers, &call->caller, err) && keep_and_reply(&sent, err);
    claim_release(&sent.claim);
    free(sent.level);
    free(sent.verdict.run);
    return ok;
}

bool route_send_score(const Call *call, Error *err)
{
    return call_require_player(call, &(Player){0}, err) &&
           call_receive_body(call, &(BodyOpts){"a replay", LARGEST_REPLAY_BYTES, take_replay}, err);
}
