/* One score of a board, to race, to watch or to send to a friend. */
#include "client/friends/challenge_link.h"
#include "client/screens/flow.h"
#include "client/screens/friends.h"
#include "client/screens/page.h"
#include "client/screens/stack.h"
#include "client/screens/toast.h"
#include "client/screens/verdict.h"
#include "common/base/clock.h"

enum { WIDTH = 680, PADDING = 40, ABOVE_BUTTONS = 248, RANK_RADIUS = 44 };

typedef struct {
    Score score;
    bool is_challenge;
} ScoreScreen;

void board_score_open(Screens *screens, const Score *score, bool is_challenge)
{
    *(ScoreScreen *)stack_open(screens, &screen_score) = (ScoreScreen){*score, is_challenge};
}

void board_copy_challenge(Screens *screens, int64_t score_id, const char *course)
{
    char link[CHALLENGE_LINK_SIZE];
    challenge_link_format(screens->view->friends.player.server_url, score_id, course, link);
    HUB_POST(screens->hub, REQUEST_COPY, .text = link);
    toast_say(screens, "The link is copied. Send it to a friend on this server.");
}

static void draw_heading(Screens *screens, const ScoreScreen *shown, Box inside)
{
    Ui *ui = screens->ui;
    const SongView *song = &screens->view->song;
    const Score *score = &shown->score;
    Point badge = {box_right(inside) - RANK_RADIUS, inside.y + RANK_RADIUS - 4};
    char caption[64] = "CHALLENGE", line[SONG_TEXT_SIZE + 64];
    if (!shown->is_challenge)
        FORMAT(caption, "%s OF %d", board_ordinal(score->place).text, screens->view->friends.board.players);
    format_capitals(caption);
    FORMAT(line, "%s · %s, %s", song->ref.title, level_mode_names[song->level->mode],
           difficulty_names[song->level->difficulty]);
    TextStyle name = decor_neon(THEME_TITLE, THEME_CYAN, ALIGN_LEFT);
    name.max_width = inside.w - 2 * RANK_RADIUS - 16;
    text_draw(ui->writer, (Point){inside.x, inside.y + 4}, caption,
              STYLE_CAPTION(shown->is_challenge ? THEME_PINK : board_place_colour(score->place)));
    text_draw(ui->writer, (Point){inside.x, inside.y + 42}, score->player, name);
    text_draw(ui->writer, (Point){inside.x, inside.y + 86}, line,
              STYLE_BODY(THEME_MUTED, .max_width = name.max_width));
    Colour colour = verdict_rank_colour(score->rank);
    shape_octagon(ui->canvas, badge, RANK_RADIUS, 0, (Stroke){3, colour, .glow = 12});
    text_draw(ui->writer, (Point){badge.x - 2, badge.y}, score->rank,
              decor_neon(THEME_TITLE, colour, ALIGN_CENTRE));
}

static void draw_figures(Ui *ui, const Score *score, Box row)
{
    decor_figure(ui, (Point){row.x, row.y}, "SCORE", format_score(score->points).text, THEME_GOLD);
    decor_figure(ui, (Point){row.x + row.w * 0.33F, row.y}, "ACCURACY", format_percent(score->accuracy).text,
                 THEME_TEXT);
    decor_figure(ui, (Point){row.x + row.w * 0.62F, row.y}, "PLAYED",
                 format_age(clock_wall_us() / US_PER_SECOND - score->played_at_s).text, THEME_TEXT);
}

static void buttons(Screens *screens, const Score *score, Box first)
{
    Ui *ui = screens->ui;
    Box second = {first.x, box_bottom(first) + 12, first.w, WIDGET_HEIGHT};
    const char *course = screens->view->friends.board.course;
    if (widget_main_button(ui, first, ICON_GHOST, "Race this ghost")) {
        HUB_POST(screens->hub, REQUEST_RACE, .score_id = score->id);
        stack_close(screens, &screen_score);
        flow_play(screens);
    }
    if (widget_button(ui, box_column(second, 0, 2, 12), ICON_EYE, "Watch")) {
        HUB_POST(screens->hub, REQUEST_WATCH, .score_id = score->id);
        stack_close(screens, &screen_score);
    }
    if (widget_button(ui, box_column(second, 1, 2, 12), ICON_LINK, "Copy challenge"))
        board_copy_challenge(screens, score->id, course);
}

static void run(Screens *screens, void *state)
{
    const ScoreScreen *shown = state;
    Ui *ui = screens->ui;
    if (!screens->view->song.ready) return;
    Box panel = page_middle(ui, WIDTH, ABOVE_BUTTONS + 58 + 12 + WIDGET_HEIGHT + PADDING);
    Box inside = box_inset(panel, PADDING, PADDING);
    decor_popup(ui, panel);
    draw_heading(screens, shown, inside);
    draw_figures(ui, &shown->score, (Box){inside.x, inside.y + 134, inside.w, 0});
    buttons(screens, &shown->score, (Box){inside.x, panel.y + ABOVE_BUTTONS, inside.w, 58});
    Footer footer = page_footer(screens);
    footer_hint(&footer, UI_ACCEPT, "Choose");
    if (footer_action(&footer, UI_BACK, "Back")) stack_close(screens, &screen_score);
}

const Screen screen_score = {.name = "score", .state_size = sizeof(ScoreScreen), .dims = 0.72F, .run = run};
