/* screen.h: what a screen is, and what it has to work with. A new screen is one file with a Screen table. */
#pragma once

#include "client/hub/hub.h"
#include "client/screens/screens.h"
#include "client/screens/thumb_menus.h"
#include "client/ui/image.h"
#include "client/ui/widgets.h"
#include "common/base/maths.h"
#include "common/settings/configs.h"

typedef struct {
    const char *name;
    size_t state_size; /* zeroed each time the screen is opened; it must own nothing */
    float dims;        /* above 0, the screen beneath stays in sight, darkened this much */
    /* Lays out, handles ui->input and draws: see ui.h. It also runs while it fades away, when what it showed
     * may be gone from the view. */
    void (*run)(Screens *screens, void *state);
    /* The rest are optional. */
    void (*show)(Screens *screens, void *state);  /* it came to the top, opened or uncovered */
    void (*close)(Screens *screens, void *state); /* it left the stack */
    void (*hear)(Screens *screens, void *state, const Event *event); /* while on top */
} Screen;

extern const Screen screen_beat, screen_calibration, screen_dialog, screen_loading, screen_music,
    screen_picker, screen_queue, screen_shelf, screen_pause, screen_play, screen_rebind, screen_results,
    screen_sandbox, screen_search, screen_settings, screen_song, screen_typing;

typedef struct Stack Stack;
typedef struct CoverCache CoverCache;

typedef struct {
    char text[sizeof(Error)];
    bool bad;
    double until_s;
} Toast;

struct Screens {
    Hub *hub;
    const GameView *view;
    const GameConfig *settings;
    Ui *ui;
    Stack *stack;
    Toast toast;
    ThumbMenus thumbs;
    bool installing;       /* the player asked for the tools, and has not been told that they are ready */
    int64_t chosen_run;    /* the past run that a dialog is asking about */
    size_t chosen_folder;  /* the same for a music folder */
    bool plays_when_ready; /* the song that is loading goes straight on to its run */
    uint64_t shown_shelf;  /* a fingerprint of the last REQUEST_SHELF */
    CoverCache *covers;
    int scene; /* what was behind the screens in the last frame */
    double scene_changed_s;
    Image cover;
    int cover_serial;
    uint64_t traced_layout, reported_field;
    struct {
        int tab;      /* of the song screen's records */
        bool is_busy; /* the player has begun something on the first screen, so no question comes up */
        UiId traced_place;
    } friends;
    int finger;     /* the one that points */
    bool key_taken; /* by a screen itself: until it is let go, it means nothing to the widgets */
};
