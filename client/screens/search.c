/* The first screen. Typing searches the server's own songs, and Enter asks the outside services too. With
 * nothing typed, tabs list all songs, the recent ones and the favourites. */
#include "client/net/server_sources.h"
#include "client/screens/dialog.h"
#include "client/screens/page.h"
#include "client/screens/search_cards.h"
#include "client/screens/setting_widget.h"
#include "client/screens/song_list.h"
#include "client/screens/stack.h"
#include "client/screens/trace.h"
#include "client/screens/typing.h"
#include "common/base/text.h"

enum { TAB_SONGS, TAB_RECENT, TAB_FAVOURITES };
enum {
    LIST_WIDTH = 760,
    SIDE_GAP = 36,
    FIELD_TOP = 128,
    FIELD_HEIGHT = 60,
    TABS_HEIGHT = 40,
    SERVICES_HEIGHT = 84
};

/* What goes with the field stands beside it, or under it when the screen is upright. */
typedef struct {
    Box field, side, tabs, list, cards;
} Layout;

static const char FIELD[] = "Search";

typedef struct {
    TypedText query;
    unsigned searched_revision;
    int tab;
    Scroll scroll;
    UiId traced_services;
    bool awaiting_hit; /* the focus moves to the first one, unless the player moves it first */
} SearchScreen;

static bool has_words(const SearchScreen *search)
{
    const char *text = search->query.edit.text;
    return text[strspn(text, " ")] != '\0';
}

static Layout lay_out(const Ui *ui, const SearchScreen *search)
{
    Box field = {ui->page.x, FIELD_TOP, MIN(LIST_WIDTH, ui->page.w), FIELD_HEIGHT};
    Box side = {box_right(field) + SIDE_GAP, field.y, ui->page.w - field.w - SIDE_GAP, field.h};
    if (ui->upright) side = (Box){field.x, box_bottom(field) + WIDGET_GAP, field.w, field.h};
    float under_side = has_words(search) ? box_bottom(side) + 18 + SERVICES_HEIGHT : side.y;
    Box tabs = {field.x, ui->upright ? MAX(under_side - 24, side.y + 10) : box_bottom(field) + 18, field.w,
                TABS_HEIGHT};
    Box list = {field.x, box_bottom(tabs) + 12, field.w, ui->page.h - box_bottom(tabs) - 12};
    Box cards = ui->upright ? (Box){list.x, list.y + 160, list.w, list.h - 160}
                            : (Box){side.x, under_side, side.w, ui->page.h - under_side};
    return (Layout){field, side, tabs, list, cards};
}

static void ask(Screens *screens, SearchScreen *search, bool remote)
{
    bool words = has_words(search);
    HUB_POST(screens->hub, REQUEST_SEARCH, .text = words ? search->query.edit.text : "",
             .on = remote && words);
    if (search->searched_revision != search->query.edit.revision) search->scroll = (Scroll){0};
    search->searched_revision = search->query.edit.revision;
    search->awaiting_hit = remote;
    if (remote) ui_focus(screens->ui, screens->view->server.is_absent ? "Choose a song" : FIELD);
}

static void show(Screens *screens, void *state)
{
    SearchScreen *search = state;
    if (search->query.edit.limit > 0) return;
    search->query.edit.limit = SEARCH_QUERY_SIZE - 1;
    ask(screens, search, true);
}

static void hear(Screens *screens, void *state, const Event *event)
{
    SearchScreen *search = state;
    const SearchView *view = &screens->view->search;
    if (event->type == NEWS_SERVER_CHANGED && screens->view->server.state == SERVER_UNUSABLE)
        trace_message(screens->view->server.error.msg);
    if (event->type == REQUEST_SEARCH && event->patient) { /* from --search */
        text_edit_set(&search->query.edit, event->text);
        search->searched_revision = search->query.edit.revision;
    }
    if (event->type == REQUEST_CLOSE_SONG) /* typing then starts a new search */
        text_edit_apply(&search->query.edit, &(UiInput){.action = UI_SELECT_ALL});
    if (event->type != NEWS_SEARCH) return;
    if (view->failed) trace_message(view->error.msg);
    for (int i = 0; i < view->trouble_count; i++) trace_message(view->troubles[i].detail);
}

static const SongRefList *listed_songs(const GameView *view, const SearchScreen *search)
{
    if (has_words(search) || search->tab == TAB_SONGS) return &view->search.hits;
    return search->tab == TAB_RECENT ? &view->lists.history : &view->lists.favourites;
}

static bool is_waiting(const GameView *view)
{
    return view->search.busy || view->search.pending_count > 0 || view->server.state == SERVER_STARTING;
}

static void focus_first_hit(Screens *screens, SearchScreen *search, const SongRefList *songs)
{
    if (screens->view->server.is_absent || !search->awaiting_hit || !screens->ui->enabled) return;
    bool current = text_equal(screens->view->search.query, has_words(search) ? search->query.edit.text : "");
    search->awaiting_hit = ui_has_focus(screens->ui, FIELD);
    if (search->awaiting_hit && current && songs->count > 0) song_list_focus(screens->ui, &songs->items[0]);
}

static void draw_waiting(Screens *screens, Point right)
{
    const SearchView *view = &screens->view->search;
    char text[200] = "Searching";
    if (screens->view->server.state == SERVER_STARTING && !screens->view->in_browser)
        FORMAT(text, "Starting the server");
    for (int i = 0; i < view->pending_count; i++)
        FORMAT_MORE(text, "%s %s", i > 0 ? "," : "", source_display_name(view->pending[i]));
    decor_spinner(screens->ui, (Point){right.x - 10, right.y}, 8);
    text_draw(screens->ui->writer, (Point){right.x - 30, right.y}, text,
              STYLE_SMALL(THEME_TEXT, .align = ALIGN_RIGHT, .max_width = 420, .halo = THEME_NIGHT));
}

static void list_heading(Screens *screens, SearchScreen *search, const SongRefList *songs, Box box)
{
    Ui *ui = screens->ui;
    if (has_words(search)) {
        char count[48];
        bool remote = screens->view->search.remote;
        FORMAT(count, "%zu %s%s", songs->count, songs->count == 1 ? "SONG" : "SONGS",
               remote ? "" : " IN YOUR LIBRARY");
        text_draw(ui->writer, (Point){box.x + 2, box_centre(box).y}, count,
                  STYLE_CAPTION(THEME_CYAN, .halo = THEME_NIGHT));
        shape_box(ui->canvas, (Box){box.x, box_bottom(box) - 1, box.w, 1}, THEME_LINE);
    } else if (widget_tabs(ui, box, "Songs|Recent|Favourites", &search->tab)) {
        search->scroll = (Scroll){0};
        search->awaiting_hit = false;
        if (!ui_focused_target(ui)) ui_focus(ui, "Tabs");
    }
    if (is_waiting(screens->view)) draw_waiting(screens, (Point){box_right(box), box_centre(box).y});
}

/* As "YouTube, Internet Archive and Audius". Returns how many the player's words would go to. */
static int name_services(const Screens *screens, char text[static UI_NAME_SIZE])
{
    const ServerView *server = &screens->view->server;
    const char *names[SEARCH_SOURCES_MAX];
    int count = 0;
    for (int i = 0; i < server->sources.count; i++) {
        const char *source = server->sources.names[i];
        if (source_is_outside(source) && source_is_switched_on(screens->settings, source))
            names[count++] = source_display_name(source);
    }
    text[0] = '\0';
    for (int i = 0; i < count; i++)
        format_into(text + strlen(text), UI_NAME_SIZE - strlen(text), "%s%s",
                    i == 0          ? ""
                    : i + 1 < count ? ", "
                                    : " and ",
                    names[i]);
    return count;
}

static bool can_search_online(const Screens *screens)
{
    char names[UI_NAME_SIZE];
    return !screens->view->server.sources.answered || name_services(screens, names) > 0;
}

static void draw_services(Screens *screens, SearchScreen *search, Box panel)
{
    if (screens->view->server.sources.count == 0) return;
    char names[UI_NAME_SIZE],
        text[2 * UI_NAME_SIZE] = "Online search is off, so your words go to no outside service.";
    if (name_services(screens, names) > 0) FORMAT(text, "Searching online sends your words to %s.", names);
    TextStyle style = STYLE_SMALL(THEME_MUTED);
    Box inside = box_inset(panel, 18, 10);
    panel.h = text_paragraph_height(screens->ui->writer, inside.w, text, style) + 20;
    inside.h = panel.h;
    shape_plate(screens->ui->canvas, panel, (Plate){.cut = THEME_CONTROL_CUT, .left = THEME_PANEL});
    text_paragraph(screens->ui->writer, inside, text, style);
    if (search->traced_services != ui_id(text)) trace_message(text);
    search->traced_services = ui_id(text);
}

static void draw_empty_list(Screens *screens, const SearchScreen *search, Box box)
{
    static const char *const tabs[][2] = {
        {"Any song becomes a level", "Type its name, or drop an audio file on this window."},
        {"Nothing played yet", "Songs you play are kept here, and work with no server."},
        {"No favourites yet", "Mark a song with its star to keep it here."},
    };
    static const char *const local[] = {"Not in your library", "Search online to look further."};
    static const char *const remote[] = {"No song found", "Try fewer words, or only the artist's name."};
    static const char *const waiting[] = {"Looking…", "Songs appear here as they are found."};
    static const char *const cut_off[] = {"The server cannot be used",
                                          "Songs you have played, and files dropped here, still work."};
    static const char *const no_server[] = {"Any song becomes a level",
                                            "It is analysed on this device, and never uploaded."};
    Ui *ui = screens->ui;
    bool words = has_words(search);
    const char *const *lines = !words ? tabs[search->tab]
                               : screens->view->search.remote || !can_search_online(screens) ? remote
                                                                                             : local;
    if (is_waiting(screens->view) && (words ? screens->view->search.remote : search->tab == TAB_SONGS))
        lines = waiting;
    if (screens->view->search.failed && (words || search->tab == TAB_SONGS))
        lines = screens->view->server.is_absent ? no_server : cut_off;
    Box panel = {box.x, box.y, box.w, 150};
    float middle = box_centre(panel).x;
    decor_panel(ui, panel, THEME_VIOLET);
    text_draw(ui->writer, (Point){middle, box.y + 56}, lines[0],
              STYLE_LARGE(THEME_TEXT, .align = ALIGN_CENTRE));
    text_paragraph(ui->writer, (Box){box.x + 16, box.y + 82, box.w - 32, 60}, lines[1],
                   STYLE_BODY(THEME_MUTED, .align = ALIGN_CENTRE));
}

static void quit(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_QUIT);
}

static void search_bar(Screens *screens, SearchScreen *search, Box field, Box button)
{
    if (screens->view->server.is_absent) {
        if (widget_main_button(screens->ui, field, ICON_NOTE, "Choose a song"))
            HUB_POST(screens->hub, REQUEST_CHOOSE_FILE);
        return;
    }
    TextFieldOpts opts = {
        .name = FIELD, .placeholder = "Type any song or artist", .icon = ICON_SEARCH, .greedy = true};
    bool entered = typing_field(screens, field, &search->query, opts);
    if (is_challenge_link(search->query.edit.text)) { /* it holds a token, so it is never searched for */
        HUB_POST(screens->hub, REQUEST_OPEN_CHALLENGE, .text = search->query.edit.text);
        text_edit_set(&search->query.edit, "");
    }
    if (has_words(search) && can_search_online(screens)) {
        entered |= widget_button(screens->ui, button, ICON_GLOBE, "Search online");
        button.y += FIELD_HEIGHT + WIDGET_GAP;
    }
    if (has_words(search)) draw_services(screens, search, button);
    if (entered || search->searched_revision != search->query.edit.revision) ask(screens, search, entered);
}

static void header(Screens *screens)
{
    Ui *ui = screens->ui;
    float width = ui->upright ? 150 : 174;
    Box last = {box_right(ui->page) - width, 44, width, WIDGET_HEIGHT}, first = last;
    page_logo(screens);
    if (!ui->upright) first.x -= width + WIDGET_GAP;
    if (widget_button(ui, first, ICON_SLIDERS, "Settings")) stack_open(screens, &screen_settings);
    if (ui->upright) return;
    if (!screens->view->in_browser) {
        if (widget_button(ui, last, ICON_POWER, "Quit")) quit(screens);
    } else if (widget_button(ui, last, ICON_EYE,
                             screens->settings->game.fullscreen ? "Window" : "Fullscreen")) {
        setting_change(screens, "video.fullscreen", screens->settings->game.fullscreen ? "false" : "true");
    }
}

static void footer(Screens *screens, SearchScreen *search, const SongRef *focused)
{
    Ui *ui = screens->ui;
    const SearchView *view = &screens->view->search;
    Footer footer = page_footer(screens);
    if (!ui->by_touch) footer_remark(&footer, "Or drop any audio file on this window");
    const char *in_field = ui->device == UI_GAMEPAD                          ? "Type"
                           : has_words(search) && can_search_online(screens) ? "Search online"
                                                                             : "Choose";
    footer_hint(&footer, UI_ACCEPT, ui_has_focus(ui, FIELD) ? in_field : "Choose");
    if (focused && !ui->by_touch && footer_action(&footer, UI_MARK, "Favourite"))
        song_toggle_favourite(screens, focused);
    if (!ui->by_touch && footer_action(&footer, UI_MENU, "Settings")) stack_open(screens, &screen_settings);
    Box own_file = {box_right(ui->page) - 220, footer.y - 27, 220, 54};
    if (!ui->by_touch) own_file = (Box){own_file.x - 310, footer.y - 20, own_file.w, 40};
    if (screens->view->in_browser && !screens->view->server.is_absent && (ui->by_touch || !ui->upright) &&
        widget_button(ui, own_file, ICON_NOTE, "Play your own file"))
        HUB_POST(screens->hub, REQUEST_CHOOSE_FILE);
    if (view->remote && is_waiting(screens->view)) {
        if (footer_action(&footer, UI_BACK, "Stop searching")) HUB_POST(screens->hub, REQUEST_CANCEL_SEARCH);
    } else if (search->query.edit.text[0]) {
        if (!footer_action(&footer, UI_BACK, "Clear")) return;
        text_edit_set(&search->query.edit, "");
        ask(screens, search, true);
    } else if (!screens->view->in_browser && ui_take(ui, UI_BACK)) {
        dialog_open(screens, &(Dialog){.title = "Leave Tactus?",
                                       .body = "Your scores and settings are saved.",
                                       .yes = {"Quit", ICON_POWER, quit},
                                       .no = {"Stay", ICON_NONE, NULL}});
    }
}

static void run(Screens *screens, void *state)
{
    SearchScreen *search = state;
    const GameView *view = screens->view;
    Layout layout = lay_out(screens->ui, search);
    Box list = layout.list;
    page_shade(screens);
    focus_first_hit(screens, search, listed_songs(view, search));
    search_bar(screens, search, layout.field, layout.side);
    list_heading(screens, search, listed_songs(view, search), layout.tabs);
    if (screens->ui->upright) list.h = box_bottom(search_cards(screens, layout.cards)) - list.y;
    const SongRefList *songs = listed_songs(view, search);
    bool has_more = songs == &view->search.hits && view->search.has_more;
    const SongRef *focused = song_list(screens, &search->scroll, list, songs, has_more);
    if (songs->count == 0) draw_empty_list(screens, search, list);
    if (!screens->ui->upright) search_cards(screens, layout.cards);
    header(screens);
    footer(screens, search, focused);
}

const Screen screen_search = {
    .name = "search", .state_size = sizeof(SearchScreen), .run = run, .show = show, .hear = hear};
