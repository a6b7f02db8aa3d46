/* The board of the loaded song's course, and the board's level when the game would build another. */
#include <stdio.h>

#include "client/friends/parts.h"
#include "common/base/text.h"

#define REFRESH_US (15 * US_PER_SECOND)
#define LISTED_SCORES "1000"

static void stop(Friends *friends)
{
    inquiry_drop(&friends->board.listing);
    inquiry_drop(&friends->board.fetching_level);
    LIST_RELEASE(&friends->view->board.scores);
}

static void start_afresh(Friends *friends)
{
    BoardView *view = &friends->view->board;
    stop(friends);
    view->course[0] = '\0';
    view->players = 0;
    view->state = !friends->player.server[0] ? BOARD_NONE
                  : friends->track.id[0]     ? BOARD_LOADING
                                             : BOARD_OWN_SONG;
    if (view->state == BOARD_LOADING) inquiry_want(&friends->board.listing, 0);
    friends_tell(friends, CHANGED_COURSE);
}

void board_refresh(Friends *friends)
{
    if (friends->track.id[0]) inquiry_want(&friends->board.listing, 0);
}

/* A run that began before the level came starts again on it, unless it is already under way. */
static void restart_untouched_run(Friends *friends)
{
    const RunView *run = &friends->game->run;
    if (run->phase != PHASE_PLAYING || run->kind != RUN_PLAYER) return;
    SimStatus status = sim_status(run->sim);
    if (status.hits + status.misses == 0) HUB_POST(friends->opts.hub, REQUEST_RESTART);
}

static void fail(Friends *friends, const Error *why)
{
    friends->view->board.state = BOARD_FAILED;
    friends->view->board.error = *why;
}

static void take_level(void *context, HttpReply *reply)
{
    Friends *friends = context;
    if (inquiry_end(friends, &friends->board.fetching_level, reply)) {
        LIST_PUSH(&reply->body, '\0');
        if (loaded_song_use_course(friends->opts.song, friends->view->board.course,
                                   (const char *)reply->body.items, &friends->board.fix, &reply->error)) {
            restart_untouched_run(friends);
            return;
        }
    }
    error_prefix(&reply->error, "fetching the board's level");
    fail(friends, &reply->error);
}

static void fetch_level_if_other(Friends *friends)
{
    const BoardView *view = &friends->view->board;
    bool is_wanted = friends->board.chosen_course[0] || !view->has_other_rules;
    if (!is_wanted || !view->course[0] || text_equal(view->course, friends->board.played_course) ||
        friends->board.fetching_level.call)
        return;
    char *course = http_escape(view->course);
    inquiry_get(friends, &friends->board.fetching_level, text_format("/v1/courses/%s", course), take_level);
    free(course);
}

static void read_board(Friends *friends, const json_t *json)
{
    BoardView *view = &friends->view->board;
    const json_t *scores = json_object_get(json, "scores");
    view->state = BOARD_READY;
    view->players = (int)api_size(json, "players");
    text_copy(view->course, sizeof view->course, api_text(json, "course"));
    if (!beat_fix_parse(api_text(json, "fix"), &friends->board.fix, NULL)) friends->board.fix = (BeatFix){0};
    view->scores.count = 0;
    for (size_t i = 0; i < json_array_size(scores); i++)
        LIST_PUSH(&view->scores, reply_score(json_array_get(scores, i), friends->player.id));
    Score yours = reply_score(json_object_get(json, "you"), friends->player.id);
    if ((size_t)yours.place > view->scores.count) LIST_PUSH(&view->scores, yours);
}

static void take_board(void *context, HttpReply *reply)
{
    Friends *friends = context;
    Inquiry *listing = &friends->board.listing;
    json_t *json = inquiry_end_json(friends, listing, reply);
    if (json) {
        read_board(friends, json);
        json_decref(json);
        if (!listing->is_wanted) inquiry_want(listing, REFRESH_US);
        fetch_level_if_other(friends);
        friends_tell(friends, CHANGED_SCORES);
    } else if (reply->error.code == ERROR_NOT_FOUND && !friends->board.chosen_course[0]) {
        track_forget(friends); /* so that it can be shared again */
    } else {
        if (friends->view->board.state != BOARD_READY) fail(friends, &reply->error);
        inquiry_retry(listing);
    }
}

static void ask(Friends *friends)
{
    const SongView *song = &friends->game->song;
    char *path = api_track_path(friends->track.id, "scores"), fix[BEAT_FIX_TEXT_SIZE];
    song_format_fix(&song->fixes, fix);
    if (friends->board.chosen_course[0]) {
        api_add_query(&path, "course", friends->board.chosen_course);
    } else {
        api_add_query(&path, "mode", level_mode_names[song->level->mode]);
        api_add_query(&path, "difficulty", difficulty_names[song->level->difficulty]);
        api_add_query(&path, "fix", fix);
    }
    api_add_query(&path, "limit", LISTED_SCORES);
    inquiry_get(friends, &friends->board.listing, path, take_board);
}

void board_choose_course(Friends *friends, const char *course)
{
    text_copy(friends->board.chosen_course, sizeof friends->board.chosen_course, course);
    if (text_equal(course, friends->view->board.course))
        fetch_level_if_other(friends);
    else
        start_afresh(friends);
}

/* Settings that change only the look leave the course as it is. */
static bool has_other_rules(const Friends *friends)
{
    const SongView *song = &friends->game->song;
    GameConfig usual;
    game_config_init(&usual);
    const LevelSettings *own = &friends->opts.settings->level;
    bool has_changes = false;
    for (const SettingRow *row = setting_rows; row < setting_rows + setting_row_count; row++)
        has_changes |=
            row->group == SETTINGS_LEVEL && setting_number(row, own) != setting_number(row, &usual.level);
    if (!has_changes || song->board_course.level_json) return false;
    Level level = {0};
    char course[COURSE_ID_SIZE] = "";
    LevelOpts opts = {
        .mode = song->level->mode, .difficulty = song->level->difficulty, .fixes = song->fixes.level};
    if (level_build(song->timeline, &opts, &usual.level, &level, NULL)) course_identify(&level, course);
    level_release(&level);
    return !text_equal(course, friends->board.played_course);
}

/* Returns whether another board is wanted. */
static bool follow_level(Friends *friends)
{
    const SongView *song = &friends->game->song;
    char choices[sizeof friends->board.choices] = "", fix[BEAT_FIX_TEXT_SIZE];
    if (song->ready && friends->track.id[0]) {
        song_format_fix(&song->fixes, fix);
        snprintf(choices, sizeof choices, "%d %d %s", song->level->mode, song->level->difficulty, fix);
        course_identify(song->level, friends->board.played_course);
        friends->view->board.has_other_rules = has_other_rules(friends);
    }
    bool is_another = !text_equal(choices, friends->board.choices) ||
                      (friends->board.chosen_course[0] && friends->view->board.has_other_rules);
    memcpy(friends->board.choices, choices, sizeof choices);
    if (is_another) friends->board.chosen_course[0] = '\0';
    return is_another;
}

static void hear(Friends *friends, const Event *event)
{
    if (event->type == NEWS_SERVER_CHANGED && friends->view->board.state == BOARD_FAILED)
        board_refresh(friends);
    if (event->type != NEWS_LEVEL_CHANGED) return;
    if (follow_level(friends))
        start_afresh(friends);
    else
        fetch_level_if_other(friends);
}

static void follow(Friends *friends, Change change)
{
    if (change == CHANGED_PLAYER) board_refresh(friends);
    if (change != CHANGED_TRACK) return;
    friends->board.chosen_course[0] = '\0';
    follow_level(friends);
    start_afresh(friends);
}

/* The server builds and keeps each course that is asked for, so it is not asked for every try at a fix. */
static void update(Friends *friends, int64_t now_us)
{
    const PreviewView *preview = &friends->game->preview;
    if (inquiry_is_due(friends, &friends->board.listing, now_us) && friends->game->song.ready &&
        !(preview->playing && preview->click))
        ask(friends);
}

const FriendsPart friends_board = {hear, follow, update, stop};
