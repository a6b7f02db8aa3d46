#include "client/screens/shelf.h"

#include "client/screens/advice.h"
#include "client/screens/flow.h"
#include "client/screens/sleeve.h"
#include "client/screens/song_list.h"
#include "client/screens/stack.h"
#include "client/screens/toast.h"
#include "common/timeline/key_names.h"
#include "common/timeline/summary.h"

typedef struct {
    ShelfItem group;
    ShelfQuery query;
    Grid grid;
    char likeness[64]; /* what the songs of a SHELF_ALIKE are near to */
    UiId focus;        /* when another was opened from it */
} Opened;

/* A folder leads to folders, so several are open at once. The first screen's shelf is at depth 0. */
typedef struct {
    Opened trail[SHELF_DEPTH_MAX];
    int depth;
} ShelfScreen;

static Opened *open_group(Screens *screens, const ShelfItem *group)
{
    ShelfScreen *shelf = stack_open(screens, &screen_shelf);
    shelf->trail[shelf->depth].focus = screens->ui->focus;
    shelf->depth = MIN(shelf->depth + 1, SHELF_DEPTH_MAX - 1);
    Opened *opened = &shelf->trail[shelf->depth];
    *opened = (Opened){*group, .query = {.kind = group->opens, .is_own = group->song.is_own}};
    memcpy(opened->query.key, group->key, sizeof group->key);
    memcpy(opened->query.except, group->song.recording, sizeof group->song.recording);
    ui_focus(screens->ui, "Play all");
    screens->ui->enabled = false;
    return opened;
}

void shelf_open(Screens *screens, const ShelfItem *group)
{
    open_group(screens, group);
}

void shelf_open_alike(Screens *screens)
{
    const SongView *song = &screens->view->song;
    SongSummary summary = song_summary_of(song->timeline);
    KeyNames key = key_names(summary.key);
    ShelfItem item = {.song = song->ref, .opens = SHELF_ALIKE};
    FORMAT(item.key, "%.1f,%.3f%s%s", summary.tempo, summary.energy, key.camelot[0] ? "," : "", key.camelot);
    flow_leave_song(screens);
    Opened *opened = open_group(screens, &item);
    FORMAT(opened->likeness, "Near %.0f BPM%s%s", summary.tempo, key.name[0] ? " and " : "", key.name);
}

static SleeveRoom draw_sleeve(Screens *screens, const Opened *opened, const ShelfView *view)
{
    static const char *const kinds[SHELF_KIND_COUNT] = {
        [SHELF_ALBUM] = "ALBUM",   [SHELF_ARTIST] = "ARTIST",     [SHELF_GENRE] = "GENRE",
        [SHELF_FOLDER] = "FOLDER", [SHELF_PLAYLIST] = "PLAYLIST", [SHELF_ALIKE] = "SOMETHING LIKE"};
    const SongRef *song = &opened->group.song;
    ShelfKind kind = opened->query.kind;
    char facts[96];
    int64_t count = kind == SHELF_FOLDER || !view->answered ? opened->group.song_count : (int64_t)view->total;
    FORMAT(facts, "%s", format_count(count, "song").text);
    if (song->duration_s > 0) FORMAT_MORE(facts, "  ·  %s", format_duration(song->duration_s).text);
    if (kind == SHELF_ALIKE) FORMAT(facts, "%s", opened->likeness);
    return sleeve_draw(screens, &(Sleeve){kinds[kind], song->title, song->artist, facts, .cover = song});
}

static void buttons(Screens *screens, Opened *opened, Box row)
{
    Ui *ui = screens->ui;
    bool is_alike = opened->query.kind == SHELF_ALIKE;
    int columns = is_alike ? 2 : 4;
    char name[SONG_TEXT_SIZE];
    FORMAT(name, "%s%s", is_alike ? "Like " : "", opened->group.song.title);
    bool plays = widget_main_button(ui, box_column(row, 0, columns, WIDGET_GAP), ICON_PLAY, "Play all");
    bool shuffles =
        !is_alike && widget_button(ui, box_column(row, 1, columns, WIDGET_GAP), ICON_SHUFFLE, "Shuffle");
    bool adds = widget_button(ui, box_column(row, columns / 2, columns, WIDGET_GAP), ICON_PLUS, "Queue all");
    if (adds) toast_say(screens, "These songs are in the queue.");
    if (plays || shuffles || adds)
        HUB_POST(screens->hub, REQUEST_QUEUE_SHELF, .text = name, .on = !adds,
                 .fill = {opened->query, shuffles});
    if (!is_alike && shelf_sort_button(screens, box_column(row, 3, columns, WIDGET_GAP), &opened->query))
        opened->grid = (Grid){0};
}

static void draw_empty(Screens *screens, const ShelfView *view, Box list)
{
    Ui *ui = screens->ui;
    if (view->failed)
        song_list_draw_empty(ui, list, advice_for(view->error.code).headline, view->error.msg);
    else if (view->query.kind == SHELF_ALIKE)
        song_list_draw_empty(ui, list, "Nothing to compare it with yet",
                             "Songs appear here once they have been analysed.");
    else
        song_list_draw_empty(ui, list, "No songs here", "They may have been moved or removed.");
}

static void go_back(Screens *screens, ShelfScreen *shelf)
{
    if (shelf->depth == 1) {
        stack_close(screens, &screen_shelf);
        return;
    }
    screens->ui->focus = shelf->trail[--shelf->depth].focus;
}

static void run(Screens *screens, void *state)
{
    ShelfScreen *shelf = state;
    Opened *opened = &shelf->trail[shelf->depth];
    const ShelfView *view = shelf_for(screens, shelf->depth, &opened->query);
    SleeveRoom room = draw_sleeve(screens, opened, view);
    buttons(screens, opened, room.buttons);
    const SongRef *focused = shelf_list(screens, &opened->grid, room.list, shelf->depth, &opened->query);
    if (view->answered && view->count == 0) draw_empty(screens, view, room.list);
    Footer footer = page_footer(screens);
    footer_hint(&footer, UI_ACCEPT, "Choose");
    song_list_footer(screens, &footer, focused);
    if (footer_action(&footer, UI_BACK, "Back")) go_back(screens, shelf);
}

const Screen screen_shelf = {.name = "shelf", .state_size = sizeof(ShelfScreen), .run = run};
