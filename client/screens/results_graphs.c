#include "client/screens/results_graphs.h"

#include "client/play/passage.h"
#include "client/screens/practice.h"
#include "client/screens/song_strip.h"
#include "client/screens/verdict.h"

static Box plot_of(Box panel)
{
    return (Box){panel.x + 24, panel.y + 50, panel.w - 48, panel.h - 86};
}

static Box open_graph(Ui *ui, Box panel, const char *title, const char *left, const char *right)
{
    Box plot = plot_of(panel);
    TextStyle axis = {.size = THEME_CAPTION, .colour = THEME_MUTED};
    decor_panel(ui, panel, THEME_VIOLET);
    text_draw(ui->writer, (Point){plot.x, panel.y + 27}, title, STYLE_CAPTION(THEME_MUTED));
    shape_box(ui->canvas, (Box){plot.x, box_bottom(plot), plot.w, 1}, THEME_LINE);
    text_draw(ui->writer, (Point){plot.x, box_bottom(plot) + 17}, left, axis);
    axis.align = ALIGN_RIGHT;
    text_draw(ui->writer, (Point){box_right(plot), box_bottom(plot) + 17}, right, axis);
    return plot;
}

static void draw_bar(Ui *ui, Box column, float share, Colour colour)
{
    float height = column.h * share;
    shape_fade_down(ui->canvas, (Box){column.x, box_bottom(column) - height, column.w, height}, colour,
                    colour_fade(colour, 0.25F));
}

static void draw_key(Ui *ui, Point right)
{
    TextStyle style = {.size = THEME_CAPTION, .colour = THEME_MUTED, .align = ALIGN_RIGHT};
    right.x -= text_draw(ui->writer, right, "Shield", style) + 24;
    shape_box(ui->canvas, (Box){right.x, right.y - 1, 16, 2}, THEME_WHITE);
    right.x -= 18;
    right.x -= text_draw(ui->writer, right, "Miss", style) + 14;
    icon_draw(ui->canvas, ICON_CROSS, right, 14, THEME_RED);
    right.x -= 24;
    right.x -= text_draw(ui->writer, right, "Accuracy", style) + 14;
    shape_box(ui->canvas, (Box){right.x, right.y - 6, 6, 12}, THEME_CYAN);
}

static int32_t first_miss_ms(const RunView *run, int slice)
{
    const Level *level = run->level;
    size_t object =
        level_object_from(level, level->nudge_ms + (level->duration_ms + 1.0) * slice / RESULTS_SLICES);
    while (object + 1 < level->objects.count && sim_outcome(run->sim, object).grade != GRADE_MISS) object++;
    return level->objects.items[object].time_ms;
}

/* The nearest slice with a miss, that way from `slice`, or either way with no direction. -1 if there is none.
 */
static int slice_with_miss(const Results *results, int slice, int direction)
{
    int found = -1;
    for (int i = 0; i < RESULTS_SLICES; i++)
        if (results->slices[i].misses && (!direction || (i - slice) * direction > 0) &&
            (found < 0 || abs(i - slice) < abs(found - slice)))
            found = i;
    return found;
}

void results_graph_misses(Screens *screens, Box panel, int *chosen)
{
    Ui *ui = screens->ui;
    const RunView *run = &screens->view->run;
    if (!run->results.status.misses || !practice_is_offered(screens)) return;
    Box plot = plot_of(panel);
    int32_t worst_ms = 0;
    if (!*chosen && passage_worst_miss(run->level, run->sim, &worst_ms))
        *chosen = 1 + slice_with_miss(
                          &run->results,
                          (int)((double)RESULTS_SLICES * worst_ms / MAX(run->level->duration_ms, 1)), 0);
    if (!*chosen) return;
    UiState state = ui_target(ui, panel, (UiTargetOpts){.name = "Misses"});
    int slice = *chosen - 1, step = !state.focused ? 0 : ui_take(ui, UI_LEFT) ? -1 : ui_take(ui, UI_RIGHT);
    if (step) slice = slice_with_miss(&run->results, slice, step);
    if (ui_is_pointing_at(ui, panel))
        slice = slice_with_miss(&run->results, (int)(RESULTS_SLICES * (ui->pointer.x - plot.x) / plot.w), 0);
    if (slice >= 0) *chosen = slice + 1;
    int32_t miss_ms = first_miss_ms(run, *chosen - 1);
    char text[64] = "Choose a miss to practise it";
    if (state.focused) {
        FORMAT(text, "Practise the miss at %s", format_duration(miss_ms / 1000.0).text);
        song_strip_mark(ui, plot, run->level, passage_around(run->level, miss_ms), THEME_WHITE);
        shape_plate(
            ui->canvas, panel,
            (Plate){.cut = THEME_PANEL_CUT, .edge = {2, colour_fade(THEME_PINK, state.light), .glow = 10}});
    }
    text_draw(ui->writer, (Point){box_centre(plot).x, box_bottom(plot) + 17}, text,
              STYLE_SMALL(state.focused ? THEME_WHITE : THEME_MUTED, .align = ALIGN_CENTRE));
    if (ui_activated(ui, state)) practice_open_at(screens, miss_ms);
}

void results_graph_song(Ui *ui, Box panel, const RunView *run, float growth)
{
    Box plot = open_graph(ui, panel, "THROUGH THE SONG", "0:00",
                          format_duration(run->level->duration_ms / 1000.0).text);
    Point shield[RESULTS_SLICES];
    int count = 0;
    draw_key(ui, (Point){box_right(plot), panel.y + 27});
    for (int i = 0; i < (int)(RESULTS_SLICES * growth); i++) {
        const ResultsSlice *slice = &run->results.slices[i];
        if (slice->hits + slice->misses == 0) continue;
        Box column = box_column(plot, i, RESULTS_SLICES, 2);
        Grade grade = slice->accuracy > 0.9F   ? GRADE_PERFECT
                      : slice->accuracy > 0.6F ? GRADE_GREAT
                                               : GRADE_GOOD;
        if (slice->misses == 0) {
            draw_bar(ui, column, slice->accuracy * 0.88F, colour_fade(verdict_grade_colour(grade), 0.8F));
        } else {
            draw_bar(ui, column, 0.88F, THEME_RED);
            icon_draw(ui->canvas, ICON_CROSS, (Point){box_centre(column).x, box_bottom(plot) - 7}, 12,
                      THEME_WHITE);
        }
        shield[count++] = (Point){box_centre(column).x, box_bottom(plot) - plot.h * slice->shield};
    }
    shape_stroke(ui->canvas, shield, count, (Stroke){.width = 2, .colour = THEME_WHITE});
}

void results_graph_timing(Ui *ui, Box panel, const RunView *run, float growth)
{
    const Results *results = &run->results;
    char early[32];
    char late[32];
    FORMAT(early, "%d early", results->early);
    FORMAT(late, "%d late", results->late);
    Box plot = open_graph(ui, panel, "TIMING", early, late);
    if (results->timed_hits == 0) {
        text_draw(ui->writer, box_centre(plot), "No timed hits",
                  STYLE_SMALL(THEME_MUTED, .align = ALIGN_CENTRE));
        return;
    }
    int tallest = 1;
    for (int i = 0; i < RESULTS_ERROR_BINS; i++) tallest = MAX(tallest, results->error_bins[i]);
    shape_box(ui->canvas, (Box){box_centre(plot).x, plot.y, 1, plot.h + 6}, THEME_MUTED);
    for (int i = 0; i < RESULTS_ERROR_BINS; i++) {
        int error_ms = (i - RESULTS_ERROR_BINS / 2) * RESULTS_ERROR_BIN_MS;
        draw_bar(ui, box_column(plot, i, RESULTS_ERROR_BINS, 2),
                 growth * (float)results->error_bins[i] / (float)tallest,
                 verdict_error_colour(&run->level->rules, error_ms));
    }
    char median[48];
    FORMAT(median, "median %s", format_offset(results->median_error_ms).text);
    text_draw(ui->writer, (Point){box_right(plot), panel.y + 27}, median,
              (TextStyle){.size = THEME_CAPTION, .colour = THEME_TEXT, .align = ALIGN_RIGHT});
}
