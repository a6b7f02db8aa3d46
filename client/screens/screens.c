#include "client/screens/screens.h"

#include "client/screens/cover_cache.h"
#include "client/screens/flow.h"
#include "client/screens/menu_input.h"
#include "client/screens/stack.h"
#include "client/screens/toast.h"
#include "client/screens/trace.h"
#include "client/ui/fingerprint.h"
#include "common/base/clock.h"

enum { SCENE_MENUS, SCENE_RUN, SCENE_FIRST_WORLD };

static const double SCENE_FADE_S = 0.35;

static void finish_pass(Screens *screens)
{
    static const Sound sounds[] = {[UI_CUE_MOVE] = SOUND_MENU_MOVE,
                                   [UI_CUE_ACCEPT] = SOUND_MENU_ACCEPT,
                                   [UI_CUE_BACK] = SOUND_MENU_BACK};
    UiRequests requests = ui_end(screens->ui);
    if (requests.cue != UI_CUE_NONE) HUB_POST(screens->hub, REQUEST_SOUND, .sound = sounds[requests.cue]);
    if (requests.copy) HUB_POST(screens->hub, REQUEST_COPY, .text = requests.copy);
    if (requests.paste) HUB_POST(screens->hub, REQUEST_PASTE);
}

static void run_input(Screens *screens, const UiInput *input)
{
    thumb_menus_begin_input(screens, input);
    stack_run_input(screens);
    finish_pass(screens);
}

static bool is_key_edge(const Event *event)
{
    const DeviceInput *input = &event->input;
    return event->type == NEWS_INPUT && (input->kind == DEVICE_KEY || input->kind == DEVICE_PAD_BUTTON) &&
           !input->repeat;
}

/* The finger that came down last is the pointer. */
static bool is_other_finger(Screens *screens, const Event *event)
{
    const DeviceInput *input = &event->input;
    if (event->type != NEWS_INPUT || (input->kind != DEVICE_TOUCH && input->kind != DEVICE_TOUCH_MOVE))
        return false;
    if (input->kind == DEVICE_TOUCH && input->down) screens->finger = input->code;
    return input->code != screens->finger;
}

static void hear(void *context, const Event *event)
{
    Screens *screens = context;
    if (is_key_edge(event)) screens->key_taken = false;
    stack_hear(screens, event);
    flow_follow(screens, event);
    cover_cache_hear(screens->covers, event);
    MenuInput input;
    if (is_other_finger(screens, event)) return;
    if (!menu_input_from(event, &screens->view->layout, screens->ui->device, &input)) return;
    /* A gamepad is heard by every program, and may be in use in another. */
    bool meant = input.ui.device != UI_GAMEPAD || !screens->view->in_background;
    if (meant && (!screens->key_taken || input.ui.device == UI_MOUSE)) {
        /* A screen that has not been drawn yet has no focus for the press to act on. */
        if (!screens->ui->focus) run_input(screens, &(UiInput){.device = screens->ui->device});
        run_input(screens, &input.ui);
    }
    trace_input(screens, &input.ui);
}

Screens *screens_new(const ScreensOpts *opts, Error *err)
{
    Ui *ui = ui_new(err);
    if (!ui) return NULL;
    Screens *screens = NEW(Screens);
    *screens = (Screens){.hub = opts->hub,
                         .view = hub_view(opts->hub),
                         .settings = opts->settings,
                         .ui = ui,
                         .stack = stack_new(),
                         .covers = cover_cache_new(),
                         .scene_changed_s = -SCENE_FADE_S};
    ui->by_touch = screens->view->has_touch_screen;
    stack_open(screens, &screen_search);
    hub_subscribe(opts->hub, hear, screens);
    return screens;
}

void screens_free(Screens *screens)
{
    if (!screens) return;
    hub_unsubscribe(screens->hub, screens);
    image_release(&screens->cover);
    cover_cache_free(screens->covers);
    stack_free(screens->stack);
    ui_free(screens->ui);
    free(screens);
}

bool screens_renew_graphics(Screens *screens, Error *err)
{
    cover_cache_clear(screens->covers);
    image_set(&screens->cover, &screens->view->song.cover);
    return ui_renew_graphics(screens->ui, err);
}

bool screens_want_backdrop(const Screens *screens)
{
    return screens->view->run.phase == PHASE_NONE || stack_holds(screens, &screen_results);
}

const Look *screens_backdrop_look(const Screens *screens)
{
    const GameView *view = screens->view;
    if (view->run.phase != PHASE_NONE) return &view->run.level->look;
    return view->song.ready && stack_holds(screens, &screen_song) ? &view->song.level->look : NULL;
}

/* One scene never cuts to the other: it comes up out of the dark. */
static void fade_scene_in(Screens *screens)
{
    Ui *ui = screens->ui;
    const Look *look = screens_backdrop_look(screens);
    int scene = !screens_want_backdrop(screens) ? SCENE_RUN
                : look                          ? SCENE_FIRST_WORLD + (int)look->world
                                                : SCENE_MENUS;
    if (scene != screens->scene) screens->scene_changed_s = ui->clock_s;
    screens->scene = scene;
    float light = ease_out((float)((ui->clock_s - screens->scene_changed_s) / SCENE_FADE_S));
    if (light < 1) decor_dim(ui, 1 - light);
}

/* So that a browser can lay its own text input over the field. */
static void report_text_field(Screens *screens)
{
    const Ui *ui = screens->ui;
    const char *text = ui->requests.field_text ? ui->requests.field_text : "";
    Box box = ui->requests.field_px;
    uint64_t field = fingerprint(&box, sizeof box, ui_id(text) + ui->by_touch);
    if (field == screens->reported_field) return;
    screens->reported_field = field;
    HUB_POST(screens->hub, NEWS_TEXT_FIELD, .text = text, .on = ui->by_touch,
             .field = {box.x, box.y, box.w, box.h});
}

void screens_draw(Screens *screens, int width_px, int height_px, int64_t clock_us)
{
    if (width_px <= 0 || height_px <= 0) return;
    const SongView *song = &screens->view->song;
    if (song->ready && song->cover_serial != screens->cover_serial) {
        screens->cover_serial = song->cover_serial;
        image_set(&screens->cover, &song->cover);
    }
    ui_begin_frame(screens->ui, width_px, height_px, (double)clock_us / US_PER_SECOND);
    thumb_menus_begin_frame(screens);
    cover_cache_update(screens);
    fade_scene_in(screens);
    stack_draw(screens);
    thumb_menus_end_frame(screens);
    toast_draw(screens);
    finish_pass(screens);
    report_text_field(screens);
    trace_layout(screens);
}
