#include "client/screens/menu_input.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <utf8proc.h>

#include "client/input/bindings.h"
#include "common/base/maths.h"

enum { CONTROL = GLFW_MOD_CONTROL, SHIFT = GLFW_MOD_SHIFT };

typedef struct {
    int code;
    int mods; /* all must be held; the first row that fits wins */
    UiAction action;
    bool repeats;
    const char *name; /* for hints, on one row of an action */
} Meaning;

static const Meaning KEYS[] = {
    {GLFW_KEY_UP, 0, UI_UP, true, "Up"},
    {GLFW_KEY_DOWN, 0, UI_DOWN, true, "Down"},
    {GLFW_KEY_LEFT, 0, UI_LEFT, true, "Left"},
    {GLFW_KEY_RIGHT, 0, UI_RIGHT, true, "Right"},
    {GLFW_KEY_ENTER, 0, UI_ACCEPT, false, "Enter"},
    {GLFW_KEY_KP_ENTER, 0, UI_ACCEPT, false, NULL},
    {GLFW_KEY_ESCAPE, 0, UI_BACK, false, "Esc"},
    {GLFW_KEY_F1, 0, UI_MENU, false, "F1"},
    {GLFW_KEY_F2, 0, UI_MARK, false, "F2"},
    {GLFW_KEY_F3, 0, UI_EXTRA, false, "F3"},
    {GLFW_KEY_TAB, CONTROL | SHIFT, UI_TAB_BEFORE, true, NULL},
    {GLFW_KEY_TAB, CONTROL, UI_TAB_AFTER, true, "Ctrl+Tab"},
    {GLFW_KEY_TAB, 0, UI_NEXT, true, NULL},
    {GLFW_KEY_PAGE_UP, 0, UI_PAGE_UP, true, NULL},
    {GLFW_KEY_PAGE_DOWN, 0, UI_PAGE_DOWN, true, NULL},
    {GLFW_KEY_HOME, 0, UI_HOME, false, NULL},
    {GLFW_KEY_END, 0, UI_END, false, NULL},
    {GLFW_KEY_BACKSPACE, 0, UI_ERASE, true, NULL},
    {GLFW_KEY_DELETE, SHIFT, UI_CUT, false, NULL},
    {GLFW_KEY_DELETE, 0, UI_DELETE, true, NULL},
    {GLFW_KEY_INSERT, SHIFT, UI_PASTE, false, NULL},
    {GLFW_KEY_INSERT, CONTROL, UI_COPY, false, NULL},
    {GLFW_KEY_A, CONTROL, UI_SELECT_ALL, false, NULL},
    {GLFW_KEY_C, CONTROL, UI_COPY, false, NULL},
    {GLFW_KEY_X, CONTROL, UI_CUT, false, NULL},
    {GLFW_KEY_V, CONTROL, UI_PASTE, false, "Ctrl+V"},
};

static const Meaning BUTTONS[] = {
    {GLFW_GAMEPAD_BUTTON_A, 0, UI_ACCEPT, false, "Pad A"},
    {GLFW_GAMEPAD_BUTTON_B, 0, UI_BACK, false, "Pad B"},
    {GLFW_GAMEPAD_BUTTON_X, 0, UI_EXTRA, false, "Pad X"},
    {GLFW_GAMEPAD_BUTTON_Y, 0, UI_MARK, false, "Pad Y"},
    {GLFW_GAMEPAD_BUTTON_START, 0, UI_MENU, false, "Pad Start"},
    {GLFW_GAMEPAD_BUTTON_LEFT_BUMPER, 0, UI_TAB_BEFORE, false, "Pad LB"},
    {GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER, 0, UI_TAB_AFTER, false, "Pad RB"},
};

static UiAction look_up(const Meaning *meanings, size_t count, const DeviceInput *input)
{
    if (!input->down || input->mods & GLFW_MOD_ALT) return UI_NOTHING; /* Alt belongs to the window */
    for (const Meaning *row = meanings; row < meanings + count; row++)
        if (row->code == input->code && (input->mods & row->mods) == row->mods)
            return input->repeat && !row->repeats ? UI_NOTHING : row->action;
    return UI_NOTHING;
}

static UiAction action_of(const DeviceInput *input, const KeyLayout *layout)
{
    DeviceInput printed = *input;
    printed.code = binding_printed_code(layout, input->code);
    switch (input->kind) {
    case DEVICE_KEY:
    case DEVICE_PAD_ARROW: return look_up(KEYS, COUNT_OF(KEYS), &printed);
    case DEVICE_PAD_BUTTON: return look_up(BUTTONS, COUNT_OF(BUTTONS), input);
    case DEVICE_CHARACTER: return UI_TEXT;
    case DEVICE_TOUCH: return input->down ? UI_POINTER_DOWN : UI_POINTER_UP;
    case DEVICE_TOUCH_MOVE:
    case DEVICE_MOUSE_MOVE: return UI_POINTER_MOVE;
    case DEVICE_SCROLL: return UI_SCROLL;
    case DEVICE_MOUSE_BUTTON:
        if (input->code == GLFW_MOUSE_BUTTON_LEFT) return input->down ? UI_POINTER_DOWN : UI_POINTER_UP;
        return input->code == GLFW_MOUSE_BUTTON_4 && input->down ? UI_BACK : UI_NOTHING;
    default: return UI_NOTHING;
    }
}

static UiDevice device_of(DeviceInputKind kind)
{
    if (kind == DEVICE_KEY || kind == DEVICE_CHARACTER) return UI_KEYBOARD;
    return kind == DEVICE_PAD_BUTTON || kind == DEVICE_PAD_ARROW ? UI_GAMEPAD : UI_MOUSE;
}

bool menu_input_from(const Event *event, const KeyLayout *layout, UiDevice last_device, MenuInput *out)
{
    *out = (MenuInput){
        .ui = {.action = event->on ? UI_WHOLE_TEXT : UI_TEXT, .device = last_device, .text = event->text}};
    if (event->type != NEWS_INPUT) return event->type == NEWS_CLIPBOARD;
    const DeviceInput *input = &event->input;
    if (input->kind == DEVICE_CHARACTER) utf8proc_encode_char(input->code, (utf8proc_uint8_t *)out->typed);
    out->ui = (UiInput){.action = action_of(input, layout),
                        .device = device_of(input->kind),
                        .by_touch = input->kind == DEVICE_TOUCH || input->kind == DEVICE_TOUCH_MOVE,
                        .shift = input->mods & SHIFT,
                        .by_word = input->mods & CONTROL,
                        .text = out->typed,
                        .pixels = {input->x, input->y},
                        .notches = input->y};
    return out->ui.action != UI_NOTHING;
}

const char *menu_input_key_name(UiAction action, UiDevice device)
{
    const Meaning *meanings = device == UI_GAMEPAD ? BUTTONS : KEYS;
    size_t count = device == UI_GAMEPAD ? COUNT_OF(BUTTONS) : COUNT_OF(KEYS);
    for (const Meaning *row = meanings; row < meanings + count; row++)
        if (row->action == action && row->name) return row->name;
    return NULL;
}
