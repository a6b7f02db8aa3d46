/* A run in progress. The run reads its own controls; this screen only shows it, and pauses it. */
#include "client/screens/coach.h"
#include "client/screens/hud.h"
#include "client/screens/laps.h"
#include "client/screens/practice.h"
#include "client/screens/replay_bar.h"
#include "client/screens/stack.h"
#include "client/screens/thumb_pads.h"
#include "client/screens/verdict.h"

enum { TITLE_UNTIL_MS = 6000, FADE_MS = 400, BANNER_Y = 300, COUNT_IN_Y = 164 /* above what is coming */ };

enum { ABOVE_REPLAY_BAR = 54 };
enum { STRAY_AHEAD_MS = 1000 }; /* as far as the picture can lag behind a press */

static const double NUDGE_SHOWN_S = 1.5;
/* Long enough that the last presses of a run cannot reach the buttons of its results. */
static const double ENDING_S = 1.1;

typedef struct {
    float prepared_scale;
    int nudge_ms;
    int32_t stray_ms;
    double nudged_s, ended_s; /* 0 until then */
    ThumbPads pads;
    ReplayBar bar;
} Play;

static TextStyle title_style(void)
{
    return STYLE_STRONG(THEME_WHITE, .align = ALIGN_RIGHT, .max_width = 340, .halo = THEME_NIGHT);
}

static TextStyle artist_style(void)
{
    return STYLE_SMALL(THEME_MUTED, .align = ALIGN_RIGHT, .max_width = 340, .halo = THEME_NIGHT);
}

static void prepare(Screens *screens, Play *play)
{
    TextRenderer *writer = screens->ui->writer;
    const SongView *song = &screens->view->song;
    play->prepared_scale = canvas_scale(screens->ui->canvas);
    play->nudge_ms = screens->view->run.level->nudge_ms;
    hud_prepare(screens->ui);
    coach_prepare(screens);
    if (screens->view->run.practice) laps_prepare(screens->ui);
    if (screens->view->run.seeker) replay_bar_prepare(screens->ui);
    text_prepare(writer, "123", decor_neon(THEME_HUGE, THEME_PINK, ALIGN_CENTRE));
    text_prepare(writer, "Sync ms Pause", STYLE_SMALL(THEME_WHITE, .face = FACE_BOLD));
    text_prepare(writer, "…", title_style());
    text_prepare(writer, "…", artist_style());
    if (song->ready) text_prepare(writer, song->ref.title, title_style());
    if (song->ready) text_prepare(writer, song->ref.artist, artist_style());
}

static void draw_corner(Screens *screens)
{
    Ui *ui = screens->ui;
    const GameView *view = screens->view;
    Box frame = hud_frame(ui);
    Point at = {box_right(frame), box_bottom(frame) - 8};
    if (ui->upright || ui->by_touch) at.y = frame.y + (ui->upright ? 146.0F : 190);
    RunKind kind = view->run.kind;
    float opacity = view->song.ready && kind != RUN_TUTORIAL && kind != RUN_PRACTICE && !ui->upright
                        ? unit_clamp((float)(TITLE_UNTIL_MS - view->run.song_ms) / FADE_MS)
                        : 0;
    if (kind != RUN_PLAYER) {
        static const char *const names[] = {[RUN_REPLAY] = "REPLAY",
                                            [RUN_AUTOPLAY] = "AUTOPLAY",
                                            [RUN_TUTORIAL] = "LESSON",
                                            [RUN_PRACTICE] = "PRACTICE"};
        char label[32];
        FORMAT(label, "%s", names[kind]);
        if (view->run.speed_percent != 100) FORMAT_MORE(label, " %d%%", view->run.speed_percent);
        TextStyle style = STYLE_CAPTION(THEME_GOLD, .align = ALIGN_RIGHT);
        float width = text_width(ui->writer, label, style) + 26;
        shape_plate(ui->canvas, (Box){at.x + 12 - width, at.y - 16, width, 32},
                    (Plate){.cut = THEME_CONTROL_CUT, .left = colour_fade(THEME_NIGHT, 0.78F)});
        text_draw(ui->writer, at, label, style);
        at.y -= view->run.seeker && !ui->by_touch ? ABOVE_REPLAY_BAR : 34;
    }
    if (opacity <= 0) return;
    float before = canvas_opacity(ui->canvas);
    canvas_set_opacity(ui->canvas, before * opacity);
    text_draw(ui->writer, at, view->song.ref.artist, artist_style());
    text_draw(ui->writer, (Point){at.x, at.y - (view->song.ref.artist[0] ? 26.0F : 0)}, view->song.ref.title,
              title_style());
    canvas_set_opacity(ui->canvas, before);
}

static void draw_nudge(Screens *screens, Play *play)
{
    Ui *ui = screens->ui;
    int nudge_ms = screens->view->run.level->nudge_ms;
    if (nudge_ms != play->nudge_ms) play->nudged_s = ui->clock_s;
    play->nudge_ms = nudge_ms;
    if (play->nudged_s == 0 || ui->clock_s - play->nudged_s > NUDGE_SHOWN_S) return;
    char text[48];
    Box box = {ui->stage.w / 2.0F - 80, hud_frame(ui).y + 36, 160, 34};
    FORMAT(text, "Sync %s", format_offset(nudge_ms).text);
    decor_control(ui, box, 0);
    text_draw(ui->writer, box_centre(box), text,
              STYLE_SMALL(THEME_CYAN, .face = FACE_BOLD, .align = ALIGN_CENTRE));
}

static void draw_count_in(Ui *ui, double left_ms)
{
    int tick = (int)ceil(left_ms / COUNT_IN_TICK_MS);
    if (tick < 1 || tick > COUNT_IN_TICKS) return;
    float progress = (float)(tick - left_ms / COUNT_IN_TICK_MS);
    Point centre = {ui->stage.w / 2.0F, ui->upright ? 2 * COUNT_IN_Y - 50 : COUNT_IN_Y};
    TextStyle style = decor_neon(THEME_HUGE, THEME_PINK, ALIGN_CENTRE);
    style.swell = -0.12F * ease_out(progress);
    shape_disc(ui->canvas, centre, 44, colour_fade(THEME_NIGHT, 0.7F));
    shape_octagon(ui->canvas, centre, 50 + 18 * ease_out(progress), 0,
                  (Stroke){3, colour_fade(THEME_CYAN, 1 - progress), .glow = 10});
    text_draw(ui->writer, centre, (char[]){(char)('0' + tick), '\0'}, style);
}

static void draw_ending(Screens *screens, Play *play)
{
    Ui *ui = screens->ui;
    const RunView *run = &screens->view->run;
    if (play->ended_s == 0) play->ended_s = ui->clock_s;
    double age_s = ui->clock_s - play->ended_s;
    Colour colour = verdict_ending_colour(&run->results);
    Box window = canvas_bounds(ui->canvas);
    float open = ease_out((float)age_s / 0.3F);
    Box band = {window.x, BANNER_Y - 60 * open, window.w, 120 * open};
    shape_box(ui->canvas, band, colour_fade(THEME_NIGHT, 0.8F));
    shape_box(ui->canvas, (Box){band.x, band.y, band.w, 2}, colour);
    shape_box(ui->canvas, (Box){band.x, box_bottom(band), band.w, 2}, colour);
    const char *text = verdict_ending(&run->results, &run->level->rules);
    text_draw(ui->writer, (Point){ui->stage.w / 2.0F - 80 * (1 - open), BANNER_Y}, text,
              decor_neon(ui->upright ? THEME_TITLE : THEME_HUGE, colour, ALIGN_CENTRE));
    if (age_s > ENDING_S && ui->enabled) stack_open(screens, &screen_results);
}

static bool wants_pause(Screens *screens)
{
    Ui *ui = screens->ui;
    Box frame = hud_frame(ui);
    Box button = {box_right(frame) - 96, frame.y + 92, 96, 36};
    if (ui->by_touch) button.h = 56;
    if (ui->upright) button = (Box){box_centre(frame).x - 26, frame.y - 14, 84, 82};
    bool pointed = (ui->device == UI_MOUSE || ui->by_touch) && ui->enabled &&
                   widget_pointer_button(ui, button, ICON_NONE, "Pause");
    return pointed || ui_take(ui, UI_MENU) ||
           (ui->device != UI_GAMEPAD && ui_take(ui, UI_BACK)); /* B is a control */
}

static void hear(Screens *screens, void *state, const Event *event)
{
    if (event->type == NEWS_INPUT) thumb_pads_follow(screens, &((Play *)state)->pads, &event->input);
    if (event->type == NEWS_SIM && event->sim.kind == SIM_EVENT_STRAY)
        ((Play *)state)->stray_ms = event->sim.song_ms;
}

static void draw(Screens *screens, Play *play)
{
    Ui *ui = screens->ui;
    const RunView *run = &screens->view->run;
    if (play->prepared_scale != canvas_scale(ui->canvas)) prepare(screens, play);
    if (play->stray_ms > run->song_ms + STRAY_AHEAD_MS) play->stray_ms = 0; /* the run has gone back */
    if (run->practice) laps_dim_the_join(screens);
    hud_draw(screens, play->stray_ms);
    draw_corner(screens);
    if (run->phase == PHASE_OVER) draw_ending(screens, play);
    if (run->phase == PHASE_OVER || run->phase == PHASE_PAUSED) return;
    if (ui->by_touch && run->kind != RUN_AUTOPLAY && run->kind != RUN_REPLAY)
        thumb_pads_draw(screens, &play->pads);
    draw_nudge(screens, play);
    if (run->phase == PHASE_COUNT_IN)
        draw_count_in(ui, run->count_in_ms);
    else
        coach_draw(screens);
}

static void run(Screens *screens, void *state)
{
    Play *play = state;
    Ui *ui = screens->ui;
    const RunView *run = &screens->view->run;
    if (run->phase == PHASE_NONE || run->kind == RUN_SANDBOX) return;
    if (!ui->enabled) play->pads = (ThumbPads){0}; /* another screen hears the fingers lift */
    if (run->phase != PHASE_OVER && wants_pause(screens)) HUB_POST(screens->hub, REQUEST_PAUSE);
    if (canvas_is_drawing(ui->canvas) && !practice_is_choosing(screens->view)) draw(screens, play);
    if (run->practice && run->phase == PHASE_PLAYING) laps_follow(screens);
    if (run->seeker && run->phase != PHASE_OVER) replay_bar_run(screens, &play->bar);
}

const Screen screen_play = {.name = "play", .state_size = sizeof(Play), .run = run, .hear = hear};
