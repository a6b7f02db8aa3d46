#include "client/screens/practice.h"

#include <ctype.h>

#include "client/play/practice.h"
#include "client/screens/flow.h"
#include "client/screens/laps.h"
#include "client/screens/page.h"
#include "client/screens/song_art.h"
#include "client/screens/song_strip.h"
#include "client/screens/stack.h"

enum { TOP = 112, STRIP_HEIGHT = 156, CHOICES_WIDTH = 660, START_HEIGHT = 82, GAP = 14, SHORTEST_DRAG = 10 };
enum { LEAPS = 30 }; /* to cross a long mix */
enum { CHOICES_HEIGHT = 5 * WIDGET_STEP + START_HEIGHT + 10 };

static void ask_for(Screens *screens, Passage passage)
{
    HUB_POST(screens->hub, REQUEST_PRACTISE, .passage = {passage.from_ms, passage.to_ms});
}

bool practice_is_offered(const Screens *screens)
{
    const RunView *run = &screens->view->run;
    return (run->kind == RUN_PLAYER || run->kind == RUN_REPLAY || run->kind == RUN_AUTOPLAY) &&
           run->level->objects.count > 0;
}

void practice_open(Screens *screens)
{
    const GameView *view = screens->view;
    const Level *level = view->song.level;
    ask_for(screens, passage_of_section(level, level_section_at(level, view->preview.song_ms)));
}

void practice_open_at(Screens *screens, int32_t song_ms)
{
    ask_for(screens, passage_around(screens->view->run.level, MAX(song_ms, 0)));
}

void practice_results_button(Screens *screens, Box box)
{
    const RunView *run = &screens->view->run;
    if (!widget_button(screens->ui, box, ICON_CLOCK, "Practise")) return;
    int32_t song_ms = run->level->objects.items[0].time_ms;
    passage_worst_miss(run->level, run->sim, &song_ms);
    practice_open_at(screens, song_ms);
}

bool practice_is_choosing(const GameView *view)
{
    const RunView *run = &view->run;
    return run->practice && run->phase == PHASE_PAUSED && run->pause_cause != PAUSE_SOUND_DEVICE &&
           run->pause_cause != PAUSE_BUFFERING;
}

static const LevelSection *section_of(const Practice *practice)
{
    return level_section_at(practice->whole, (practice->passage.from_ms + practice->passage.to_ms) / 2.0);
}

static bool is_whole_section(const Practice *practice)
{
    Passage section = passage_of_section(practice->whole, section_of(practice));
    return section.from_ms == practice->passage.from_ms && section.to_ms == practice->passage.to_ms;
}

static void step_section(Screens *screens, const Practice *practice, int step)
{
    if (step == 0) return;
    const Level *level = practice->whole;
    size_t count = level->sections.count, index = (size_t)(section_of(practice) - level->sections.items);
    if (is_whole_section(practice) || abs(step) > 1) index = (index + count + (size_t)step) % count;
    ask_for(screens, passage_of_section(level, &level->sections.items[index]));
}

/* One at a time in a song, but a mix can have a thousand. */
static void leap_sections(Screens *screens, const Practice *practice)
{
    Ui *ui = screens->ui;
    int leap = ui_take(ui, UI_TAB_AFTER) + ui_take(ui, UI_PAGE_DOWN) - ui_take(ui, UI_TAB_BEFORE) -
               ui_take(ui, UI_PAGE_UP);
    step_section(screens, practice, leap * MAX((int)practice->whole->sections.count / LEAPS, 1));
}

static void follow_pointer(Screens *screens, PracticeMenu *menu, Box plot, UiState state)
{
    const Ui *ui = screens->ui;
    const Level *level = screens->view->run.practice->whole;
    int32_t song_ms = song_strip_time_ms(plot, level, ui->pointer.x);
    if (ui->input.action == UI_POINTER_DOWN) menu->anchor_ms = song_ms;
    bool is_drag = fabsf(ui->pointer.x - song_strip_x(plot, level, menu->anchor_ms)) > SHORTEST_DRAG;
    if (is_drag && state.dragged)
        ask_for(screens, (Passage){passage_bar_line(level, MIN(song_ms, menu->anchor_ms), -1),
                                   passage_bar_line(level, MAX(song_ms, menu->anchor_ms), 1)});
    if (!is_drag && state.clicked)
        ask_for(screens, passage_of_section(level, level_section_at(level, song_ms)));
}

static void strip(Screens *screens, PracticeMenu *menu, Box box)
{
    Ui *ui = screens->ui;
    const Practice *practice = screens->view->run.practice;
    const Level *level = practice->whole;
    Box plot = {box.x + 20, box.y + 26, box.w - 40, box.h - 66};
    follow_pointer(screens, menu, plot,
                   ui_target(ui, box, (UiTargetOpts){.name = "Song", .pointer_only = true}));
    if (!canvas_is_drawing(ui->canvas)) return;
    shape_plate(ui->canvas, box,
                (Plate){.cut = THEME_PANEL_CUT, .left = THEME_PANEL, .edge = {1, THEME_LINE}});
    song_art_bars(ui, plot, level, 0);
    song_art_sections(ui, (Box){plot.x, box_bottom(plot) + 7, plot.w, 26}, level);
    float left = song_strip_x(plot, level, practice->passage.from_ms);
    float right = song_strip_x(plot, level, practice->passage.to_ms);
    Colour shade = colour_fade(THEME_PANEL, 0.6F);
    shape_box(ui->canvas, (Box){plot.x, plot.y, left - plot.x, plot.h}, shade);
    shape_box(ui->canvas, (Box){right, plot.y, box_right(plot) - right, plot.h}, shade);
    song_strip_misses(ui, plot, level, practice->missed);
    song_strip_mark(ui, plot, level, practice->passage, THEME_WHITE);
}

static void section_row(Screens *screens, Box box, const Practice *practice)
{
    const Level *level = practice->whole;
    const LevelSection *section = section_of(practice);
    char title[24], text[64];
    FORMAT(title, "%s", song_art_role_title(section->role));
    for (char *letter = title + 1; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
    FORMAT(text, "%s%d of %zu  ·  %s", is_whole_section(practice) ? "" : "In ",
           (int)(section - level->sections.items) + 1, level->sections.count, title);
    step_section(screens, practice, widget_stepper(screens->ui, box, "Section", text));
}

/* An edge that reaches the other pushes it on. */
static void edge_rows(Screens *screens, Box box, const Practice *practice)
{
    const Level *level = practice->whole;
    Passage passage = practice->passage;
    int from_step = widget_stepper(screens->ui, box, "From", format_duration(passage.from_ms / 1000.0).text);
    box.y += WIDGET_STEP;
    int to_step = widget_stepper(screens->ui, box, "To", format_duration(passage.to_ms / 1000.0).text);
    if (from_step) {
        passage.from_ms = passage_bar_line(level, passage.from_ms, from_step);
        passage.to_ms = MAX(passage.to_ms, passage_bar_line(level, passage.from_ms, 1));
    }
    if (to_step) {
        passage.to_ms = passage_bar_line(level, passage.to_ms, to_step);
        passage.from_ms = MIN(passage.from_ms, passage_bar_line(level, passage.to_ms, -1));
    }
    if (from_step || to_step) ask_for(screens, passage);
}

static void speed_row(Screens *screens, Box box)
{
    double percent = screens->view->run.speed_percent;
    Figure reading;
    FORMAT(reading.text, "%.0f%%", percent);
    if (widget_slider(screens->ui, box, "Speed", &percent,
                      (SliderOpts){PRACTICE_SLOWEST_PERCENT, 100, PRACTICE_STEP_PERCENT, reading.text}))
        HUB_POST(screens->hub, REQUEST_SPEED, .amount = (int)lround(percent));
}

static void choices(Screens *screens, Box box)
{
    Ui *ui = screens->ui;
    const Practice *practice = screens->view->run.practice;
    Box row = {box.x, box.y, box.w, WIDGET_HEIGHT};
    section_row(screens, row, practice);
    row.y += WIDGET_STEP;
    edge_rows(screens, row, practice);
    row.y += 2 * WIDGET_STEP;
    speed_row(screens, row);
    if (widget_main_button(ui, (Box){box.x, row.y + WIDGET_STEP + 4, box.w, START_HEIGHT}, ICON_PLAY,
                           "Start"))
        HUB_POST(screens->hub, REQUEST_RESUME);
    row.y = box_bottom(box) - WIDGET_HEIGHT;
    bool has_song = screens->view->song.ready;
    if (has_song && widget_button(ui, box_column(row, 0, 2, WIDGET_GAP), ICON_PLAY, "Play the song"))
        flow_play(screens);
    if (widget_button(ui, has_song ? box_column(row, 1, 2, WIDGET_GAP) : row, ICON_CROSS, "End practice"))
        flow_end_run(screens);
}

static const char *remark_for(const Screens *screens)
{
    const Ui *ui = screens->ui;
    PauseCause cause = screens->view->run.pause_cause;
    if (cause == PAUSE_FOCUS) return "The window lost the focus";
    if (cause == PAUSE_GAMEPAD) return "The gamepad was unplugged";
    if (ui_has_focus(ui, "From") || ui_has_focus(ui, "To")) return "Moves by one bar";
    if (ui_has_focus(ui, "Speed")) return "The music keeps its pitch";
    if (ui->device == UI_MOUSE || ui->by_touch) return "Pick a section on the graph, or drag over any part";
    return "Practice never counts as a best";
}

void practice_menu(Screens *screens, PracticeMenu *menu)
{
    Ui *ui = screens->ui;
    const GameView *view = screens->view;
    if (!menu->has_opened) ui_focus(ui, "Start");
    menu->has_opened = true;
    Box page = ui->page, top = {page.x, TOP, page.w, STRIP_HEIGHT};
    Box left = {page.x, box_bottom(top) + GAP, ui->upright ? page.w : CHOICES_WIDTH, CHOICES_HEIGHT};
    Box beside = {box_right(left) + 24, left.y, page.w - left.w - 24, left.h};
    Box below = {page.x, box_bottom(left) + GAP, page.w, MIN(page.h - box_bottom(left) - GAP, left.h)};
    page_heading(screens, "Practice", THEME_CYAN, view->song.ready ? view->song.ref.title : "");
    strip(screens, menu, top);
    choices(screens, left);
    laps_panel(ui, ui->upright ? below : beside, view->run.practice);
    leap_sections(screens, view->run.practice);
    Footer footer = page_footer(screens);
    footer_remark(&footer, remark_for(screens));
    footer_hint(&footer, UI_ACCEPT, "Choose");
    /* Whatever paused a lap starts it again, as on the pause screen. */
    bool by_pad = ui->device == UI_GAMEPAD, has_started = view->run.practice->has_started;
    if (by_pad && ui_take(ui, UI_MENU)) HUB_POST(screens->hub, REQUEST_RESUME);
    if (!by_pad && footer_action(&footer, UI_MENU, "Settings")) stack_open(screens, &screen_settings);
    if (has_started && footer_action(&footer, UI_BACK, "Go on")) HUB_POST(screens->hub, REQUEST_RESUME);
    if (!has_started && footer_action(&footer, UI_BACK, "Back")) flow_end_run(screens);
}
