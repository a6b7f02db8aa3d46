/* ui.h: the core of the widgets: input, focus and the pointer. Used by the thread that owns the GL context.
 *
 * Widgets keep no state. A screen is one function that lays them out, and it runs in passes: once for each
 * input, drawing nothing, and once for each frame, with no input. So a slow frame neither loses nor
 * reorders a press. */
#pragma once

#include "client/ui/canvas.h"
#include "client/ui/text_renderer.h"

typedef enum { UI_KEYBOARD, UI_MOUSE, UI_GAMEPAD } UiDevice;

typedef enum {
    UI_NOTHING,
    UI_UP,
    UI_DOWN,
    UI_LEFT,
    UI_RIGHT,
    UI_ACCEPT,
    UI_BACK,
    UI_MENU,
    UI_MARK,  /* make a favourite */
    UI_EXTRA, /* add to the queue, or remove from a list */
    UI_NEXT,  /* the next widget, or with shift the one before */
    UI_TAB_BEFORE,
    UI_TAB_AFTER,
    UI_PAGE_UP,
    UI_PAGE_DOWN,
    UI_HOME,
    UI_END,
    UI_ERASE,
    UI_DELETE,
    UI_SELECT_ALL,
    UI_COPY,
    UI_CUT,
    UI_PASTE,
    UI_TEXT,       /* typed or pasted */
    UI_WHOLE_TEXT, /* from a phone's keyboard, for the first field on the screen */
    UI_POINTER_MOVE,
    UI_POINTER_DOWN,
    UI_POINTER_UP,
    UI_SCROLL,
} UiAction;

typedef struct {
    UiAction action;
    UiDevice device;
    bool by_touch; /* the device is then UI_MOUSE */
    bool shift, by_word;
    const char *text; /* borrowed for the pass */
    Point pixels;     /* of the pointer */
    float notches;    /* scrolled; positive is up */
} UiInput;

typedef enum { UI_CUE_NONE, UI_CUE_MOVE, UI_CUE_ACCEPT, UI_CUE_BACK } UiCue;

/* What a pass asks of the world. */
typedef struct {
    UiCue cue;
    bool paste;       /* send the clipboard as UI_TEXT */
    const char *copy; /* or NULL; valid until the next pass */
    /* The first text field on the screen, if there is one. */
    Box field_px;
    const char *field_text;
} UiRequests;

/* What a finger turns out to be doing, once it has moved far enough to tell. */
typedef enum { UI_TAPPING, UI_DRAGGING, UI_SCROLLING } UiGesture;

typedef uint64_t UiId; /* 0 is no widget */

enum { UI_NOTCH = 64 }; /* of the wheel, in canvas units */
enum { UI_TARGETS_MAX = 512, UI_NAME_SIZE = 96, UI_TEXT_SIZE = 1024 };

/* A widget that can hold the focus. */
typedef struct {
    UiId id;
    Box box;
    bool scrolls, hidden; /* in a scrolling area, and out of its view */
    bool pointer_only;
    char name[UI_NAME_SIZE];
} UiTarget;

typedef struct {
    Canvas *canvas;
    TextRenderer *writer;
    Box stage;
    Box page; /* the part of it that menus fill, between the margins and above the footer */
    bool upright;
    UiInput input; /* UI_NOTHING in a drawing pass, and once a widget has taken it */
    UiRequests requests;
    UiDevice device; /* the last one used */
    bool enabled;    /* false for a screen that is only seen, behind or leaving */
    bool moving;     /* something is scrolling, so the layout is not final */
    double clock_s;
    float elapsed_s; /* since the last frame; 0 in an input pass */
    Point pointer;
    bool pointer_known;
    bool by_touch; /* the pointer is a finger, and there may be no keys */
    UiGesture gesture;
    Point touched_at;
    float swept; /* down the screen, by the finger's last move */
    int clicks;  /* in quick succession */
    double clicked_s;
    UiId focus, lit, fading, pressed;
    double lit_s;
    bool reveal;     /* scroll the focus into view */
    const Box *view; /* of the scrolling area being laid out, or NULL */
    int target_count;
    UiTarget targets[UI_TARGETS_MAX];
    char copied[UI_TEXT_SIZE];
} Ui;

/* The caller owns the result. On failure, returns NULL and fills *err. */
Ui *ui_new(Error *err);
void ui_free(Ui *ui); /* accepts NULL */
bool ui_renew_graphics(Ui *ui, Error *err);

void ui_begin_frame(Ui *ui, int width_px, int height_px, double clock_s);
void ui_begin_input(Ui *ui, const UiInput *input);
/* Ends either pass. An arrow that no widget took moves the focus. */
UiRequests ui_end(Ui *ui);

/* True, once, if this pass carries that action. */
bool ui_take(Ui *ui, UiAction action);
bool ui_is_pointing_at(const Ui *ui, Box box);
/* Eases *value toward goal, closing half the gap in each half_life_s. */
void ui_ease(const Ui *ui, float *value, float goal, float half_life_s);

UiId ui_id(const char *key);
void ui_focus(Ui *ui, const char *key);
bool ui_has_focus(const Ui *ui, const char *key);
const UiTarget *ui_focused_target(const Ui *ui); /* among those laid out so far, or NULL */

typedef struct {
    const char *name;
    const char *key;   /* tells it from the others on the screen; NULL means its name */
    bool pointer_only; /* never takes the focus */
    bool typed_into;   /* takes the focus by a click, not by a passing pointer, and leaves Space alone */
} UiTargetOpts;

typedef struct {
    bool focused;
    bool accepted; /* by key or button */
    bool clicked;
    bool dragged; /* the pointer went down on it, and this pass carries that or a move since */
    float light;  /* 0 to 1, following the focus smoothly */
} UiState;

/* What every widget starts with. */
UiState ui_target(Ui *ui, Box box, UiTargetOpts opts);
/* Whether it was clicked or accepted, with the sound for that. */
bool ui_activated(Ui *ui, UiState state);
