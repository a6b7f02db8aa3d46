#include "client/screens/laps.h"

#include "client/screens/hud.h"

enum { CARD_WIDTH = 440, CARD_HEIGHT = 78, CARD_GONE_MS = 700, ROW_STEP = 34, LIST_TOP = 70 };

static TextStyle verdict_style(Colour colour)
{
    return decor_neon(THEME_LARGE, colour, ALIGN_CENTRE);
}

void laps_prepare(Ui *ui)
{
    text_prepare(ui->writer, "0123456789.%· Get ready Clean lap misses", verdict_style(THEME_WHITE));
    text_prepare(ui->writer, "0123456789%· Lap at Page Up is faster Down slower Pause to change the speed",
                 STYLE_SMALL(THEME_WHITE));
}

static float real_ms(const RunView *run, double song_ms)
{
    return (float)(song_ms * 100 / run->speed_percent);
}

void laps_dim_the_join(Screens *screens)
{
    const RunView *run = &screens->view->run;
    double inside_ms = MIN(run->song_ms - run->practice->start_ms, run->practice->end_ms - run->song_ms);
    float light = unit_clamp(real_ms(run, inside_ms) / PRACTICE_FADE_MS);
    if (light < 1) decor_dim(screens->ui, 1 - light);
}

static Colour colour_of(const Lap *lap)
{
    return lap->misses ? THEME_ORANGE : THEME_GREEN;
}

static Figure misses_of(const Lap *lap)
{
    Figure figure = {"Clean"};
    if (lap->misses) FORMAT(figure.text, "%d %s", lap->misses, lap->misses == 1 ? "miss" : "misses");
    return figure;
}

static const char *advice_after(const Ui *ui, const Lap *lap, int speed_percent)
{
    bool has_keys = ui->device == UI_KEYBOARD && !ui->by_touch;
    if (!lap || speed_percent == (lap->misses ? PRACTICE_SLOWEST_PERCENT : 100)) return NULL;
    return !has_keys     ? "Pause to change the speed"
           : lap->misses ? "Page Down is slower"
                         : "Page Up is faster";
}

/* It is gone before the first move, and stands above where that comes from. */
static void draw_card(Ui *ui, const RunView *run)
{
    const Practice *practice = run->practice;
    float opacity = unit_clamp((real_ms(run, practice->passage.from_ms - run->song_ms) - CARD_GONE_MS) /
                               PRACTICE_FADE_MS);
    if (opacity <= 0) return;
    const Lap *lap = practice->lap_count ? practice->laps : NULL;
    const char *advice = advice_after(ui, lap, run->speed_percent);
    char verdict[64] = "Get ready", next[96];
    if (lap) FORMAT(verdict, "%s  ·  %s", misses_of(lap).text, format_percent(lap->accuracy).text);
    FORMAT(next, "Lap %d at %d%%", practice->lap_count + 1, run->speed_percent);
    if (advice) FORMAT_MORE(next, "  ·  %s", advice);
    Colour colour = lap ? colour_of(lap) : THEME_CYAN;
    Box box = {(ui->stage.w - CARD_WIDTH) / 2, hud_frame(ui).y + (ui->upright ? 184.0F : 44), CARD_WIDTH,
               CARD_HEIGHT};
    float before = canvas_opacity(ui->canvas);
    canvas_set_opacity(ui->canvas, before * opacity);
    shape_plate(ui->canvas, box,
                (Plate){.cut = THEME_CONTROL_CUT, .left = THEME_PANEL, .edge = {1, colour, .glow = 8}});
    text_draw(ui->writer, (Point){box_centre(box).x, box.y + 26}, verdict, verdict_style(colour));
    text_draw(ui->writer, (Point){box_centre(box).x, box.y + 57}, next,
              STYLE_SMALL(THEME_MUTED, .align = ALIGN_CENTRE));
    canvas_set_opacity(ui->canvas, before);
}

void laps_follow(Screens *screens)
{
    Ui *ui = screens->ui;
    const RunView *run = &screens->view->run;
    int step = ui_take(ui, UI_PAGE_UP) - ui_take(ui, UI_PAGE_DOWN);
    if (step)
        HUB_POST(screens->hub, REQUEST_SPEED, .amount = run->speed_percent + step * PRACTICE_STEP_PERCENT);
    draw_card(ui, run);
}

static void draw_lap(Ui *ui, Box row, const Lap *lap)
{
    Figure number, speed;
    FORMAT(number.text, "%d", lap->number);
    FORMAT(speed.text, "at %d%%", lap->speed_percent);
    Box bar = {row.x + 120, row.y - 3, row.w - 290, 6};
    text_draw(ui->writer, (Point){row.x, row.y}, number.text, STYLE_SMALL(THEME_TEXT, .face = FACE_BOLD));
    text_draw(ui->writer, (Point){row.x + 38, row.y}, speed.text, STYLE_SMALL(THEME_MUTED));
    shape_box(ui->canvas, bar, colour_fade(THEME_LINE, 0.5F));
    shape_box(ui->canvas, (Box){bar.x, bar.y, bar.w * lap->accuracy, bar.h}, colour_of(lap));
    text_draw(ui->writer, (Point){box_right(bar) + 68, row.y}, format_percent(lap->accuracy).text,
              STYLE_SMALL(THEME_TEXT, .face = FACE_BOLD, .align = ALIGN_RIGHT));
    text_draw(ui->writer, (Point){box_right(row), row.y}, misses_of(lap).text,
              STYLE_SMALL(colour_of(lap), .align = ALIGN_RIGHT));
}

void laps_panel(Ui *ui, Box box, const Practice *practice)
{
    if (box.h < LIST_TOP + ROW_STEP) return;
    Box row = {box.x + 24, box.y + 30, box.w - 48, 0};
    char moves[48];
    FORMAT(moves, "%zu %s", practice->moves, practice->moves == 1 ? "move" : "moves");
    decor_panel(ui, box, THEME_VIOLET);
    text_draw(ui->writer, (Point){row.x, row.y}, "LAPS", STYLE_CAPTION(THEME_MUTED));
    text_draw(ui->writer, (Point){box_right(row), row.y}, moves,
              STYLE_SMALL(THEME_MUTED, .align = ALIGN_RIGHT));
    if (practice->lap_count == 0)
        text_paragraph(ui->writer, (Box){row.x, box.y + LIST_TOP - 12, row.w, box.h - LIST_TOP},
                       practice->moves ? "The passage plays round and round, with a run-up. You cannot fail, "
                                         "and each lap is listed here."
                                       : "There is nothing to play in this passage. Choose another.",
                       STYLE_SMALL(practice->moves ? THEME_MUTED : THEME_GOLD));
    row.y = box.y + LIST_TOP;
    for (int i = 0; i < MIN(practice->lap_count, PRACTICE_LAPS_KEPT) && row.y < box_bottom(box) - 18; i++) {
        draw_lap(ui, row, &practice->laps[i]);
        row.y += ROW_STEP;
    }
}
