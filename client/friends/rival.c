/* The replays of the board: the rival's, which is raced as a ghost, and any that the player asks to watch. */
#include <inttypes.h>

#include "client/friends/parts.h"
#include "common/base/text.h"

static char *replay_path(int64_t score_id)
{
    return text_format("/v1/scores/%" PRId64 "/replay", score_id);
}

static void forget_replay(Friends *friends)
{
    inquiry_drop(&friends->rival.fetching);
    free(friends->view->rival.replay);
    friends->view->rival.replay = NULL;
}

static void stop(Friends *friends)
{
    forget_replay(friends);
    inquiry_drop(&friends->rival.watching);
}

static void take_ghost(void *context, HttpReply *reply)
{
    Friends *friends = context;
    if (!inquiry_end(friends, &friends->rival.fetching, reply)) {
        error_prefix(&reply->error, "fetching the ghost");
        if (friends->rival.is_chosen) HUB_POST(friends->opts.hub, NEWS_NOTICE, .error = reply->error);
        return;
    }
    LIST_PUSH(&reply->body, '\0');
    friends->view->rival.replay = (char *)reply->body.items;
    reply->body = (ByteList){0};
    HUB_POST(friends->opts.hub, NEWS_RIVAL);
}

static void set_rival(Friends *friends, const Score *score)
{
    RivalView *view = &friends->view->rival;
    if (score->id != view->score.id) {
        forget_replay(friends);
        HUB_POST(friends->opts.hub, NEWS_RIVAL);
    }
    view->score = *score;
    if (score->id && !view->replay && !friends->rival.fetching.call)
        inquiry_get(friends, &friends->rival.fetching, replay_path(score->id), take_ghost);
}

void rival_choose(Friends *friends, const Score *score)
{
    friends->rival.is_chosen = true;
    set_rival(friends, score);
}

/* The next score above the player's, unless they chose one. Whoever leads races their own best. */
static void follow_scores(Friends *friends)
{
    Score above = {0}, chosen = friends->view->rival.score;
    LIST_EACH(score, &friends->view->board.scores) {
        if (score->is_yours) break;
        above = *score;
    }
    if (!friends->opts.settings->game.ghost) above = (Score){0};
    set_rival(friends, friends->rival.is_chosen ? &chosen : &above);
}

static void take_replay(void *context, HttpReply *reply)
{
    Friends *friends = context;
    if (!inquiry_end(friends, &friends->rival.watching, reply)) {
        error_prefix(&reply->error, "fetching the replay");
        HUB_POST(friends->opts.hub, NEWS_NOTICE, .error = reply->error);
        return;
    }
    LIST_PUSH(&reply->body, '\0');
    HUB_POST(friends->opts.hub, REQUEST_RUN, .text = (const char *)reply->body.items, .on = true,
             .run = {.kind = RUN_REPLAY});
}

/* A challenge's score may since have been bettered, and so be on the board no more. */
static const Score *find_score(const Friends *friends, int64_t id)
{
    LIST_EACH(score, &friends->view->board.scores)
        if (score->id == id) return score;
    return id == friends->view->rival.score.id ? &friends->view->rival.score : NULL;
}

static void race(Friends *friends, Score score)
{
    if (friends->view->board.course[0]) board_choose_course(friends, friends->view->board.course);
    rival_choose(friends, &score);
}

static void watch(Friends *friends, const Score *score)
{
    text_copy(friends->rival.to_watch, sizeof friends->rival.to_watch, score->player);
    inquiry_get(friends, &friends->rival.watching, replay_path(score->id), take_replay);
}

static bool has_beaten_rival(const Friends *friends)
{
    const RunView *run = &friends->game->run;
    return run->kind == RUN_PLAYER && friends->view->standing.is_on_board &&
           run->results.status.state == SIM_FINISHED &&
           run->results.status.score > friends->view->rival.score.points;
}

static void hear(Friends *friends, const Event *event)
{
    StandingView *standing = &friends->view->standing;
    const Score *score = event->type == REQUEST_RACE || event->type == REQUEST_WATCH
                             ? find_score(friends, event->score_id)
                             : NULL;
    if (score && event->type == REQUEST_RACE) race(friends, *score);
    if (score && event->type == REQUEST_WATCH) watch(friends, score);
    if (event->type == REQUEST_RUN) {
        inquiry_drop(&friends->rival.watching);
        text_copy(standing->watched, sizeof standing->watched, event->on ? friends->rival.to_watch : "");
    }
    if (event->type == NEWS_RUN_FINISHED && has_beaten_rival(friends)) friends->rival.is_chosen = false;
    if (event->type == NEWS_SETTING_CHANGED && text_equal(event->setting.key, "game.ghost")) {
        friends->rival.is_chosen = false;
        follow_scores(friends);
    }
}

static void follow(Friends *friends, Change change)
{
    if (change == CHANGED_COURSE) {
        friends->rival.is_chosen = false;
        inquiry_drop(&friends->rival.watching);
    }
    if (change == CHANGED_COURSE || change == CHANGED_SCORES) follow_scores(friends);
}

const FriendsPart friends_rival = {.hear = hear, .follow = follow, .stop = stop};
