#include "client/screens/music.h"

#include "client/screens/dialog.h"
#include "client/screens/search.h"
#include "client/screens/song_list.h"
#include "client/screens/stack.h"
#include "client/screens/trace.h"
#include "common/base/text.h"

enum { TOP = 120, WIDTH = 760, ROW_HEIGHT = 66, COUNT_ROOM = 150, REMOVE_ROOM = 56 };

typedef struct {
    Grid grid;
    UiId traced; /* the count that was last logged */
} MusicScreen;

void music_open(Screens *screens)
{
    stack_open(screens, screens->view->collection.folders.count > 0 ? &screen_music : &screen_picker);
}

static Figure count_of(const CensusView *census, const char *path)
{
    LIST_EACH(folder, &census->folders)
        if (text_equal(folder->path, path) && folder->songs > 0) return format_count(folder->songs, "song");
    return census->indexing ? (Figure){"Looking…"} : (Figure){"No songs"};
}

static void remove_chosen(Screens *screens)
{
    const TextList *folders = &screens->view->collection.folders;
    if (screens->chosen_folder < folders->count)
        HUB_POST(screens->hub, REQUEST_MUSIC_FOLDER, .text = folders->items[screens->chosen_folder]);
}

static void folder_row(Screens *screens, Grid *grid, size_t index)
{
    Ui *ui = screens->ui;
    const char *path = screens->view->collection.folders.items[index];
    char name[SONG_TEXT_SIZE], place[UI_TEXT_SIZE];
    text_copy(name, sizeof name, basename(path)[0] ? basename(path) : path);
    text_copy(place, sizeof place, path);
    GridCell cell = grid_cell(ui, grid, index, name);
    Box row = cell.box;
    float middle = box_centre(row).y, left = row.x + 66, right = box_right(row) - REMOVE_ROOM;
    Colour quiet = colour_blend(THEME_MUTED, THEME_TEXT, cell.state.light);
    decor_control(ui, row, cell.state.light);
    icon_draw(ui->canvas, ICON_FOLDER, (Point){row.x + 34, middle}, 28, THEME_CYAN);
    text_draw(ui->writer, (Point){left, middle - 12}, name,
              STYLE_STRONG(THEME_WHITE, .max_width = right - COUNT_ROOM - left));
    text_draw(ui->writer, (Point){left, middle + 14}, place,
              STYLE_SMALL(quiet, .max_width = right - COUNT_ROOM - left));
    text_draw(ui->writer, (Point){right, middle}, count_of(&screens->view->collection.census, path).text,
              STYLE_STRONG(THEME_CYAN, .align = ALIGN_RIGHT));
    icon_draw(ui->canvas, ICON_CROSS, (Point){right + REMOVE_ROOM / 2.0F, middle}, 18, quiet);
    if (!ui_activated(ui, cell.state)) return;
    screens->chosen_folder = index;
    dialog_open(screens,
                &(Dialog){.title = "Remove this folder?",
                          .body = "Its songs leave the lists. The files stay where they are, and your "
                                  "scores are kept.",
                          .yes = {"Remove", ICON_CROSS, remove_chosen},
                          .no = {"Keep it", ICON_NONE, NULL}});
}

static void run(Screens *screens, void *state)
{
    MusicScreen *screen = state;
    Grid *grid = &screen->grid;
    Ui *ui = screens->ui;
    const CollectionView *collection = &screens->view->collection;
    Box buttons = {ui->page.x, TOP, MIN(WIDTH, ui->page.w), WIDGET_STEP};
    Box list = {buttons.x, box_bottom(buttons) + 16, buttons.w, ui->page.h - box_bottom(buttons) - 16};
    int64_t songs = 0;
    LIST_EACH(folder, &collection->census.folders)
        LIST_EACH(path, &collection->folders) songs += text_equal(*path, folder->path) ? folder->songs : 0;
    char summary[96];
    FORMAT(summary, "%s in %s", format_count(songs, "song").text,
           format_count((int64_t)collection->folders.count, "folder").text);
    if (collection->census.indexing) FORMAT_MORE(summary, " so far");
    if (screen->traced != ui_id(summary)) trace_message(summary);
    screen->traced = ui_id(summary);
    page_heading(screens, "Your music", THEME_PINK, summary);
    if (widget_main_button(ui, box_column(buttons, 0, 2, WIDGET_GAP), ICON_NOTE, "See the albums"))
        search_show_albums(screens);
    if (widget_button(ui, box_column(buttons, 1, 2, WIDGET_GAP), ICON_PLUS, "Add a folder"))
        stack_open(screens, &screen_picker);
    grid_begin(ui, grid, list, (GridOpts){collection->folders.count, 1, ROW_HEIGHT, WIDGET_GAP});
    for (size_t i = grid->first; i < grid->end; i++) folder_row(screens, grid, i);
    grid_end(ui, grid);
    if (collection->folders.count == 0)
        song_list_draw_empty(ui, list, "No folders yet", "Add the folders that hold your music.");
    Footer footer = page_footer(screens);
    footer_remark(&footer, "Songs are analysed in the background, and never changed");
    footer_hint(&footer, UI_ACCEPT, grid_has_focus(ui, grid) ? "Remove" : "Choose");
    if (footer_action(&footer, UI_BACK, "Back")) stack_close(screens, &screen_music);
}

const Screen screen_music = {.name = "music", .state_size = sizeof(MusicScreen), .run = run};
