#include "client/screens/hud_race.h"

#include "client/screens/friends.h"
#include "client/screens/trace.h"

enum { LINE_HEIGHT = 32, PADDING = 18 };

#define PLACE_STYLE(colour) STYLE_LARGE(colour)
#define NAME_STYLE(width) STYLE_SMALL(THEME_TEXT, .face = FACE_BOLD, .max_width = (width))

/* Where the points so far would stand among the others' finished runs. */
typedef struct {
    int place, players;
    int64_t below, above; /* the nearest scores on either side; 0 for none */
} Standing;

static Standing standing_of(const BoardView *board, int64_t points)
{
    Standing standing = {.place = 1, .players = 1};
    LIST_EACH(score, &board->scores) {
        if (score->is_yours) continue;
        standing.players++;
        standing.place += score->points >= points;
        if (score->points >= points) standing.above = score->points;
        if (score->points < points) standing.below = MAX(standing.below, score->points);
    }
    return standing;
}

void hud_race_prepare(Ui *ui)
{
    text_prepare(ui->writer, "0123456789stndrh", PLACE_STYLE(THEME_WHITE));
    text_prepare(ui->writer, "0123456789of ", STYLE_SMALL(THEME_WHITE));
}

static void draw_plate(Ui *ui, Box box)
{
    shape_plate(ui->canvas, box, (Plate){.cut = THEME_CONTROL_CUT, .left = colour_fade(THEME_NIGHT, 0.78F)});
}

static void draw_name(Ui *ui, Point at, float width, Icon icon, const char *name)
{
    icon_draw(ui->canvas, icon, (Point){at.x + 9, at.y}, 18, THEME_PINK);
    text_draw(ui->writer, (Point){at.x + 26, at.y}, name, NAME_STYLE(width - 26));
}

/* The bar fills toward the next place. */
static void draw_place(Ui *ui, Point at, float width, Standing standing, int64_t points)
{
    Colour colour = standing.place == 1 ? THEME_GOLD : THEME_CYAN;
    Figure players;
    FORMAT(players.text, "of %d", standing.players);
    float x = at.x + 8 + text_draw(ui->writer, at, board_ordinal(standing.place).text, PLACE_STYLE(colour));
    x += 12 + text_draw(ui->writer, (Point){x, at.y + 3}, players.text, STYLE_SMALL(THEME_MUTED));
    Box bar = {x, at.y, MAX(at.x + width - x, 0), 5};
    shape_box(ui->canvas, bar, colour_fade(THEME_LINE, 0.6F));
    if (standing.place > 1)
        bar.w *= (float)(points - standing.below) / (float)MAX(standing.above - standing.below, 1);
    shape_box(ui->canvas, bar, colour);
}

static void trace(Screens *screens, Standing standing, const char *rival)
{
    char text[PLAYER_NAME_SIZE + 64];
    FORMAT(text, "Now %s of %d, racing %s", board_ordinal(standing.place).text, standing.players,
           rival ? rival : "no friend");
    if (screens->friends.traced_place != ui_id(text)) trace_message(text);
    screens->friends.traced_place = ui_id(text);
}

void hud_race_draw(Screens *screens, Point corner, float width, int64_t points)
{
    Ui *ui = screens->ui;
    const FriendsView *friends = &screens->view->friends;
    const RunView *run = &screens->view->run;
    Point at = {corner.x + PADDING, corner.y + 21};
    if (friends->standing.watched[0] && run->kind == RUN_REPLAY) {
        draw_plate(ui, (Box){corner.x, corner.y, width, LINE_HEIGHT + 10});
        draw_name(ui, at, width - 2 * PADDING, ICON_EYE, friends->standing.watched);
    }
    if (run->kind != RUN_PLAYER || !friends->standing.is_on_board) return;
    Standing standing = standing_of(&friends->board, points);
    const char *rival = run->ghost && friends->rival.replay ? friends->rival.score.player : NULL;
    if (standing.players == 1) return;
    draw_plate(ui, (Box){corner.x, corner.y, width, (rival ? 2.0F : 1) * LINE_HEIGHT + 10});
    if (rival) draw_name(ui, at, width - 2 * PADDING, ICON_GHOST, rival);
    draw_place(ui, (Point){at.x, at.y + (rival ? LINE_HEIGHT - 2 : 0)}, width - 2 * PADDING, standing,
               points);
    trace(screens, standing, rival);
}
