/* On the results: the run's place on its board, or why it has none. */
#include "client/screens/friends.h"
#include "client/screens/stack.h"
#include "client/screens/trace.h"

enum { BUTTON_HEIGHT = 36, STRIP_BUTTON_WIDTH = 170 };

typedef struct {
    char headline[PLAYER_NAME_SIZE], detail[sizeof(Error) + PLAYER_NAME_SIZE];
    Colour colour;
    const char *button;
} Verdict;

static Verdict describe_place(const StandingView *standing)
{
    Verdict verdict = {.colour = standing->score.place == 1 ? THEME_GOLD : THEME_CYAN, .button = "Challenge"};
    FORMAT(verdict.headline, "%s of %d", board_ordinal(standing->score.place).text, standing->players);
    if (!standing->is_best)
        FORMAT(verdict.detail, "Your best still stands");
    else if (standing->beaten[0])
        FORMAT(verdict.detail, "You beat %s", standing->beaten);
    else
        FORMAT(verdict.detail, standing->score.place == 1 ? "You hold the record" : "Your best so far");
    return verdict;
}

static Verdict describe(const FriendsView *friends)
{
    const StandingView *standing = &friends->standing;
    Verdict verdict = {.colour = THEME_MUTED};
    switch (standing->state) {
    case STANDING_PLACED: return describe_place(standing);
    case STANDING_SENDING: return (Verdict){"Sending…", .colour = THEME_MUTED};
    case STANDING_WAITING:
        verdict = (Verdict){"Saved", "It is sent when the server is back.", .colour = THEME_TEXT};
        if (standing->why.code) FORMAT(verdict.detail, "Not sent yet: %s", standing->why.msg);
        break;
    case STANDING_GUEST:
        if (friends->player.can_join) return (Verdict){"", "Join to post this score.", .button = "Join"};
        FORMAT(verdict.detail, "A guest's scores are not sent.");
        break;
    case STANDING_UNCOUNTED: FORMAT(verdict.detail, "%s", standing->why.msg); break;
    case STANDING_NONE: FORMAT(verdict.headline, "%s", standing->watched); break;
    }
    return verdict;
}

static void draw_block(Ui *ui, Box box, const char *caption, const Verdict *verdict)
{
    float top = box.y + (verdict->headline[0] ? 54.0F : 22);
    Box detail = {box.x, top, box.w, box_bottom(box) - top - (verdict->button ? BUTTON_HEIGHT : 0)};
    text_draw(ui->writer, (Point){box.x, box.y + 8}, caption, STYLE_CAPTION(THEME_MUTED));
    text_draw(ui->writer, (Point){box.x, box.y + 36}, verdict->headline,
              STYLE_LARGE(verdict->colour, .max_width = box.w));
    if (verdict->button)
        text_draw(ui->writer, (Point){box.x, top + 11}, verdict->detail,
                  STYLE_SMALL(THEME_TEXT, .max_width = box.w));
    else
        text_paragraph(ui->writer, detail, verdict->detail, STYLE_SMALL(THEME_MUTED));
}

static void draw_strip(Ui *ui, Box box, const Verdict *verdict)
{
    Point at = {box.x, box_centre(box).y};
    float right = box_right(box) - (verdict->button ? STRIP_BUTTON_WIDTH + 10 : 0);
    if (verdict->headline[0])
        at.x += 14 + text_draw(ui->writer, at, verdict->headline,
                               STYLE_LARGE(verdict->colour, .max_width = box.w));
    text_draw(ui->writer, at, verdict->detail, STYLE_SMALL(THEME_TEXT, .max_width = MAX(right - at.x, 1)));
}

static void trace(Screens *screens, const Verdict *verdict)
{
    char text[sizeof *verdict];
    FORMAT(text, "%s: %s", verdict->headline, verdict->detail);
    if (screens->friends.traced_place != ui_id(text)) trace_message(text);
    screens->friends.traced_place = ui_id(text);
}

void board_place(Screens *screens, Box box)
{
    Ui *ui = screens->ui;
    const StandingView *standing = &screens->view->friends.standing;
    if (standing->state == STANDING_NONE && !standing->watched[0]) return;
    Verdict verdict = describe(&screens->view->friends);
    Box button = {box.x, box_bottom(box) - BUTTON_HEIGHT, box.w, BUTTON_HEIGHT};
    trace(screens, &verdict);
    if (ui->upright) {
        button = (Box){box_right(box) - STRIP_BUTTON_WIDTH, box.y, STRIP_BUTTON_WIDTH, box.h};
        draw_strip(ui, box, &verdict);
    } else {
        draw_block(ui, box, standing->state == STANDING_NONE ? "PLAYED BY" : "THE BOARD", &verdict);
    }
    bool is_placed = standing->state == STANDING_PLACED;
    if (!verdict.button || !widget_button(ui, button, is_placed ? ICON_LINK : ICON_FRIENDS, verdict.button))
        return;
    if (is_placed)
        board_copy_challenge(screens, standing->score.id, standing->course);
    else
        stack_open(screens, &screen_join);
}
