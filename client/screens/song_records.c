#include "client/screens/song_records.h"

#include "client/screens/dialog.h"
#include "client/screens/friends.h"
#include "client/screens/setting_widget.h"
#include "client/screens/verdict.h"
#include "common/base/clock.h"

enum { RUN_HEIGHT = 36, RUN_STEP = 41, HEADING_HEIGHT = 46, TABS_HEIGHT = 40, TABS_WIDTH = 220 };

static void play_course(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_RUN, .run = {.kind = RUN_PLAYER, .replay_id = screens->chosen_run});
}

static void watch(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_RUN, .run = {.kind = RUN_REPLAY, .replay_id = screens->chosen_run});
}

static void choose(Screens *screens, const PastRun *run)
{
    screens->chosen_run = run->id;
    if (!run->on_other_course) {
        watch(screens);
        return;
    }
    dialog_open(screens,
                &(Dialog){.title = "Another course",
                          .body = "This run had other notes or rules than the song has now: the beat was "
                                  "fixed, No fail was switched, or Tactus has changed since. Its "
                                  "course keeps its own best score and ghost.",
                          .yes = {"Play that course", ICON_PLAY, play_course},
                          .no = {"Watch the replay", ICON_EYE, watch}});
}

static void draw_run(Screens *screens, Box row, const PastRun *run)
{
    TextRenderer *writer = screens->ui->writer;
    float y = box_centre(row).y;
    bool is_best = run->id == screens->view->song.best.id;
    char note[64];
    FORMAT(note, "%s%s", run->no_fail ? "No fail · " : "",
           is_best                ? "best"
           : run->on_other_course ? "other course"
                                  : format_age(clock_wall_us() / US_PER_SECOND - run->played_at_s).text);
    text_draw(writer, (Point){row.x + 26, y}, run->rank,
              STYLE_BODY(verdict_rank_colour(run->rank), .face = FACE_DISPLAY, .align = ALIGN_CENTRE));
    text_draw(writer, (Point){row.x + 52, y}, format_score(run->score).text,
              STYLE_SMALL(THEME_TEXT, .face = FACE_BOLD));
    text_draw(writer, (Point){row.x + 148, y}, format_percent(run->accuracy).text, STYLE_SMALL(THEME_MUTED));
    text_draw(
        writer, (Point){box_right(row) - 40, y}, note,
        STYLE_SMALL(is_best ? THEME_GOLD : THEME_MUTED, .align = ALIGN_RIGHT, .max_width = row.w - 244));
    if (run->has_replay)
        icon_draw(screens->ui->canvas, ICON_PLAY, (Point){box_right(row) - 22, y}, 16, THEME_CYAN);
}

static void past_runs(Screens *screens, Scroll *scroll, Box box)
{
    Ui *ui = screens->ui;
    const PastRunList *runs = &screens->view->song.runs;
    float top = scroll_begin(ui, scroll, box, (float)(runs->count * RUN_STEP - (RUN_STEP - RUN_HEIGHT)));
    for (size_t i = 0; i < runs->count; i++) {
        const PastRun *run = &runs->items[i];
        Box row = {box.x, top + (float)(i * RUN_STEP), box.w, RUN_HEIGHT};
        char name[32];
        FORMAT(name, "Replay %zu", i + 1);
        UiState state = run->has_replay ? ui_target(ui, row, (UiTargetOpts){.name = name}) : (UiState){0};
        decor_control(ui, row, state.light);
        draw_run(screens, row, run);
        if (ui_activated(ui, state)) choose(screens, run);
    }
    scroll_end(ui, scroll);
}

static void own_runs(Screens *screens, Scroll *scroll, Box box)
{
    static const SettingControl ghost = {.key = "game.ghost", .label = "Race a ghost"};
    Ui *ui = screens->ui;
    if (screens->view->song.runs.count == 0) {
        Point middle = {box_centre(box).x, box_centre(box).y - 22};
        text_draw(ui->writer, middle, "No score yet", STYLE_LARGE(THEME_TEXT, .align = ALIGN_CENTRE));
        text_draw(ui->writer, (Point){middle.x, middle.y + 36}, "Set one, then race its ghost.",
                  STYLE_SMALL(THEME_MUTED, .align = ALIGN_CENTRE));
        return;
    }
    setting_widget(screens, (Box){box.x, box.y, box.w, RUN_HEIGHT}, &ghost, false);
    past_runs(screens, scroll, (Box){box.x, box.y + RUN_STEP + 4, box.w, box.h - RUN_STEP - 4});
}

static void draw_best(Screens *screens, Point right, int size)
{
    const SongView *song = &screens->view->song;
    TextRenderer *writer = screens->ui->writer;
    if (song->best.id)
        text_draw(writer, right, format_score(song->best.score).text,
                  decor_neon(size, THEME_GOLD, ALIGN_RIGHT));
    else if (song->runs.count > 0)
        text_draw(writer, right, "None on this course", STYLE_SMALL(THEME_MUTED, .align = ALIGN_RIGHT));
}

/* Until the player chooses, the board is shown if it has something for them. */
static bool shows_board(Screens *screens, Scroll *scroll, Box tabs)
{
    const FriendsView *friends = &screens->view->friends;
    const BoardView *board = &friends->board;
    bool is_worth_showing =
        board->scores.count > 0 || board->fixes.count > 0 ||
        (friends->player.state == PLAYER_JOINED && board->state != BOARD_OWN_SONG && !board->has_other_rules);
    int tab = screens->friends.tab ? screens->friends.tab - 1 : !is_worth_showing;
    if (widget_tabs(screens->ui, tabs, "Friends|Your runs", &tab)) {
        screens->friends.tab = tab + 1;
        *scroll = (Scroll){0};
        if (!ui_focused_target(screens->ui)) ui_focus(screens->ui, "Tabs");
    }
    return tab == 0;
}

void song_records(Screens *screens, Scroll *scroll, Box panel)
{
    Ui *ui = screens->ui;
    Box inside = box_inset(panel, 22, 18);
    Box list = {inside.x, inside.y + HEADING_HEIGHT, inside.w, inside.h - HEADING_HEIGHT};
    Point corner = {box_right(inside), inside.y + 16};
    bool has_board = screens->view->friends.board.state != BOARD_NONE;
    decor_panel(ui, panel, THEME_GOLD);
    if (has_board && shows_board(screens, scroll, (Box){inside.x, inside.y - 4, inside.w, TABS_HEIGHT})) {
        board_draw_rival(screens, corner, inside.w - TABS_WIDTH);
        board_list(screens, scroll, list);
        return;
    }
    if (!has_board)
        text_draw(ui->writer, (Point){inside.x, corner.y},
                  screens->view->song.level->rules.no_fail ? "YOUR BEST WITH NO FAIL" : "YOUR BEST",
                  STYLE_CAPTION(THEME_GOLD));
    draw_best(screens, corner, has_board ? THEME_LARGE : THEME_TITLE);
    own_runs(screens, scroll, list);
}
