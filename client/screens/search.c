/* The first screen. Typing searches the server's own songs, and Enter asks the outside services too. With
 * nothing typed, tabs show the collection, the recent songs and the favourites. */
#include "client/screens/search.h"

#include "client/net/server_sources.h"
#include "client/screens/dialog.h"
#include "client/screens/search_cards.h"
#include "client/screens/search_header.h"
#include "client/screens/search_links.h"
#include "client/screens/search_services.h"
#include "client/screens/song_list.h"
#include "client/screens/stack.h"
#include "client/screens/trace.h"
#include "client/screens/typing.h"
#include "common/base/text.h"

enum {
    TAB_SONGS,
    TAB_ALBUMS,
    TAB_ARTISTS,
    TAB_GENRES,
    TAB_FOLDERS,
    TAB_PLAYLISTS,
    TAB_RECENT,
    TAB_FAVOURITES,
    TAB_COUNT
};
enum {
    LIST_WIDTH = 760,
    SIDE_GAP = 36,
    FIELD_TOP = 114,
    FIELD_HEIGHT = 52,
    TABS_HEIGHT = 40,
    SERVICES_HEIGHT = 84
};

static const struct {
    ShelfKind shelf;
    const char *if_empty[2];
} TABS[TAB_COUNT] = {
    {SHELF_SONGS, {"Any song becomes a level", "Type its name, or drop files or a folder on this window."}},
    {SHELF_ALBUMS, {"No albums yet", "Songs whose tags or folders name an album are gathered here."}},
    {SHELF_ARTISTS, {"No artists yet", "Songs whose tags or folders name an artist are gathered here."}},
    {SHELF_GENRES, {"No genres yet", "Songs whose tags name a genre are gathered here."}},
    {SHELF_FOLDERS, {"No folders yet", "Music folders are shown here as they are on the disk."}},
    {SHELF_PLAYLISTS, {"No playlists yet", "The .m3u files in the music folders are listed here."}},
    {SHELF_NONE, {"Nothing played yet", "Songs you play are kept here, and work with no server."}},
    {SHELF_NONE, {"No favourites yet", "Mark a song with its star to keep it here."}},
};

/* What goes with the field stands beside it, or under it when the screen is upright. */
typedef struct {
    Box field, side, tabs, list, cards;
} Layout;

enum { MOST_TYPED_IN_A_FRAME = 16 };

static const char FIELD[] = "Search";

typedef struct {
    TypedText query;
    unsigned searched_revision;
    int tab;
    ShelfOrder orders[TAB_COUNT];
    Grid grid;
    float dim;
    UiId traced_services;
    bool awaiting_hit; /* the focus moves to the first one, unless the player moves it first */
} SearchScreen;

static bool has_words(const SearchScreen *search)
{
    const char *text = search->query.edit.text;
    return text[strspn(text, " ")] != '\0' && !search_is_link(text);
}

static ShelfQuery query_of(const SearchScreen *search)
{
    return (ShelfQuery){has_words(search) ? SHELF_NONE : TABS[search->tab].shelf,
                        .order = search->orders[search->tab]};
}

static Layout lay_out(const Ui *ui, const SearchScreen *search)
{
    bool words = has_words(search);
    Box field = {ui->page.x, FIELD_TOP, MIN(LIST_WIDTH, ui->page.w), FIELD_HEIGHT};
    Box side = {box_right(field) + SIDE_GAP, field.y, ui->page.w - field.w - SIDE_GAP, field.h};
    if (ui->upright) side = (Box){field.x, box_bottom(field) + WIDGET_GAP, field.w, field.h};
    float under_side = box_bottom(side) + (words ? 18.0F + SERVICES_HEIGHT : 0);
    Box tabs = {field.x, box_bottom(side) + WIDGET_GAP, words ? field.w : ui->page.w, TABS_HEIGHT};
    if (ui->upright)
        tabs = words ? (Box){tabs.x, under_side - 24, tabs.w, tabs.h}
                     : (Box){tabs.x, tabs.y, tabs.w, 2 * WIDGET_HEIGHT};
    float top = box_bottom(tabs) + 12, cards_top = MAX(under_side, top);
    Box list = {field.x, top, shelf_is_grid(query_of(search).kind) ? ui->page.w : field.w, ui->page.h - top};
    Box cards = ui->upright ? (Box){list.x, list.y + 160, list.w, list.h - 160}
                            : (Box){side.x, cards_top, side.w, ui->page.h - cards_top};
    return (Layout){field, side, tabs, list, cards};
}

static void ask(Screens *screens, SearchScreen *search, bool remote)
{
    bool words = has_words(search);
    HUB_POST(screens->hub, REQUEST_SEARCH, .text = words ? search->query.edit.text : "",
             .on = remote && words);
    if (search->searched_revision != search->query.edit.revision) search->grid = (Grid){0};
    search->searched_revision = search->query.edit.revision;
    search->awaiting_hit = remote;
    if (remote) ui_focus(screens->ui, screens->view->server.is_absent ? "Choose a song" : FIELD);
}

void search_show_albums(Screens *screens)
{
    SearchScreen *search = stack_open(screens, &screen_search);
    text_edit_set(&search->query.edit, "");
    search->tab = TAB_ALBUMS;
    search->grid = (Grid){0};
    ask(screens, search, true);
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

/* NULL for a shelf. The songs that the player has kept stand in for those of a server that cannot be used. */
static const SongRefList *listed_songs(const Screens *screens, const SearchScreen *search)
{
    const GameView *view = screens->view;
    ShelfQuery query = query_of(search);
    const ShelfView *shelf = shelf_for(screens, 0, &query);
    bool lacks_server = shelf->count == 0 && (shelf->failed || !shelf->answered) && !view->search.query[0] &&
                        view->search.hits.count > 0 && !view->search.hits.items[0].listed;
    if (has_words(search) || (search->tab == TAB_SONGS && lacks_server)) return &view->search.hits;
    if (query.kind != SHELF_NONE) return NULL;
    return search->tab == TAB_RECENT ? &view->lists.history : &view->lists.favourites;
}

static bool is_waiting(const GameView *view)
{
    return view->search.busy || view->search.pending_count > 0 || view->server.state == SERVER_STARTING;
}

static void focus_first_hit(Screens *screens, SearchScreen *search, size_t count)
{
    if (screens->view->server.is_absent || !search->awaiting_hit || !screens->ui->enabled) return;
    bool current = !has_words(search) || text_equal(screens->view->search.query, search->query.edit.text);
    search->awaiting_hit = ui_has_focus(screens->ui, FIELD);
    if (search->awaiting_hit && current && count > 0) grid_focus(screens->ui, &search->grid, 0);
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

/* A page with no server has only the songs that it has kept. */
static bool tabs(Screens *screens, SearchScreen *search, Box box)
{
    if (!screens->view->server.is_absent)
        return widget_tabs(screens->ui, box,
                           "Songs|Albums|Artists|Genres|Folders|Playlists|Recent|Favourites", &search->tab);
    int few = search->tab == TAB_SONGS ? 0 : search->tab - TAB_RECENT + 1;
    bool changed = widget_tabs(screens->ui, box, "Songs|Recent|Favourites", &few);
    search->tab = few == 0 ? TAB_SONGS : few - 1 + TAB_RECENT;
    return changed;
}

static void list_heading(Screens *screens, SearchScreen *search, Box box)
{
    Ui *ui = screens->ui;
    const GameView *view = screens->view;
    Point right = {box_right(box), box_bottom(box) - TABS_HEIGHT / 2.0F};
    char text[96] = "";
    if (has_words(search)) {
        FORMAT(text, "%s%s", format_count((int64_t)view->search.hits.count, "song").text,
               view->search.remote ? "" : " in your library");
        format_capitals(text);
        text_draw(ui->writer, (Point){box.x + 2, right.y}, text,
                  STYLE_CAPTION(THEME_CYAN, .halo = THEME_NIGHT));
        shape_box(ui->canvas, (Box){box.x, box_bottom(box) - 1, box.w, 1}, THEME_LINE);
    } else if (tabs(screens, search, box)) {
        search->grid = (Grid){0};
        search->awaiting_hit = false;
        if (!ui_focused_target(ui)) ui_focus(ui, "Tabs");
    }
    const CensusView *census = &view->collection.census;
    if (has_words(search) || census->songs == 0) {
        if (is_waiting(view)) draw_waiting(screens, right);
        return;
    }
    FORMAT(text, "%s%s", format_count(census->songs, "song").text, census->indexing ? " so far" : "");
    if (census->songs_to_analyse > 0 && !census->indexing && !ui->upright)
        FORMAT_MORE(text, "  ·  %s to analyse", format_score(census->songs_to_analyse).text);
    if (census->indexing || census->songs_to_analyse > 0) {
        decor_spinner(ui, (Point){right.x - 10, right.y}, 8);
        right.x -= 30;
    }
    text_draw(ui->writer, right, text, STYLE_SMALL(THEME_TEXT, .align = ALIGN_RIGHT, .halo = THEME_NIGHT));
}

static void draw_empty_list(Screens *screens, const SearchScreen *search, const ShelfView *shelf, Box box)
{
    static const char *const local[] = {"Not in your library", "Search online to look further."};
    static const char *const remote[] = {"No song found", "Try fewer words, or only the artist's name."};
    static const char *const waiting[] = {"Looking…", "Songs appear here as they are found."};
    static const char *const cut_off[] = {"The server cannot be used",
                                          "Songs you have played, and files dropped here, still work."};
    static const char *const no_server[] = {"Any song becomes a level",
                                            "It is analysed on this device, and never uploaded."};
    const GameView *view = screens->view;
    const char *const *lines = TABS[search->tab].if_empty;
    bool failed = shelf->failed;
    if (has_words(search)) {
        lines = view->search.remote || !search_services_exist(screens) ? remote : local;
        if (is_waiting(view) && view->search.remote) lines = waiting;
        failed = view->search.failed;
    } else if (TABS[search->tab].shelf != SHELF_NONE) {
        if (is_waiting(view) || view->collection.census.indexing)
            lines = waiting;
        else if (!shelf->answered)
            return;
    }
    if (failed) lines = view->server.is_absent ? no_server : cut_off;
    song_list_draw_empty(screens->ui, box, lines[0], lines[1]);
}

static void tools(Screens *screens, SearchScreen *search, Box row)
{
    Ui *ui = screens->ui;
    ShelfQuery query = query_of(search);
    int columns = ui->upright ? 2 + search_header_buttons_below(screens) : 2;
    if (screens->view->server.is_absent) columns -= 2;
    if (ui->upright) search_header_below(screens, row, columns);
    if (screens->view->server.is_absent) return;
    Box sort = box_column(row, 0, columns, WIDGET_GAP), shuffle = box_column(row, 1, columns, WIDGET_GAP);
    if (!ui->upright) {
        sort.w += 28;
        shuffle = (Box){shuffle.x + 28, shuffle.y, shuffle.w - 28, shuffle.h};
    }
    if ((query.kind == SHELF_SONGS || query.kind == SHELF_ALBUMS) &&
        shelf_sort_button(screens, sort, &query)) {
        search->orders[search->tab] = query.order;
        search->grid = (Grid){0};
    }
    if (screens->view->collection.census.songs > 0 && widget_button(ui, shuffle, ICON_SHUFFLE, "Shuffle"))
        HUB_POST(screens->hub, REQUEST_QUEUE_SHELF, .text = "Shuffle", .on = true,
                 .fill = {{SHELF_SONGS}, true});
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
    size_t length_before = strlen(search->query.edit.text);
    bool entered = typing_field(screens, field, &search->query, opts);
    bool is_pasted = strlen(search->query.edit.text) > length_before + MOST_TYPED_IN_A_FRAME;
    if ((entered || is_pasted) && search_is_link(search->query.edit.text)) {
        search_follow_link(screens, search->query.edit.text);
        text_edit_set(&search->query.edit, "");
    }
    if (has_words(search) && search_services_exist(screens)) {
        entered |= widget_button(screens->ui, button, ICON_GLOBE, "Search online");
        button.y += FIELD_HEIGHT + WIDGET_GAP;
    }
    if (has_words(search)) search_services_draw(screens, button, &search->traced_services);
    if (entered || search->searched_revision != search->query.edit.revision) ask(screens, search, entered);
}

static void footer(Screens *screens, SearchScreen *search, const SongRef *focused)
{
    Ui *ui = screens->ui;
    const SearchView *view = &screens->view->search;
    Footer footer = page_footer(screens);
    const UiTarget *focus = ui_focused_target(ui);
    bool is_on_tile = focus && shelf_is_grid(query_of(search).kind) && grid_has_focus(ui, &search->grid);
    if (!ui->by_touch && !screens->view->in_browser) /* a tile may have cut its name short */
        footer_remark(&footer, is_on_tile ? focus->name : "Or drop songs or a folder here");
    const char *in_field = ui->device == UI_GAMEPAD                              ? "Type"
                           : has_words(search) && search_services_exist(screens) ? "Search online"
                                                                                 : "Choose";
    footer_hint(&footer, UI_ACCEPT, ui_has_focus(ui, FIELD) ? in_field : "Choose");
    song_list_footer(screens, &footer, focused);
    if (!ui->by_touch && footer_action(&footer, UI_MENU, "Settings")) stack_open(screens, &screen_settings);
    Box own_file = {box_right(ui->page) - 220, footer.y - 27, 220, 54};
    if (!ui->by_touch) own_file = (Box){own_file.x, footer.y - 20, own_file.w, 40};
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
                                       .yes = {"Quit", ICON_POWER, search_header_quit},
                                       .no = {"Stay", ICON_NONE, NULL}});
    }
}

/* Returns the song that has the focus, or NULL. */
static const SongRef *list(Screens *screens, SearchScreen *search, Box box)
{
    const SearchView *view = &screens->view->search;
    const SongRefList *songs = listed_songs(screens, search);
    ShelfQuery query = query_of(search);
    const ShelfView *shelf = shelf_for(screens, 0, &query);
    size_t count = songs ? songs->count : shelf->count;
    const SongRef *focused = songs ? song_list(screens, &search->grid, box, songs)
                                   : shelf_list(screens, &search->grid, box, 0, &query);
    if (songs && query.kind != SHELF_NONE) shelf_ask(screens, &search->grid, 0, &query);
    if (count == 0) draw_empty_list(screens, search, shelf, box);
    if (has_words(search) && view->has_more && !view->busy && search->grid.end == count &&
        screens->ui->enabled)
        HUB_POST(screens->hub, REQUEST_SEARCH_MORE);
    return focused;
}

static void run(Screens *screens, void *state)
{
    SearchScreen *search = state;
    Ui *ui = screens->ui;
    const SongRefList *songs = listed_songs(screens, search);
    ShelfQuery query = query_of(search);
    Layout layout = lay_out(ui, search);
    ui_ease(ui, &search->dim, shelf_is_grid(query.kind) ? PAGE_LIST_DIM : 0, 0.05F);
    if (search->dim > 0.01F) decor_dim(ui, search->dim);
    page_shade(screens);
    focus_first_hit(screens, search, songs ? songs->count : shelf_for(screens, 0, &query)->count);
    search_bar(screens, search, layout.field, layout.side);
    list_heading(screens, search, layout.tabs);
    layout = lay_out(ui, search);
    bool has_cards = !shelf_is_grid(query_of(search).kind);
    if (has_cards && ui->upright)
        layout.list.h = box_bottom(search_cards(screens, layout.cards)) - layout.list.y;
    const SongRef *focused = list(screens, search, layout.list);
    if (has_cards && !ui->upright) search_cards(screens, layout.cards);
    if (!has_words(search)) tools(screens, search, layout.side);
    search_header(screens);
    footer(screens, search, focused);
}

const Screen screen_search = {
    .name = "search", .state_size = sizeof(SearchScreen), .run = run, .show = show, .hear = hear};
