/* Opening a score, from a link or from the news: its song, its course and its ghost. */
#include <inttypes.h>

#include "client/friends/parts.h"
#include "common/base/text.h"

static void stop(Friends *friends)
{
    inquiry_drop(&friends->challenge.asking);
    friends->challenge.is_loading = false;
}

static bool is_from_here(const Friends *friends)
{
    const char *host = friends->challenge.link.host;
    return !host[0] || text_equal(host, friends->game->server.host);
}

/* One server may go by several names. */
static bool is_linked_score(const Friends *friends, const FullScore *score)
{
    const char *course = friends->challenge.link.course;
    return course[0] ? text_starts_with(score->course, course) : is_from_here(friends);
}

static void refuse(Friends *friends)
{
    Error why = {ERROR_NOT_FOUND, "That challenge's score is no longer on the server."};
    if (!is_from_here(friends) || friends->view->player.state == PLAYER_ALONE)
        error_fill(&why, ERROR_NOT_FOUND,
                   "That challenge is on the server %s. Paste that server's address in the settings first.",
                   friends->challenge.link.host);
    HUB_POST(friends->opts.hub, NEWS_NOTICE, .error = why);
}

static void load(Friends *friends, const FullScore *score)
{
    Hub *hub = friends->opts.hub;
    friends->challenge.score = *score;
    friends->challenge.is_loading = true;
    HUB_POST(hub, REQUEST_SET_SETTING, .text = level_mode_names[score->mode],
             .setting = {.key = "game.mode"});
    HUB_POST(hub, REQUEST_SET_SETTING, .text = difficulty_names[score->difficulty],
             .setting = {.key = "game.difficulty"});
    HUB_POST(hub, REQUEST_LOAD_SONG, .song = score->song);
}

static void take_score(void *context, HttpReply *reply)
{
    Friends *friends = context;
    json_t *json = inquiry_end_json(friends, &friends->challenge.asking, reply);
    FullScore score;
    if (json && reply_full_score(json, friends->player.id, friends->opts.store, &score) &&
        is_linked_score(friends, &score)) {
        load(friends, &score);
    } else if (json || reply->error.code == ERROR_NOT_FOUND) {
        refuse(friends);
    } else {
        error_prefix(&reply->error, "opening the challenge");
        HUB_POST(friends->opts.hub, NEWS_NOTICE, .error = reply->error);
    }
    json_decref(json);
}

/* With no server to ask yet, it waits for one. */
static void open_challenge(Friends *friends, const Event *request)
{
    const GameView *game = friends->game;
    Error error;
    stop(friends);
    friends->challenge.link = (ChallengeLink){.score_id = request->score_id};
    if (request->text[0] && !challenge_link_parse(request->text, &friends->challenge.link, &error)) {
        HUB_POST(friends->opts.hub, NEWS_NOTICE, .error = error);
        return;
    }
    inquiry_want(&friends->challenge.asking, 0);
    if (game->server.is_private && !game->in_browser) refuse(friends);
}

static void take_song(Friends *friends)
{
    const FullScore *score = &friends->challenge.score;
    friends->challenge.is_loading = false;
    board_choose_course(friends, score->course);
    rival_choose(friends, &score->score);
    HUB_POST(friends->opts.hub, NEWS_CHALLENGE);
}

static void hear(Friends *friends, const Event *event)
{
    bool is_its_song = event->type == REQUEST_LOAD_SONG && friends->challenge.is_loading &&
                       text_equal(event->song.id, friends->challenge.score.song.id);
    switch (event->type) {
    case REQUEST_OPEN_CHALLENGE: open_challenge(friends, event); break;
    case NEWS_SONG_READY:
        if (friends->challenge.is_loading) take_song(friends);
        break;
    case REQUEST_LOAD_SONG:
    case REQUEST_LOAD_FILE:
    case REQUEST_CLOSE_SONG:
        if (!is_its_song) stop(friends);
        break;
    default: break;
    }
}

static void update(Friends *friends, int64_t now_us)
{
    if (friends->view->player.state != PLAYER_UNKNOWN &&
        inquiry_is_due(friends, &friends->challenge.asking, now_us))
        inquiry_get(friends, &friends->challenge.asking,
                    text_format("/v1/scores/%" PRId64, friends->challenge.link.score_id), take_score);
}

const FriendsPart friends_challenge = {.hear = hear, .update = update, .stop = stop};
