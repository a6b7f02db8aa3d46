/* After a run: the grade, the figures, the graphs, and what to do next. */
#include "client/input/bindings.h"
#include "client/screens/flow.h"
#include "client/screens/friends.h"
#include "client/screens/page.h"
#include "client/screens/results_buttons.h"
#include "client/screens/results_graphs.h"
#include "client/screens/setting_widget.h"
#include "client/screens/stack.h"
#include "client/screens/toast.h"
#include "client/screens/trace.h"
#include "client/screens/verdict.h"
#include "common/base/text.h"

enum {
    TOP = 112,
    SUMMARY_HEIGHT = 256,
    GRADES_HEIGHT = 170,
    SMALLEST_GRAPH = 170,
    RANK_RADIUS = 98,
    PLACE_HEIGHT = 54
};

/* The player may still be playing. Play keys mean nothing at first, nor for as long as they keep coming. */
static const double DEAF_S = 1.0;
static const double DEAF_AFTER_PRESS_S = 0.5;
static const double BOT_PLAYS_ON_S = 4;

typedef struct {
    double opened_s;
    double pressed_s; /* the last press that was ignored */
    bool offset_applied;
    int chosen_miss;
} ResultsScreen;

static void draw_heading(Screens *screens)
{
    const GameView *view = screens->view;
    const Level *level = view->run.level;
    bool lesson = view->run.kind == RUN_TUTORIAL;
    char played[64];
    FORMAT(played, "%s  ·  %s", level_mode_names[level->mode],
           lesson ? "lesson" : difficulty_names[level->difficulty]);
    if (level->rules.no_fail && !lesson) FORMAT_MORE(played, "  ·  no fail");
    format_capitals(played);
    TextRenderer *writer = screens->ui->writer;
    float right = box_right(screens->ui->page);
    bool upright = screens->ui->upright;
    page_heading(screens, verdict_ending(&view->run.results, &level->rules),
                 verdict_ending_colour(&view->run.results), "");
    text_draw(writer, (Point){right, upright ? 90 : 82}, played,
              STYLE_CAPTION(THEME_CYAN, .align = ALIGN_RIGHT));
    if (view->song.ready && !lesson && upright)
        text_draw(writer, (Point){screens->ui->page.x, 89}, view->song.ref.title,
                  STYLE_STRONG(THEME_WHITE, .max_width = 260));
    else if (view->song.ready && !lesson)
        text_draw(
            writer, (Point){right, 52}, view->song.ref.title,
            STYLE_LARGE(THEME_WHITE, .align = ALIGN_RIGHT, .max_width = view->queue.is_playing ? 380 : 540));
}

static void draw_rank(Ui *ui, Point centre, const Results *results, float growth)
{
    Colour colour = verdict_rank_colour(results->rank);
    TextStyle style = decor_neon(THEME_GIANT, colour, ALIGN_CENTRE);
    style.swell = (results->rank[1] ? -0.25F : 0) + 0.3F * (1 - growth);
    shape_octagon(ui->canvas, centre, RANK_RADIUS + 12, (1 - growth) / 8,
                  (Stroke){.width = 1, .colour = colour_fade(colour, 0.5F)});
    shape_octagon(ui->canvas, centre, RANK_RADIUS, (growth - 1) / 8, (Stroke){4, colour, .glow = 22});
    text_draw(ui->writer, (Point){centre.x - 8, centre.y}, results->rank, style);
}

static void draw_record(Ui *ui, Point at, const RunView *run)
{
    char text[96] = "";
    int64_t margin = run->results.status.score - run->previous_best;
    if (run->new_best && run->previous_best > 0) FORMAT(text, "New best, by %s", format_score(margin).text);
    if (run->new_best && run->previous_best == 0) FORMAT(text, "New best");
    if (!run->new_best && run->previous_best > 0)
        FORMAT(text, "Your best is %s", format_score(run->previous_best).text);
    if (run->kind == RUN_AUTOPLAY || run->kind == RUN_REPLAY)
        FORMAT(text, run->kind == RUN_REPLAY ? "Replay" : "Autoplay");
    if (run->new_best) icon_draw(ui->canvas, ICON_STAR_FULL, (Point){at.x + 10, at.y - 1}, 20, THEME_GOLD);
    text_draw(ui->writer, (Point){at.x + (run->new_best ? 28.0F : 0), at.y}, text,
              STYLE_STRONG(run->new_best ? THEME_GOLD : THEME_MUTED));
}

static void draw_grades(Ui *ui, Box box, const SimStatus *status, float growth)
{
    float judged = (float)MAX(status->hits + status->misses, 1);
    for (int grade = GRADE_PERFECT; grade < GRADE_COUNT; grade++) {
        float y = box.y + box.h * (float)(grade - GRADE_PERFECT) / (GRADE_COUNT - GRADE_PERFECT);
        Colour colour = verdict_grade_colour((Grade)grade);
        text_draw(ui->writer, (Point){box.x, y + 14}, verdict_grade_name((Grade)grade),
                  STYLE_CAPTION(colour));
        text_draw(ui->writer, (Point){box_right(box), y + 12}, format_score(status->grades[grade]).text,
                  STYLE_STRONG(THEME_TEXT, .align = ALIGN_RIGHT));
        shape_box(ui->canvas, (Box){box.x, y + 29, box.w, 4}, colour_fade(THEME_LINE, 0.5F));
        shape_box(ui->canvas, (Box){box.x, y + 29, box.w * growth * (float)status->grades[grade] / judged, 4},
                  colour);
    }
}

static void draw_summary(Ui *ui, Box panel, const RunView *run, float growth)
{
    const SimStatus *status = &run->results.status;
    float left = panel.x + (ui->upright ? 246.0F : 320);
    decor_panel(ui, panel, verdict_rank_colour(run->results.rank));
    draw_rank(ui, (Point){(panel.x + left) / 2, panel.y + SUMMARY_HEIGHT / 2.0F}, &run->results, growth);
    text_draw(ui->writer, (Point){left, panel.y + 42}, "SCORE", STYLE_CAPTION(THEME_MUTED));
    text_draw(ui->writer, (Point){left, panel.y + 86},
              format_score(llround((double)status->score * growth)).text,
              decor_neon(ui->upright ? THEME_TITLE : THEME_HUGE, THEME_CYAN, ALIGN_LEFT));
    draw_record(ui, (Point){left, panel.y + 138}, run);
    decor_figure(ui, (Point){left, panel.y + 188}, "ACCURACY", format_percent(status->accuracy).text,
                 THEME_TEXT);
    decor_figure(ui, (Point){left + (ui->upright ? 150.0F : 125), panel.y + 188}, "BEST COMBO",
                 format_score(status->max_combo).text, THEME_TEXT);
    Box beside = {box_right(panel) - 360, panel.y + 30, 328, panel.h - 48};
    Box below = {panel.x + 32, panel.y + SUMMARY_HEIGHT - 12, panel.w - 64, GRADES_HEIGHT};
    draw_grades(ui, ui->upright ? below : beside, status, growth);
}

static void offer_offset(Screens *screens, ResultsScreen *state, Box box)
{
    int late_ms = screens->view->run.results.suggested_offset_ms;
    char label[64];
    FORMAT(label, "You play %d ms %s. Correct it", abs(late_ms), late_ms > 0 ? "late" : "early");
    if (!widget_button(screens->ui, box, ICON_CLOCK, label)) return;
    setting_change_value(screens, "audio.offset", screens->settings->game.audio_offset_ms + late_ms, false);
    toast_say(screens, "The sound offset is corrected for every song.");
    state->offset_applied = true;
}

static bool is_deaf(const Screens *screens, const ResultsScreen *results)
{
    double now_s = screens->ui->clock_s;
    RunKind kind = screens->view->run.kind;
    return (kind == RUN_PLAYER || kind == RUN_TUTORIAL) &&
           (results->opened_s == 0 || now_s < results->opened_s + DEAF_S ||
            now_s < results->pressed_s + DEAF_AFTER_PRESS_S);
}

static void show(Screens *screens, void *state)
{
    (void)state;
    const QueueView *queue = &screens->view->queue;
    char text[96];
    FORMAT(text, "total %lld after %zu of %zu", (long long)queue->total, queue->next, queue->songs.count);
    if (queue->is_playing) trace_message(text);
}

static void hear(Screens *screens, void *state, const Event *event)
{
    ResultsScreen *results = state;
    const DeviceInput *input = &event->input;
    if (event->type != NEWS_INPUT || !input->down || !is_deaf(screens, results)) return;
    if (input->kind != DEVICE_PAD_ARROW && binding_action_of(&screens->settings->game, input) > ACTION_DOWN)
        return;
    screens->key_taken = true;
    results->pressed_s = screens->ui->clock_s;
}

/* The running total, between the verdict and the song's name. */
static void draw_total(Screens *screens, Point at)
{
    Ui *ui = screens->ui;
    const QueueView *queue = &screens->view->queue;
    char caption[64];
    FORMAT(caption, "TOTAL  ·  %zu OF %zu", queue->next, queue->songs.count);
    text_draw(ui->writer, (Point){at.x, at.y + (ui->upright ? 24.0F : 30)}, caption,
              STYLE_CAPTION(THEME_CYAN, .align = ALIGN_RIGHT, .halo = THEME_NIGHT));
    text_draw(ui->writer, at, format_score(queue->total).text,
              decor_neon(THEME_LARGE, THEME_GOLD, ALIGN_RIGHT));
}

static Box place_box(const Ui *ui, Box summary)
{
    if (ui->upright) return (Box){summary.x + 26, box_bottom(summary) - PLACE_HEIGHT, summary.w - 52, 40};
    return (Box){box_right(summary) - 572, summary.y + SUMMARY_HEIGHT - 136, 194, 120};
}

static void name_next_song(const Screens *screens, const Footer *footer)
{
    const QueueView *queue = &screens->view->queue;
    char title[64], text[80];
    text_copy(title, sizeof title, queue->songs.items[queue->next].song.title);
    FORMAT(text, "Up next: %s", title);
    footer_remark(footer, text);
}

static void run(Screens *screens, void *state)
{
    ResultsScreen *results = state;
    Ui *ui = screens->ui;
    const RunView *run = &screens->view->run;
    if (run->phase != PHASE_OVER) return;
    if (results->opened_s == 0) results->opened_s = ui->clock_s;
    float growth = ease_out((float)(ui->clock_s - results->opened_s) / 0.9F);
    bool offering = run->kind != RUN_AUTOPLAY && run->kind != RUN_REPLAY &&
                    run->results.suggested_offset_ms != 0 && !results->offset_applied;
    Box page = ui->page, summary = {page.x, TOP, page.w, SUMMARY_HEIGHT + (ui->upright ? GRADES_HEIGHT : 0)};
    const StandingView *standing = &screens->view->friends.standing;
    if (ui->upright && (standing->state != STANDING_NONE || standing->watched[0])) summary.h += PLACE_HEIGHT;
    Box row = {page.x, page.h - WIDGET_HEIGHT - (ui->upright ? 2 * WIDGET_STEP : 0), page.w, WIDGET_HEIGHT};
    Box song = {page.x, box_bottom(summary) + 16, MIN(776, page.w), row.y - box_bottom(summary) - 32};
    Box timing = {box_right(song) + 16, song.y, page.w - song.w - 16, song.h - (offering ? WIDGET_STEP : 0)};
    if (ui->upright) { /* one above the other, or the timing alone */
        song.h = timing.h >= 2 * SMALLEST_GRAPH ? timing.h / 2 - 8 : 0;
        float taken = song.h > 0 ? song.h + 16 : 0;
        timing = (Box){song.x, song.y + taken, song.w, timing.h - taken};
    }
    if (is_deaf(screens, results)) {
        ui->moving = true;
        if (ui_take(ui, UI_POINTER_DOWN)) results->pressed_s = ui->clock_s;
    }
    draw_heading(screens);
    if (screens->view->queue.is_playing && run->kind != RUN_TUTORIAL)
        draw_total(screens, ui->upright ? (Point){box_right(page), 36} : (Point){box_right(page) - 420, 52});
    draw_summary(ui, summary, run, growth);
    if (song.h > 0) results_graph_song(ui, song, run, growth);
    results_graph_timing(ui, timing, run, growth);
    results_buttons(screens, row);
    board_place(screens, place_box(ui, summary));
    if (song.h > 0) results_graph_misses(screens, song, &results->chosen_miss);
    if (offering)
        offer_offset(screens, results,
                     (Box){timing.x, box_bottom(timing) + WIDGET_GAP, timing.w, WIDGET_HEIGHT});
    Footer footer = page_footer(screens);
    if (run->results.status.state == SIM_FAILED)
        footer_remark(&footer, "Misses drain the shield. Practise the passage, or try an easier level.");
    else if (flow_has_next(screens))
        name_next_song(screens, &footer);
    footer_hint(&footer, UI_ACCEPT, "Choose");
    if (screens->view->queue.plays_on && flow_has_next(screens) && ui->enabled &&
        ui->clock_s > results->opened_s + BOT_PLAYS_ON_S)
        flow_play_next(screens);
    if (footer_action(&footer, UI_BACK, "Back")) flow_end_run(screens);
}

const Screen screen_results = {
    .name = "results", .state_size = sizeof(ResultsScreen), .run = run, .show = show, .hear = hear};
