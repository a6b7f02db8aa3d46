#include "client/platform/browser/input.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <ctype.h>
#include <emscripten/html5.h>

#include "client/input/bindings.h"
#include "client/input/gamepad.h"
#include "client/platform/browser/page.h"
#include "common/audio/file_names.h"
#include "common/audio/playlist.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

PAGE_FUNCTION(bool, window_is_fullscreen, (void))
PAGE_FUNCTION(bool, input_is_by_touch, (void))
PAGE_FUNCTION(void, input_choose_files, (bool folder))
PAGE_FUNCTION(void, typing_place, (float x, float y, float width, float height, const char *text, bool touch))

static Hub *hub;
static GamepadTracker gamepad;

/* An event's own time is on the same scale as clock_now_us. */
static void post(double time_ms, DeviceInput input)
{
    input.clock_us = (int64_t)(time_ms * US_PER_MS);
    HUB_POST(hub, NEWS_INPUT, .input = input);
}

/* A page cannot ask for the keyboard's layout, so it is learnt from each key as that is pressed. */
static void note_printed(int code, int printed)
{
    if (code < LAYOUT_KEYS && printed > ' ' && printed <= '~')
        hub_view(hub)->layout.printed[code] = (char)toupper(printed);
}

CALLED_BY_PAGE void input_key(double time_ms, const char *name, int printed, int mods, bool down, bool repeat)
{
    DeviceInput key = {.kind = DEVICE_KEY, .code = GLFW_KEY_ESCAPE};
    if (!text_equal(name, "Escape") && !binding_parse_name(name, &key)) return;
    note_printed(key.code, printed);
    if (key.code != GLFW_KEY_ENTER || !(mods & GLFW_MOD_ALT))
        post(time_ms,
             (DeviceInput){DEVICE_KEY, .code = key.code, .mods = mods, .down = down, .repeat = repeat});
    else if (down && !repeat)
        HUB_POST(hub, REQUEST_SET_SETTING, .setting = {.key = "video.fullscreen"},
                 .text = window_is_fullscreen() ? "false" : "true");
}

CALLED_BY_PAGE void input_character(double time_ms, int code_point)
{
    post(time_ms, (DeviceInput){DEVICE_CHARACTER, .code = code_point, .down = true});
}

CALLED_BY_PAGE void input_text(const char *text, bool replaces_all)
{
    HUB_POST(hub, NEWS_CLIPBOARD, .text = text, .on = replaces_all);
}

/* A negative button is a move. */
CALLED_BY_PAGE void input_mouse(double time_ms, float x, float y, int button, int mods, bool down)
{
    DeviceInputKind kind = button < 0 ? DEVICE_MOUSE_MOVE : DEVICE_MOUSE_BUTTON;
    post(time_ms, (DeviceInput){kind, .code = MAX(button, 0), .mods = mods, .down = down, .x = x, .y = y});
}

CALLED_BY_PAGE void input_touch(double time_ms, float x, float y, int finger, bool down, bool moved)
{
    post(time_ms, (DeviceInput){moved ? DEVICE_TOUCH_MOVE : DEVICE_TOUCH, .code = finger, .down = down,
                                .x = x, .y = y});
}

CALLED_BY_PAGE void input_scroll(double time_ms, float x, float y)
{
    post(time_ms, (DeviceInput){DEVICE_SCROLL, .x = x, .y = y});
}

/* Takes a file's path within the folder that was chosen, and overwrites it. */
CALLED_BY_PAGE bool input_is_song(char *place)
{
    if (!audio_name_is_song(place)) return false;
    for (char *slash; (slash = strrchr(place, '/')); *slash = '\0')
        if (audio_path_is_ignored(place)) return false;
    return true;
}

/* One on each line. The caller frees it. */
CALLED_BY_PAGE char *input_playlist_entries(const char *bytes, size_t size)
{
    Playlist playlist = playlist_parse("/playlist", bytes, size);
    ByteList lines = {0};
    LIST_EACH(path, &playlist.paths) {
        LIST_APPEND(&lines, *path, strlen(*path));
        LIST_PUSH(&lines, '\n');
    }
    LIST_PUSH(&lines, '\0');
    playlist_release(&playlist);
    return (char *)lines.items;
}

CALLED_BY_PAGE void input_songs(const char *paths)
{
    HUB_POST(hub, REQUEST_OPEN_PATHS, .text = paths);
}

/* Where each of GLFW's buttons is in the web's standard layout. */
static const int web_buttons[] = {
    [GLFW_GAMEPAD_BUTTON_A] = 0,
    [GLFW_GAMEPAD_BUTTON_B] = 1,
    [GLFW_GAMEPAD_BUTTON_X] = 2,
    [GLFW_GAMEPAD_BUTTON_Y] = 3,
    [GLFW_GAMEPAD_BUTTON_LEFT_BUMPER] = 4,
    [GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER] = 5,
    [GLFW_GAMEPAD_BUTTON_BACK] = 8,
    [GLFW_GAMEPAD_BUTTON_START] = 9,
    [GLFW_GAMEPAD_BUTTON_GUIDE] = 16,
    [GLFW_GAMEPAD_BUTTON_LEFT_THUMB] = 10,
    [GLFW_GAMEPAD_BUTTON_RIGHT_THUMB] = 11,
    [GLFW_GAMEPAD_BUTTON_DPAD_UP] = 12,
    [GLFW_GAMEPAD_BUTTON_DPAD_RIGHT] = 15,
    [GLFW_GAMEPAD_BUTTON_DPAD_DOWN] = 13,
    [GLFW_GAMEPAD_BUTTON_DPAD_LEFT] = 14,
};

CALLED_BY_PAGE void input_poll_gamepads(void)
{
    static EmscriptenGamepadEvent pad;
    GamepadState state = {.name = pad.id};
    int count =
        emscripten_sample_gamepad_data() == EMSCRIPTEN_RESULT_SUCCESS ? emscripten_get_num_gamepads() : 0;
    for (int i = 0; i < count; i++) {
        if (emscripten_get_gamepad_status(i, &pad) != EMSCRIPTEN_RESULT_SUCCESS || !pad.connected) continue;
        bool buttons[GAMEPAD_BUTTONS];
        for (int b = 0; b < GAMEPAD_BUTTONS; b++)
            buttons[b] = web_buttons[b] < pad.numButtons && pad.digitalButton[web_buttons[b]];
        gamepad_state_add(&state, buttons, (float)pad.axis[0], (float)pad.axis[1]);
    }
    gamepad_post_changes(&gamepad, hub, state, clock_now_us());
}

static void handle(void *context, const Event *event)
{
    (void)context;
    if (event->type == REQUEST_CHOOSE_FILE) input_choose_files(event->on);
    if (event->type == NEWS_TEXT_FIELD)
        typing_place(event->field.x, event->field.y, event->field.width, event->field.height, event->text,
                     event->on);
}

void input_start(Hub *to)
{
    hub = to;
    hub_view(hub)->has_touch_screen = input_is_by_touch();
    hub_subscribe(hub, handle, NULL);
}
