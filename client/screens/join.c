/* Joining a server: the one question, and what the answer means. */
#include <ctype.h>

#include "client/screens/friends.h"
#include "client/screens/page.h"
#include "client/screens/setting_widget.h"
#include "client/screens/stack.h"
#include "client/screens/trace.h"
#include "client/screens/typing.h"

enum { WIDTH = 660, PADDING = 40, TITLE_ROOM = 96, FIELD_HEIGHT = 56, NOTE_HEIGHT = 70, UPRIGHT_TOP = 60 };

static const char FIELD[] = "Your name";
static const char PROMISE[] = "Choose a name to join this server's boards. Its players will see your name, "
                              "scores, replays and beat fixes. Songs on your own device stay private.";

typedef struct {
    TypedText name;
    unsigned sent_revision;
    bool is_waiting;
} JoinScreen;

void join_offer(Screens *screens)
{
    const PlayerView *player = &screens->view->friends.player;
    if (player->state == PLAYER_GUEST && player->can_join && screens->settings->game.ask_to_join &&
        !screens->friends.is_busy && screens->ui->enabled && canvas_is_drawing(screens->ui->canvas))
        stack_open(screens, &screen_join);
}

static void show(Screens *screens, void *state)
{
    ((JoinScreen *)state)->name.edit.limit = PLAYER_NAME_SIZE - 1;
    screens->friends.is_busy = true;
    if (!screens->ui->focus) ui_focus(screens->ui, FIELD);
    trace_message(PROMISE);
}

static void send_name(Screens *screens, JoinScreen *join)
{
    const char *name = join->name.edit.text;
    ui_focus(screens->ui, FIELD);
    if (!name[strspn(name, " ")]) return;
    join->sent_revision = join->name.edit.revision;
    join->is_waiting = true;
    HUB_POST(screens->hub, REQUEST_JOIN, .text = name);
}

static void draw_note(Screens *screens, JoinScreen *join, Box box)
{
    const PlayerView *player = &screens->view->friends.player;
    const Error *error = &player->join_error;
    bool has_failed = error->code && join->sent_revision && join->sent_revision == join->name.edit.revision;
    char text[sizeof error->msg + 128] =
        "Joined already on another device? Copy your address there, under Friends, "
        "and open that here.";
    if (has_failed) FORMAT(text, "%s", error->msg);
    if (has_failed && join->is_waiting && canvas_is_drawing(screens->ui->canvas)) {
        join->is_waiting = false;
        trace_message(text);
        HUB_POST(screens->hub, REQUEST_SOUND, .sound = SOUND_MENU_ERROR);
    }
    text[0] = (char)toupper((unsigned char)text[0]);
    if (player->state == PLAYER_JOINING)
        decor_spinner(screens->ui, (Point){box.x + 12, box.y + 14}, 10);
    else
        text_paragraph(screens->ui->writer, box, text, STYLE_SMALL(has_failed ? THEME_GOLD : THEME_MUTED));
}

static void run(Screens *screens, void *state)
{
    JoinScreen *join = state;
    Ui *ui = screens->ui;
    PlayerState player = screens->view->friends.player.state;
    if (player != PLAYER_GUEST && player != PLAYER_JOINING) {
        if (ui->enabled) stack_close(screens, &screen_join);
        return;
    }
    TextStyle style = STYLE_BODY(THEME_TEXT);
    float text_height =
        text_paragraph_height(ui->writer, MIN(WIDTH, ui->page.w) - 2 * PADDING, PROMISE, style);
    Box panel = page_middle(
        ui, WIDTH, TITLE_ROOM + text_height + 20 + FIELD_HEIGHT + NOTE_HEIGHT + WIDGET_HEIGHT + PADDING + 12);
    if (ui->upright) panel.y = UPRIGHT_TOP; /* clear of a phone's keyboard */
    Box inside = box_inset(panel, PADDING, PADDING);
    Box field = {inside.x, panel.y + TITLE_ROOM + text_height + 20, inside.w, FIELD_HEIGHT};
    Box buttons = {inside.x, box_bottom(inside) - WIDGET_HEIGHT, inside.w, WIDGET_HEIGHT};
    decor_popup(ui, panel);
    text_draw(ui->writer, (Point){inside.x, panel.y + 56}, "Play with friends",
              decor_neon(THEME_TITLE, THEME_CYAN, ALIGN_LEFT));
    text_paragraph(ui->writer, (Box){inside.x, panel.y + TITLE_ROOM, inside.w, text_height + 1}, PROMISE,
                   style);
    bool entered = typing_field(
        screens, field, &join->name,
        (TextFieldOpts){.name = FIELD, .placeholder = FIELD, .icon = ICON_FRIENDS, .greedy = true});
    draw_note(screens, join, (Box){inside.x, box_bottom(field) + 10, inside.w, NOTE_HEIGHT});
    if (widget_main_button(ui, box_column(buttons, 0, 2, 14), ICON_CHECK, "Join") || entered)
        send_name(screens, join);
    bool declined = widget_button(ui, box_column(buttons, 1, 2, 14), ICON_NONE, "Play without joining");
    Footer footer = page_footer(screens);
    footer_hint(&footer, UI_ACCEPT,
                !ui_has_focus(ui, FIELD)   ? "Choose"
                : ui->device == UI_GAMEPAD ? "Type"
                                           : "Join");
    if (declined && screens->settings->game.ask_to_join)
        setting_change(screens, "friends.ask_to_join", "false");
    if (footer_action(&footer, UI_BACK, "Back") || declined) stack_close(screens, &screen_join);
}

const Screen screen_join = {
    .name = "join", .state_size = sizeof(JoinScreen), .dims = 0.72F, .run = run, .show = show};
