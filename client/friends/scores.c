/* Sending runs to their boards. Each goes into the outbox first, and leaves it only when the server has taken
 * or refused it. The server counts a run once, however often it is sent. */
#include "client/friends/parts.h"
#include "client/platform/http_failure.h"
#include "client/store/outbox.h"
#include "client/store/runs.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/sim/replay.h"

static void stop(Friends *friends)
{
    inquiry_drop(&friends->scores.sending);
}

static void count_unsent(Friends *friends)
{
    friends->view->player.unsent_scores = outbox_count(friends->opts.store, friends->player.key);
    if (friends->view->player.unsent_scores) inquiry_want(&friends->scores.sending, 0);
}

/* The best of those who were ahead of the player and no longer are. */
static void find_beaten(const BoardView *board, StandingView *standing)
{
    LIST_EACH(score, &board->scores) {
        if (score->is_yours) return;
        if (score->points >= standing->score.points) continue;
        text_copy(standing->beaten, sizeof standing->beaten, score->player);
        return;
    }
}

static void show_place(Friends *friends, const json_t *json)
{
    StandingView *standing = &friends->view->standing;
    standing->state = STANDING_PLACED;
    standing->score = reply_score(json, friends->player.id);
    standing->players = (int)api_size(json, "players");
    standing->is_best = json_is_true(json_object_get(json, "best"));
    text_copy(standing->course, sizeof standing->course, api_text(json, "course"));
}

static void report(Friends *friends, const json_t *json, Error *refusal)
{
    StandingView *standing = &friends->view->standing;
    bool is_on_screen =
        friends->scores.sent_id == friends->scores.latest_id && friends->game->run.phase == PHASE_OVER;
    if (is_on_screen && json) {
        show_place(friends, json);
    } else if (is_on_screen) {
        standing->state = STANDING_UNCOUNTED;
        standing->why = *refusal;
    } else if (json) {
        char *text = text_format("Your score on %s has been sent.", friends->scores.sent_title);
        HUB_POST(friends->opts.hub, NEWS_FRIENDS, .text = text);
        free(text);
    } else {
        error_prefix(refusal, "Your score on %s was refused", friends->scores.sent_title);
        HUB_POST(friends->opts.hub, NEWS_NOTICE, .error = *refusal);
    }
}

/* Only Tactus itself can refuse a run for good; a proxy's answer says nothing about it. */
static bool is_refusal(const HttpReply *reply)
{
    static const long statuses[] = {400, 404, 409, 413, 422};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (reply->status == statuses[i]) return reply->error.code != ERROR_UPSTREAM;
    return false;
}

static bool is_away(const Error *why)
{
    return failure_is_outage(why) || why->code == ERROR_UPSTREAM;
}

static void take_answer(void *context, HttpReply *reply)
{
    Friends *friends = context;
    json_t *json = inquiry_end_json(friends, &friends->scores.sending, reply);
    if (!json && !is_refusal(reply)) {
        StandingView *standing = &friends->view->standing;
        if (standing->state == STANDING_SENDING) {
            standing->state = STANDING_WAITING;
            standing->why = is_away(&reply->error) ? (Error){0} : reply->error;
        }
        inquiry_retry(&friends->scores.sending);
        return;
    }
    report(friends, json, &reply->error);
    json_decref(json);
    board_refresh(friends);
    Error error;
    if (outbox_remove(friends->opts.store, friends->scores.sent_id, &error))
        count_unsent(friends);
    else
        log_warn("%s", error.msg);
}

/* They take turns, so that one whose song is out of reach holds up no other. */
static void send_next(Friends *friends)
{
    UnsentRun run = outbox_next(friends->opts.store, friends->player.key, friends->scores.sent_id);
    friends->scores.sending.is_wanted = false;
    if (!run.replay) return;
    friends->scores.sent_id = run.id;
    memcpy(friends->scores.sent_title, run.title, sizeof run.title);
    size_t size = strlen(run.replay);
    inquiry_post(friends, &friends->scores.sending, api_track_path(run.track_id, "scores"),
                 (ByteList){.items = (unsigned char *)run.replay, .count = size, .capacity = size},
                 take_answer);
}

static bool run_counts(const Friends *friends, Error *why)
{
    const RunView *run = &friends->game->run;
    char course[COURSE_ID_SIZE];
    course_identify(run->level, course);
    if (!friends->opts.settings->game.share_scores)
        return error_set(why, ERROR_INVALID, "Sharing scores is switched off.");
    if (!friends->track.id[0])
        return error_set(why, ERROR_INVALID, "This song is not shared, so it has no board.");
    if (run->level->rules.no_fail)
        return error_set(why, ERROR_INVALID, "Runs with No fail stay off the board.");
    if (friends->view->board.has_other_rules)
        return error_set(why, ERROR_INVALID, "Runs with changed rules stay off the board.");
    if (!text_equal(course, friends->board.played_course))
        return error_set(why, ERROR_INVALID, "This is not the board's course.");
    if (run->results.status.state != SIM_FINISHED)
        return error_set(why, ERROR_INVALID, "Only finished runs go on the board.");
    return replay_counts(run->level, run->sim, why);
}

/* Frees the replay, which is of the loaded song. Returns its id there, or 0. */
static int64_t add_to_outbox(Friends *friends, char *replay, Error *err)
{
    UnsentRun run = {.replay = replay};
    memcpy(run.track_id, friends->track.id, sizeof run.track_id);
    memcpy(run.title, friends->game->song.ref.title, sizeof run.title);
    if (outbox_add(friends->opts.store, friends->player.key, &run, err)) count_unsent(friends);
    free(replay);
    return run.id;
}

static void submit(Friends *friends)
{
    const RunView *run = &friends->game->run;
    StandingView *standing = &friends->view->standing;
    PlayerState player = friends->view->player.state;
    if (run->phase != PHASE_OVER || run->kind != RUN_PLAYER || player == PLAYER_ALONE) return;
    standing->state = STANDING_UNCOUNTED;
    if (!run_counts(friends, &standing->why)) return;
    if (player != PLAYER_JOINED) {
        standing->state = STANDING_GUEST;
        return;
    }
    size_t size = 0;
    friends->scores.latest_id =
        add_to_outbox(friends, replay_save(run->level, run->sim, &size), &standing->why);
    if (!friends->scores.latest_id) return;
    standing->state = STANDING_SENDING;
    standing->score.points = run->results.status.score;
    find_beaten(&friends->view->board, standing);
}

/* A best from before the player joined, or shared the song, goes only when they ask. */
static void send_best(Friends *friends)
{
    char *replay = runs_replay(friends->opts.store, friends->game->song.best.id);
    Error error = {ERROR_NOT_FOUND, "that replay is no longer kept"};
    if (!replay || !add_to_outbox(friends, replay, &error))
        HUB_POST(friends->opts.hub, NEWS_NOTICE, .error = error);
}

static void place_run(Friends *friends)
{
    const RunView *run = &friends->game->run;
    char course[COURSE_ID_SIZE] = "";
    const char *board = friends->view->board.course;
    if (run->phase != PHASE_NONE && board[0]) course_identify(run->level, course);
    friends->view->standing.is_on_board = board[0] && text_equal(course, board);
}

static void hear(Friends *friends, const Event *event)
{
    StandingView *standing = &friends->view->standing;
    if (event->type == NEWS_RUN_FINISHED) submit(friends);
    if (event->type == REQUEST_SEND_BEST && friends_are_sharing(friends) && friends->track.id[0])
        send_best(friends);
    if (event->type != NEWS_RUN_STARTED) return;
    standing->state = STANDING_NONE;
    standing->beaten[0] = '\0';
    friends->scores.latest_id = 0;
    place_run(friends);
}

static void follow(Friends *friends, Change change)
{
    if (change == CHANGED_COURSE || change == CHANGED_SCORES) place_run(friends);
    if (change == CHANGED_SERVER) friends->view->standing.state = STANDING_NONE;
    if (change != CHANGED_PLAYER) return;
    stop(friends);
    count_unsent(friends);
    if (friends->view->standing.state == STANDING_GUEST) submit(friends);
}

static void update(Friends *friends, int64_t now_us)
{
    Inquiry *sending = &friends->scores.sending;
    if (!friends_are_sharing(friends) || !inquiry_is_due(friends, sending, now_us)) return;
    /* Looking for the server afresh may find another, so the run waits until that has been heard. */
    if (sending->due_us == 0) {
        send_next(friends);
    } else {
        server_link_prepare(friends->opts.link, false);
        inquiry_want(sending, 0);
    }
}

const FriendsPart friends_scores = {hear, follow, update, stop};
