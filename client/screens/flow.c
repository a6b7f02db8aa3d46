#include "client/screens/flow.h"

#include "client/input/bindings.h"
#include "client/modes/mode.h"
#include "client/screens/dialog.h"
#include "client/screens/friends.h"
#include "client/screens/setting_widget.h"
#include "client/screens/stack.h"
#include "client/screens/toast.h"
#include "client/screens/trace.h"

/* The list that the song was chosen from. */
static const Screen *last_list(const Screens *screens)
{
    int shelf = stack_depth_of(screens, &screen_shelf), queue = stack_depth_of(screens, &screen_queue);
    return shelf > queue ? &screen_shelf : queue > shelf ? &screen_queue : &screen_search;
}

static void open_over_list(Screens *screens, const Screen *screen)
{
    if (stack_top(screens) == screen) return;
    stack_open(screens, last_list(screens));
    stack_open(screens, screen);
}

void flow_show_song(Screens *screens)
{
    open_over_list(screens, &screen_song);
}

static void follow_loading(Screens *screens, const Event *event)
{
    bool in_run = screens->view->run.phase != PHASE_NONE && stack_holds(screens, &screen_play);
    if (event->type == NEWS_LOAD_FAILED) {
        trace_message(event->error.msg);
        HUB_POST(screens->hub, REQUEST_SOUND, .sound = SOUND_MENU_ERROR);
    }
    /* In a run the pause screen offers the retry,
     * and the beat screen shows its own wait for a new analysis. */
    if (in_run || (stack_top(screens) == &screen_beat && event->type != NEWS_LOAD_FAILED)) return;
    open_over_list(screens, event->type == NEWS_SONG_READY ? &screen_song : &screen_loading);
    if (event->type != NEWS_SONG_READY || !screens->plays_when_ready) return;
    screens->plays_when_ready = false;
    flow_play(screens);
}

static void follow_start(Screens *screens)
{
    if (screens->view->run.kind == RUN_SANDBOX) {
        stack_open(screens, &screen_sandbox);
        return;
    }
    stack_close(screens, &screen_play); /* a restart opens it afresh */
    stack_open(screens, &screen_play);
}

static void follow_gamepad(Screens *screens, const Event *event)
{
    char text[160];
    FORMAT(text, "%.100s %s", event->text[0] ? event->text : "Gamepad",
           event->on ? "connected" : "disconnected");
    toast_say(screens, text);
    if (!event->on && screens->ui->device == UI_GAMEPAD) screens->ui->device = UI_KEYBOARD;
}

/* A run hears its restart key only until it is over. */
static void follow_input(Screens *screens, const DeviceInput *input)
{
    bool is_after_run = screens->view->run.phase == PHASE_OVER &&
                        (stack_top(screens) == &screen_play || stack_top(screens) == &screen_results);
    if (!is_after_run || !input->down || input->repeat || screens->view->in_background ||
        binding_action_of(&screens->settings->game, input) != ACTION_RESTART)
        return;
    screens->key_taken = true;
    HUB_POST(screens->hub, REQUEST_RESTART);
}

void flow_follow(Screens *screens, const Event *event)
{
    friends_follow(screens, event);
    switch (event->type) {
    case REQUEST_LOAD_FILE: stack_close(screens, &screen_beat); break;
    case REQUEST_QUEUE_PLAY: screens->plays_when_ready = event->on; break;
    case REQUEST_OPEN_PATHS:
    case REQUEST_CLOSE_SONG: screens->plays_when_ready = false; break;
    case NEWS_INPUT: follow_input(screens, &event->input); break;
    case NEWS_LOAD_STARTED:
    case NEWS_LOAD_FAILED:
    case NEWS_SONG_READY: follow_loading(screens, event); break;
    case NEWS_RUN_STARTED: follow_start(screens); break;
    case NEWS_RUN_PAUSED:
        if (stack_top(screens) == &screen_play) stack_open(screens, &screen_pause);
        break;
    case NEWS_RUN_RESUMED: stack_close(screens, &screen_pause); break;
    case NEWS_NOTICE: toast_warn(screens, event->error.msg); break;
    case NEWS_GAMEPAD: follow_gamepad(screens, event); break;
    default: break;
    }
}

static void mark_taught(Screens *screens, LevelMode mode)
{
    setting_change(screens, game_mode(mode)->taught_setting, "true");
}

void flow_teach(Screens *screens, LevelMode mode)
{
    mark_taught(screens, mode);
    HUB_POST(screens->hub, REQUEST_RUN, .run = {.kind = RUN_TUTORIAL, .mode = mode});
}

static void take_lesson(Screens *screens)
{
    flow_teach(screens, (LevelMode)screens->settings->game.mode);
}

static void skip_lesson(Screens *screens)
{
    mark_taught(screens, (LevelMode)screens->settings->game.mode);
    HUB_POST(screens->hub, REQUEST_RUN, .run = {.kind = RUN_PLAYER});
}

void flow_play(Screens *screens)
{
    const GameMode *mode = game_mode((LevelMode)screens->settings->game.mode);
    if (setting_value(screens, mode->taught_setting) != 0)
        HUB_POST(screens->hub, REQUEST_RUN, .run = {.kind = RUN_PLAYER});
    else
        dialog_open(screens, &(Dialog){.title = mode->lesson_title,
                                       .body = mode->lesson_offer,
                                       .yes = {"Teach me", ICON_BOOK, take_lesson},
                                       .no = {"Just play", ICON_PLAY, skip_lesson}});
}

void flow_end_run(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_END_RUN);
    stack_close(screens, &screen_play);
    stack_close(screens, &screen_sandbox);
    if (!screens->view->song.ready) stack_close(screens, &screen_song);
}

void flow_leave_song(Screens *screens)
{
    if (screens->view->run.phase != PHASE_NONE) HUB_POST(screens->hub, REQUEST_END_RUN);
    HUB_POST(screens->hub, REQUEST_CLOSE_SONG);
    stack_open(screens, last_list(screens));
}

bool flow_has_next(const Screens *screens)
{
    return screens->view->queue.next < screens->view->queue.songs.count;
}

void flow_play_next(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_QUEUE_PLAY, .amount = (int)screens->view->queue.next, .on = true);
}

void flow_show_queue(Screens *screens)
{
    flow_leave_song(screens);
    stack_open(screens, &screen_queue);
}
