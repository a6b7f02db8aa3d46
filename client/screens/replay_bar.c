#include "client/screens/replay_bar.h"

#include "client/screens/hud.h"
#include "client/screens/song_art.h"
#include "client/screens/song_strip.h"
#include "common/sim/seek.h"

enum { STEP_MS = 5000, SPEED_STEP_PERCENT = 25, SECTION_GRACE_MS = 2000, LONGEST_STEPS = 60 };
enum {
    PADDING = 16,
    BUTTON = 44,
    HEIGHT = 62,
    SPEED_WIDTH = 150,
    TIME_END = 164,
    HINTS_WIDTH = 216,
    HINT_STEP = 34
};

static const double SHOWN_S = 3.5, FADE_S = 0.3, HELD_S = 0.15;

typedef struct {
    const char *keys[2], *buttons[2], *label;
} Hint;

static const Hint HINTS[] = {{{"Left", "Right"}, {"Left", "Right"}, "Seek"},
                             {{"PgUp", "PgDn"}, {"Pad LB", "Pad RB"}, "Section"},
                             {{"Down", "Up"}, {"Down", "Up"}, "Speed"},
                             {{"Space"}, {"Pad A"}, "Hold"}};

void replay_bar_prepare(Ui *ui)
{
    text_prepare(ui->writer, "0123456789:", STYLE_STRONG(THEME_WHITE));
}

static bool is_still(const RunView *run)
{
    return run->phase == PHASE_PAUSED && run->pause_cause == PAUSE_STILL;
}

static void seek_to(Screens *screens, double song_ms, bool hold_still)
{
    HUB_POST(screens->hub, REQUEST_SEEK, .amount = (int)lround(song_ms), .on = hold_still);
}

static void play_or_hold(Screens *screens)
{
    if (is_still(&screens->view->run))
        HUB_POST(screens->hub, REQUEST_RESUME);
    else
        seek_to(screens, screens->view->run.song_ms, true);
}

static void step_speed(Screens *screens, int step)
{
    if (step)
        HUB_POST(screens->hub, REQUEST_SPEED,
                 .amount = screens->view->run.speed_percent + step * SPEED_STEP_PERCENT);
}

/* A key that is held takes ever longer steps, so that it can cross a long mix. */
static void step_time(Screens *screens, ReplayBar *bar, int step)
{
    const RunView *run = &screens->view->run;
    if (!step) return;
    bool is_held = screens->ui->clock_s - bar->stepped_s < HELD_S;
    double longest_ms = MAX((double)run->level->duration_ms / LONGEST_STEPS, STEP_MS);
    bar->step_ms = is_held ? CLAMP(bar->step_ms * 1.1, STEP_MS, longest_ms) : STEP_MS;
    bar->stepped_s = screens->ui->clock_s;
    seek_to(screens, run->song_ms + step * bar->step_ms, false);
}

static void step_section(Screens *screens, int step)
{
    const RunView *run = &screens->view->run;
    if (step > 0) seek_to(screens, level_section_at(run->level, run->song_ms)->end_ms, false);
    if (step < 0)
        seek_to(screens, level_section_at(run->level, run->song_ms - SECTION_GRACE_MS)->start_ms, false);
}

static void take_keys(Screens *screens, ReplayBar *bar)
{
    Ui *ui = screens->ui;
    char typed = ui->input.action == UI_TEXT && strlen(ui->input.text) == 1 ? ui->input.text[0] : '\0';
    step_time(screens, bar, ui_take(ui, UI_RIGHT) - ui_take(ui, UI_LEFT));
    step_section(screens, ui_take(ui, UI_PAGE_DOWN) + ui_take(ui, UI_TAB_AFTER) - ui_take(ui, UI_PAGE_UP) -
                              ui_take(ui, UI_TAB_BEFORE));
    step_speed(screens, ui_take(ui, UI_UP) - ui_take(ui, UI_DOWN));
    if (ui_take(ui, UI_HOME)) seek_to(screens, INT32_MIN, false);
    if (ui_take(ui, UI_END)) seek_to(screens, INT32_MAX, false);
    if (typed >= '0' && typed <= '9')
        seek_to(screens, screens->view->run.level->duration_ms / 10.0 * (typed - '0'), false);
    if (typed == ' ' || ui_take(ui, UI_ACCEPT)) play_or_hold(screens);
}

static bool small_button(Ui *ui, Box box, const char *name, Icon icon)
{
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = name, .pointer_only = true});
    decor_control(ui, box, state.light);
    icon_draw(ui->canvas, icon, box_centre(box), 18, THEME_TEXT);
    return state.clicked;
}

static void play_button(Screens *screens, Box box)
{
    Ui *ui = screens->ui;
    bool still = is_still(&screens->view->run);
    if (small_button(ui, box, still ? "Go on" : "Hold", still ? ICON_PLAY : ICON_NONE)) play_or_hold(screens);
    for (int i = 0; i < 2 && !still; i++)
        shape_box(ui->canvas, (Box){box_centre(box).x - 7 + 9 * (float)i, box_centre(box).y - 8, 5, 16},
                  THEME_TEXT);
}

static void speed_buttons(Screens *screens, Box box)
{
    Ui *ui = screens->ui;
    Figure speed;
    FORMAT(speed.text, "%d%%", screens->view->run.speed_percent);
    step_speed(screens,
               small_button(ui, (Box){box_right(box) - BUTTON, box.y, BUTTON, box.h}, "Faster", ICON_UP) -
                   small_button(ui, (Box){box.x, box.y, BUTTON, box.h}, "Slower", ICON_DOWN));
    text_draw(ui->writer, box_centre(box), speed.text,
              STYLE_SMALL(THEME_CYAN, .face = FACE_BOLD, .align = ALIGN_CENTRE));
}

/* The picture follows a drag in silence. */
static void follow_drag(Screens *screens, ReplayBar *bar, Box plot)
{
    Ui *ui = screens->ui;
    const RunView *run = &screens->view->run;
    if (!ui_target(ui, box_inset(plot, -PADDING, -14), (UiTargetOpts){.name = "Seek", .pointer_only = true})
             .dragged)
        return;
    bar->resumes |= run->phase == PHASE_PLAYING;
    seek_to(screens, song_strip_time_ms(plot, run->level, ui->pointer.x), true);
}

static void draw_plot(Ui *ui, Box plot, const RunView *run)
{
    const Level *level = run->level;
    float end_x = song_strip_x(plot, level, sim_seeker_end_ms(run->seeker)),
          x = song_strip_x(plot, level, run->song_ms);
    song_art_bars(ui, plot, level, run->song_ms);
    shape_box(ui->canvas, (Box){x, plot.y, box_right(plot) - x, plot.h}, colour_fade(THEME_PANEL, 0.4F));
    shape_box(ui->canvas, (Box){end_x, plot.y, box_right(plot) - end_x, plot.h},
              colour_fade(THEME_PANEL, 0.75F));
    song_strip_misses(ui, plot, level, sim_seeker_missed(run->seeker));
    shape_line(ui->canvas, (Point){x, plot.y - 3}, (Point){x, box_bottom(plot) + 4},
               (Stroke){3, THEME_WHITE, .glow = 8});
}

static void draw_hints(Ui *ui, Point at)
{
    size_t count = COUNT_OF(HINTS);
    shape_plate(ui->canvas, (Box){at.x - 14, at.y - 22, HINTS_WIDTH, (float)(count * HINT_STEP + 10)},
                (Plate){.cut = THEME_CONTROL_CUT, .left = colour_fade(THEME_NIGHT, 0.78F)});
    for (const Hint *hint = HINTS; hint < HINTS + count; hint++, at.y += HINT_STEP) {
        const char *const *names = ui->device == UI_GAMEPAD ? hint->buttons : hint->keys;
        float width = decor_key(ui, at, names[0]) + 4;
        if (names[1]) decor_key(ui, (Point){at.x + width, at.y}, names[1]);
        text_draw(ui->writer, (Point){at.x + HINTS_WIDTH - 28, at.y}, hint->label,
                  STYLE_SMALL(THEME_TEXT, .align = ALIGN_RIGHT));
    }
}

/* Over the foot of the HUD, to leave the player in sight. On an upright screen the buttons get a row of their
 * own. */
static void lay_out(Screens *screens, ReplayBar *bar)
{
    Ui *ui = screens->ui;
    const RunView *run = &screens->view->run;
    Box frame = hud_frame(ui);
    float height = ui->upright ? 2 * HEIGHT + 8 : HEIGHT, bottom = box_bottom(frame) + 22;
    if (ui->upright) bottom = ui->by_touch ? box_bottom(canvas_bounds(ui->canvas)) - 30 : bottom - 94;
    Box panel = {frame.x - 14, bottom - height, frame.w + 26, height};
    Box row = {panel.x + 9, box_bottom(panel) - BUTTON - 9, panel.w - 18, BUTTON};
    Box plot = box_inset((Box){panel.x, panel.y + 18, panel.w, HEIGHT - 27}, PADDING, 0);
    if (!ui->upright) plot = box_inset(plot, TIME_END, 0);
    canvas_flush(ui->canvas); /* or the HUD's text would be drawn over it */
    shape_plate(ui->canvas, panel,
                (Plate){.cut = THEME_CONTROL_CUT, .left = THEME_PANEL, .edge = {1, THEME_LINE}});
    follow_drag(screens, bar, plot);
    play_button(screens, (Box){row.x, row.y, BUTTON + 12, row.h});
    speed_buttons(screens, (Box){box_right(row) - SPEED_WIDTH, row.y, SPEED_WIDTH, row.h});
    if (!canvas_is_drawing(ui->canvas)) return;
    draw_plot(ui, plot, run);
    text_draw(ui->writer, (Point){row.x + BUTTON + 28, box_centre(row).y},
              format_duration(MAX(run->song_ms, 0) / 1000).text, STYLE_STRONG(THEME_TEXT));
    if (!ui->by_touch && !ui->upright) draw_hints(ui, (Point){frame.x, frame.y + 104});
}

void replay_bar_run(Screens *screens, ReplayBar *bar)
{
    Ui *ui = screens->ui;
    if (!ui->enabled) return;
    if (bar->used_s == 0 || is_still(&screens->view->run)) bar->used_s = ui->clock_s;
    float opacity = unit_clamp((float)((bar->used_s + SHOWN_S - ui->clock_s) / FADE_S));
    if (ui->input.action != UI_NOTHING) bar->used_s = ui->clock_s;
    take_keys(screens, bar);
    float before = canvas_opacity(ui->canvas);
    canvas_set_opacity(ui->canvas, before * opacity);
    if (opacity > 0) lay_out(screens, bar); /* a tap on a hidden bar only shows it */
    canvas_set_opacity(ui->canvas, before);
    /* A finger that slides off upward ends as a scroll. */
    if (bar->resumes && (ui->input.action == UI_POINTER_UP || !ui->pressed)) {
        bar->resumes = false;
        HUB_POST(screens->hub, REQUEST_RESUME);
    }
}
