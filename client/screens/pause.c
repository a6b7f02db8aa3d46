/* A paused run: why it stopped, and the ways on. */
#include "client/screens/advice.h"
#include "client/screens/coach.h"
#include "client/screens/flow.h"
#include "client/screens/load_status.h"
#include "client/screens/practice.h"
#include "client/screens/setting_widget.h"
#include "client/screens/stack.h"
#include "common/base/text.h"

enum { WIDTH = 520, PADDING = 32, TITLE_ROOM = 88, NOTE_HEIGHT_MAX = 120 };

/* After a pause that they did not ask for, the player is still pressing keys. Those are ignored this long. */
static const double SURPRISE_S = 0.8;

typedef struct {
    const char *offered; /* the button that was given the focus */
    PracticeMenu practice;
} Pause;

typedef struct {
    const char *title;
    char note[2 * sizeof(Error)];
    bool can_resume, can_retry, buffering;
} Reason;

static Reason reason_of(const GameView *view)
{
    Reason reason = {.title = "Paused", .can_resume = true};
    PauseCause cause = view->run.pause_cause;
    if (cause == PAUSE_FOCUS) FORMAT(reason.note, "The window lost the focus.");
    if (cause == PAUSE_GAMEPAD) FORMAT(reason.note, "The gamepad was unplugged.");
    if (cause == PAUSE_SOUND_DEVICE)
        reason = (Reason){.title = "No sound",
                          .note = "The sound device is gone.\nPlay carries on when one is back."};
    if (cause == PAUSE_BUFFERING)
        reason = (Reason){
            .title = "Buffering", .note = "Play carries on when enough has arrived.", .buffering = true};
    if (view->loading.stage == LOAD_FAILED && view->run.kind != RUN_TUTORIAL) {
        Advice advice = advice_for(view->loading.error.code);
        FORMAT(reason.note, "%s\n%s", view->loading.error.msg, advice.next_step);
        reason.can_retry = view->loading.can_retry;
        reason.buffering = false;
        reason.title = "Download stopped";
    }
    return reason;
}

static Box next_row(Box *rows)
{
    Box row = {rows->x, rows->y, rows->w, WIDGET_HEIGHT};
    rows->y += WIDGET_STEP;
    return row;
}

static bool offers_next(Screens *screens)
{
    return screens->view->run.kind != RUN_TUTORIAL && flow_has_next(screens);
}

static void buttons(Screens *screens, const Reason *reason, Box rows)
{
    Ui *ui = screens->ui;
    const GameView *view = screens->view;
    bool lesson = view->run.kind == RUN_TUTORIAL;
    if (reason->can_resume && widget_main_button(ui, next_row(&rows), ICON_PLAY, "Resume"))
        HUB_POST(screens->hub, REQUEST_RESUME);
    if (reason->can_retry && widget_main_button(ui, next_row(&rows), ICON_DOWNLOAD, "Try again"))
        HUB_POST(screens->hub, REQUEST_RETRY_LOAD);

    if (widget_button(ui, next_row(&rows), ICON_RESTART, "Restart")) HUB_POST(screens->hub, REQUEST_RESTART);
    if (practice_is_offered(screens) && widget_button(ui, next_row(&rows), ICON_CLOCK, "Practise this part"))
        practice_open_at(screens, (int32_t)view->run.song_ms);
    int nudge_ms = view->run.level->nudge_ms;
    if (view->run.kind == RUN_PLAYER && nudge_widget(ui, next_row(&rows), &nudge_ms))
        HUB_POST(screens->hub, REQUEST_NUDGE, .amount = nudge_ms - view->run.level->nudge_ms);
    if (widget_button(ui, next_row(&rows), ICON_SLIDERS, "Settings")) {
        HUB_POST(screens->hub, REQUEST_PAUSE); /* so that play does not carry on by itself meanwhile */
        stack_open(screens, &screen_settings);
    }
    if (offers_next(screens) && widget_button(ui, next_row(&rows), ICON_NEXT, "Next song"))
        flow_play_next(screens);
    if (widget_button(ui, next_row(&rows), ICON_CROSS, lesson ? "End the lesson" : "End the run"))
        flow_end_run(screens);
}

static void run(Screens *screens, void *state)
{
    Pause *pause = state;
    Ui *ui = screens->ui;
    const GameView *view = screens->view;
    if (view->run.phase == PHASE_NONE) return;
    if (view->run.pause_cause != PAUSE_ASKED && stack_age_s(screens) < SURPRISE_S) ui->enabled = false;
    if (practice_is_choosing(view)) {
        practice_menu(screens, &pause->practice);
        return;
    }
    if (view->run.practice && view->run.phase != PHASE_PAUSED) return;
    Reason reason = reason_of(view);
    const char *offered = reason.can_retry ? "Try again" : reason.can_resume ? "Resume" : "Settings";
    if (!text_equal(offered, pause->offered)) ui_focus(ui, offered);
    pause->offered = offered;
    TextStyle style = STYLE_SMALL(THEME_MUTED, .align = ALIGN_CENTRE);
    float width = WIDTH - 2 * PADDING;
    float note_height = MIN(text_paragraph_height(ui->writer, width, reason.note, style), NOTE_HEIGHT_MAX);
    float head = TITLE_ROOM + (note_height > 0 ? note_height + 14 : 0) +
                 (reason.buffering ? LOAD_STATUS_HEIGHT + 16 : 0);
    int rows = 3 + reason.can_resume + reason.can_retry + (view->run.kind == RUN_PLAYER) +
               practice_is_offered(screens) + offers_next(screens);
    float height = head + (float)(rows * WIDGET_STEP - WIDGET_GAP + PADDING);
    Box panel = {(ui->stage.w - WIDTH) / 2.0F, (ui->page.h - 16 - height) / 2, WIDTH, height};
    float left = panel.x + PADDING;
    decor_popup(ui, panel);
    text_draw(ui->writer, (Point){box_centre(panel).x, panel.y + 50}, reason.title,
              decor_neon(THEME_TITLE, THEME_PINK, ALIGN_CENTRE));
    text_paragraph(ui->writer, (Box){left, panel.y + TITLE_ROOM - 4, width, note_height + 1}, reason.note,
                   style);
    if (reason.buffering)
        load_status_draw(screens,
                         (Box){left, panel.y + head - LOAD_STATUS_HEIGHT - 16, width, LOAD_STATUS_HEIGHT});
    coach_draw_controls(screens, (Point){ui->stage.w / 2.0F, box_bottom(panel) + 44}, 1);
    buttons(screens, &reason, (Box){left, panel.y + head, width, 0});
    if (reason.can_resume && (ui_take(ui, UI_BACK) || ui_take(ui, UI_MENU)))
        HUB_POST(screens->hub, REQUEST_RESUME);
}

const Screen screen_pause = {.name = "pause", .state_size = sizeof(Pause), .dims = 0.72F, .run = run};
