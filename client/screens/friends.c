/* All the news, and the player's own place on the server. */
#include "client/screens/friends.h"

#include "client/screens/page.h"
#include "client/screens/setting_widget.h"
#include "client/screens/stack.h"
#include "client/screens/toast.h"

enum { TOP = 118, PANEL_WIDTH = 420, PANEL_HEIGHT = 310, GUEST_PANEL_HEIGHT = 236, GAP = 28, PADDING = 24 };

typedef struct {
    Scroll scroll;
} FriendsScreen;

static bool is_press(const Event *event)
{
    return event->type == NEWS_INPUT && event->input.down;
}

void friends_follow(Screens *screens, const Event *event)
{
    bool is_launch =
        (event->type == REQUEST_SEARCH && event->patient) || event->type == REQUEST_OPEN_CHALLENGE;
    if (is_launch || (is_press(event) && stack_top(screens) == &screen_search))
        screens->friends.is_busy = true;
    if (event->type == REQUEST_CLOSE_SONG ||
        (event->type == NEWS_SETTING_CHANGED && strcmp(event->setting.key, "net.server") == 0))
        screens->friends.is_busy = false;
    if (event->type == NEWS_FRIENDS) toast_say(screens, event->text);
    if (event->type == NEWS_CHALLENGE) board_score_open(screens, &screens->view->friends.rival.score, true);
}

void friends_draw_named(Ui *ui, Point at, const char *name, const char *words, TextStyle style)
{
    TextStyle name_style = style;
    name_style.max_width =
        MAX(style.max_width - text_width(ui->writer, words, style) - 2, style.max_width / 4);
    float width = text_draw(ui->writer, at, name, name_style);
    style.max_width -= width;
    text_draw(ui->writer, (Point){at.x + width, at.y}, words, style);
}

static void news_list(Screens *screens, Scroll *scroll, Box box)
{
    Ui *ui = screens->ui;
    size_t count = news_row_count(screens);
    float top = scroll_begin(ui, scroll, box, (float)(count * NEWS_ROW_STEP));
    for (size_t i = 0; i < count; i++)
        news_row(screens, (Box){box.x, top + (float)(i * NEWS_ROW_STEP), box.w, NEWS_ROW_HEIGHT}, i);
    scroll_end(ui, scroll);
    if (screens->view->friends.news.items.count > 0) return;
    Box panel = {box.x, box.y + (float)(count * NEWS_ROW_STEP) + (count ? 10.0F : 0), box.w, 140};
    bool has_come = screens->view->friends.news.has_come;
    decor_panel(ui, panel, THEME_VIOLET);
    text_draw(ui->writer, (Point){box_centre(panel).x, panel.y + 50},
              has_come ? "Nothing new" : "No news yet", STYLE_LARGE(THEME_TEXT, .align = ALIGN_CENTRE));
    text_paragraph(ui->writer, (Box){panel.x + 16, panel.y + 76, panel.w - 32, 60},
                   has_come ? "What your friends play will show here." : "The server has not answered.",
                   STYLE_BODY(THEME_MUTED, .align = ALIGN_CENTRE));
}

static void guest_panel(Screens *screens, Box inside)
{
    Ui *ui = screens->ui;
    bool can_join = screens->view->friends.player.can_join;
    text_draw(ui->writer, (Point){inside.x, inside.y + 42}, "A guest", STYLE_LARGE(THEME_TEXT));
    text_paragraph(ui->writer, (Box){inside.x, inside.y + 68, inside.w, 72},
                   can_join ? "You can see the boards and race any ghost. Your own scores are not shared."
                            : "This address takes no new players. You can still race any ghost.",
                   STYLE_SMALL(THEME_MUTED));
    if (can_join &&
        widget_main_button(ui, (Box){inside.x, box_bottom(inside) - WIDGET_HEIGHT, inside.w, WIDGET_HEIGHT},
                           ICON_FRIENDS, "Join the boards"))
        stack_open(screens, &screen_join);
}

static void player_panel(Screens *screens, Box inside)
{
    static const SettingControl sharing = {.key = "friends.share_scores", .label = "Share my scores"};
    Ui *ui = screens->ui;
    const PlayerView *player = &screens->view->friends.player;
    Box row = {inside.x, inside.y + 78, inside.w, WIDGET_HEIGHT};
    TextStyle name = decor_neon(THEME_TITLE, THEME_CYAN, ALIGN_LEFT);
    name.max_width = inside.w;
    text_draw(ui->writer, (Point){inside.x, inside.y + 44}, player->name, name);
    if (player->unsent_scores > 0) {
        char text[48];
        FORMAT(text, "%d %s to send", player->unsent_scores, player->unsent_scores == 1 ? "score" : "scores");
        text_draw(ui->writer, (Point){box_right(inside), inside.y + 8}, text,
                  STYLE_SMALL(THEME_GOLD, .align = ALIGN_RIGHT));
    }
    setting_widget(screens, row, &sharing, false);
    row.y += WIDGET_STEP;
    if (widget_button(ui, row, ICON_PASTE, "Copy my address")) HUB_POST(screens->hub, REQUEST_COPY_ADDRESS);
    text_paragraph(ui->writer, (Box){inside.x, box_bottom(row) + 12, inside.w, 100},
                   "To be the same player on another device, open your address in its browser, or paste it "
                   "into its game's settings. Keep it secret.",
                   STYLE_SMALL(THEME_MUTED));
}

static void run(Screens *screens, void *state)
{
    FriendsScreen *friends = state;
    Ui *ui = screens->ui;
    Box page = ui->page;
    bool has_joined = screens->view->friends.player.state == PLAYER_JOINED;
    Box panel = {box_right(page) - PANEL_WIDTH, TOP, PANEL_WIDTH,
                 has_joined ? PANEL_HEIGHT : GUEST_PANEL_HEIGHT};
    Box list = {page.x, TOP, page.w - PANEL_WIDTH - GAP, page.h - TOP};
    if (ui->upright) {
        panel = (Box){page.x, TOP, page.w, panel.h};
        list = (Box){page.x, box_bottom(panel) + 16, page.w, page.h - box_bottom(panel) - 16};
    }
    Box inside = box_inset(panel, PADDING, PADDING);
    page_heading(screens, "Friends", THEME_CYAN, screens->view->server.host);
    news_list(screens, &friends->scroll, list);
    decor_panel(ui, panel, THEME_CYAN);
    text_draw(ui->writer, (Point){inside.x, inside.y + 8}, "YOU PLAY AS", STYLE_CAPTION(THEME_MUTED));
    if (has_joined)
        player_panel(screens, inside);
    else
        guest_panel(screens, inside);
    Footer footer = page_footer(screens);
    footer_remark(&footer, "To open a challenge link, paste it into the search field");
    footer_hint(&footer, UI_ACCEPT, "Choose");
    if (footer_action(&footer, UI_BACK, "Back")) stack_close(screens, &screen_friends);
}

const Screen screen_friends = {.name = "friends", .state_size = sizeof(FriendsScreen), .run = run};
