#include "client/screens/search_cards.h"

#include "client/net/server_sources.h"
#include "client/screens/advice.h"
#include "client/screens/dialog.h"
#include "client/screens/friends.h"
#include "client/screens/setting_widget.h"
#include "client/screens/settings.h"
#include "client/screens/stack.h"
#include "client/screens/toast.h"

enum { PADDING = 18, TITLE_ROOM = 48, BUTTON_HEIGHT = 38, GAP = 12, BODY_HEIGHT_MAX = 170 };

typedef struct {
    Icon icon;
    Colour accent;
    const char *title, *body;
    bool has_foot; /* a row for buttons or a bar */
} Card;

/* Stacks the card at the column's foot, clear of the sun. False when it does not fit. */
static bool add_card(Ui *ui, Box *column, Card card, Box *foot)
{
    TextStyle style = STYLE_SMALL(THEME_MUTED);
    float width = column->w - 2 * PADDING;
    float text_height = MIN(text_paragraph_height(ui->writer, width, card.body, style), BODY_HEIGHT_MAX);
    Box box = {column->x, column->y, column->w, TITLE_ROOM + text_height + PADDING};
    if (card.has_foot) box.h += BUTTON_HEIGHT + GAP;
    if (box.h > column->h) return false;
    box.y = box_bottom(*column) - box.h;
    column->h -= box.h + GAP;
    if (foot) *foot = (Box){box.x + PADDING, box_bottom(box) - PADDING - BUTTON_HEIGHT, width, BUTTON_HEIGHT};
    decor_panel(ui, box, card.accent);
    icon_draw(ui->canvas, card.icon, (Point){box.x + PADDING + 11, box.y + 29}, 20, card.accent);
    text_draw(ui->writer, (Point){box.x + PADDING + 32, box.y + 29}, card.title,
              STYLE_STRONG(THEME_TEXT, .max_width = width - 32));
    text_paragraph(ui->writer, (Box){box.x + PADDING, box.y + TITLE_ROOM, width, text_height + 1}, card.body,
                   style);
    return true;
}

static void server_card(Screens *screens, Box *column)
{
    const GameView *view = screens->view;
    bool unusable = view->server.state == SERVER_UNUSABLE;
    if (view->server.is_absent || (!unusable && !view->search.failed)) return;
    const Error *error = unusable ? &view->server.error : &view->search.error;
    Advice advice = advice_for(error->code);
    char body[2 * sizeof error->msg];
    Box foot;
    FORMAT(body, "%s\n%s", error->msg, advice.next_step);
    if (!add_card(screens->ui, column, (Card){ICON_WARNING, THEME_RED, advice.headline, body, true}, &foot))
        return;
    if (widget_button(screens->ui, box_column(foot, 0, 2, WIDGET_GAP), ICON_RESTART, "Try again"))
        HUB_POST(screens->hub, REQUEST_SEARCH, .text = view->search.query, .on = view->search.remote);
    if (widget_button(screens->ui, box_column(foot, 1, 2, WIDGET_GAP), ICON_GLOBE, "Server"))
        settings_open_server_page(screens);
}

static void install_tools(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_INSTALL_TOOLS);
    screens->installing = true;
}

static void confirm_install(Screens *screens)
{
    dialog_open(screens,
                &(Dialog){.title = "Set up YouTube?",
                          .body = "Tactus will download the official releases of yt-dlp and, if it is "
                                  "needed, the Deno runtime, check them against their checksums, and keep "
                                  "them in its own data folder. Nothing else is changed.",
                          .yes = {"Install", ICON_DOWNLOAD, install_tools},
                          .no = {"Cancel", ICON_NONE, NULL}});
}

static void installing_card(Screens *screens, Box *column)
{
    const ServerView *server = &screens->view->server;
    double done = (double)server->tools.done_bytes;
    char body[96];
    Box foot;
    FORMAT(body, "Fetching %s: %s", server->tools.name, format_bytes(done).text);
    if (add_card(screens->ui, column, (Card){ICON_DOWNLOAD, THEME_CYAN, "Setting up YouTube", body, true},
                 &foot))
        decor_progress(screens->ui, box_inset(foot, 0, 16),
                       server->tools.total_bytes > 0 ? (float)(done / (double)server->tools.total_bytes)
                                                     : -1);
}

static void tools_card(Screens *screens, Box *column)
{
    const ServerView *server = &screens->view->server;
    ToolsState state = server->tools.state;
    if (screens->installing && state == TOOLS_FINE) toast_say(screens, "YouTube is ready.");
    if (state == TOOLS_FINE) screens->installing = false;
    if (state == TOOLS_INSTALLING) installing_card(screens, column);
    if (state == TOOLS_FINE || state == TOOLS_INSTALLING || !screens->settings->game.search_youtube) return;
    char body[2 * sizeof server->tools.error.msg];
    const char *cure = server->tools.can_install ? "" : " The server's owner can run “tactusd ytdlp”.";
    if (state == TOOLS_FAILED)
        FORMAT(body, "%s", server->tools.error.msg);
    else
        FORMAT(body, "%s is %s.%s", server->tools.name,
               state == TOOLS_STALE ? "out of date" : "not installed", cure);
    const char *title = state == TOOLS_FAILED ? "YouTube was not set up" : "Play songs from YouTube";
    Box foot;
    if (add_card(screens->ui, column, (Card){ICON_GLOBE, THEME_GOLD, title, body, server->tools.can_install},
                 &foot) &&
        server->tools.can_install &&
        widget_button(screens->ui, foot, ICON_DOWNLOAD, state == TOOLS_STALE ? "Update…" : "Install…"))
        confirm_install(screens);
}

static void trouble_cards(Screens *screens, Box *column)
{
    const SearchView *search = &screens->view->search;
    for (int i = 0; i < search->trouble_count; i++) {
        char title[64];
        FORMAT(title, "%s failed", source_display_name(search->troubles[i].source));
        add_card(screens->ui, column,
                 (Card){ICON_WARNING, THEME_GOLD, title, search->troubles[i].detail, false}, NULL);
    }
}

static void calibration_card(Screens *screens, Box *column)
{
    Card card = {ICON_BEAT, THEME_PINK, "Get in sync",
                 "Tap along once, and every beat will land where you hear it.", true};
    Box foot;
    if (screens->settings->game.calibration_offered || !add_card(screens->ui, column, card, &foot)) return;
    bool accepted = widget_button(screens->ui, box_column(foot, 0, 2, WIDGET_GAP), ICON_NONE, "Calibrate");
    bool declined = widget_button(screens->ui, box_column(foot, 1, 2, WIDGET_GAP), ICON_NONE, "Not now");
    if (accepted || declined) setting_change(screens, "game.calibration_offered", "true");
    if (accepted) stack_open(screens, &screen_calibration);
}

Box search_cards(Screens *screens, Box column)
{
    Ui *ui = screens->ui;
    server_card(screens, &column);
    trouble_cards(screens, &column);
    join_offer(screens);
    news_card(screens, &column);
    calibration_card(screens, &column);
    tools_card(screens, &column);
    if (!screens->view->has_sound)
        add_card(ui, &column,
                 (Card){ICON_WARNING, THEME_GOLD, "No sound", "Plug in speakers or headphones.", false},
                 NULL);
    return column;
}
