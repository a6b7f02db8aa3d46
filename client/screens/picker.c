/* Choosing a folder of music, by walking to it or by typing its path. */
#include "client/screens/song_list.h"
#include "client/screens/stack.h"
#include "client/screens/typing.h"
#include "common/base/files.h"
#include "common/base/text.h"

enum { TOP = 112, WIDTH = 760, ROW_HEIGHT = 46, CHOICE_HEIGHT = 182, PADDING = 24, PATH_SIZE = 4096 };

static const char ADD[] = "Add this folder";

typedef struct {
    TypedText typed;
    unsigned shown_revision; /* of the field, when it was given the listed folder's path */
    char listed[PATH_SIZE];
    Grid grid;
} Picker;

static void go_to(Screens *screens, const char *path)
{
    HUB_POST(screens->hub, REQUEST_LIST_FOLDER, .text = path);
}

static void go_below(Screens *screens, const char *name)
{
    char *path = text_format("%s/%s", screens->view->collection.listing.path, name);
    go_to(screens, path);
    free(path);
}

/* Where desktops mount drives. */
static void go_to_drives(Screens *screens)
{
    const char *user = getenv("USER") ? getenv("USER") : "";
    char *newer = text_format("/run/media/%s", user), *older = text_format("/media/%s", user);
    go_to(screens, files_is_folder(newer) ? newer : files_is_folder(older) ? older : "/mnt");
    free(newer);
    free(older);
}

static void show(Screens *screens, void *state)
{
    const Picker *picker = state;
    if (!picker->listed[0])
        go_to(screens,
              screens->view->collection.listing.path ? screens->view->collection.listing.path : "~/");
}

static void close_picker(Screens *screens, void *state)
{
    (void)state;
    go_to(screens, "");
}

/* On the way up, the focus goes to the folder that was left. */
static void follow_listing(Screens *screens, Picker *picker)
{
    const ListingView *listing = &screens->view->collection.listing;
    if (!listing->path || text_equal(listing->path, picker->listed) || !screens->ui->enabled) return;
    bool went_up = text_starts_with(picker->listed, listing->path);
    size_t place = 0;
    for (size_t i = 0; went_up && i < listing->children.count; i++)
        if (text_equal(listing->children.items[i], basename(picker->listed))) place = i;
    bool was_typed = ui_has_focus(screens->ui, "Path");
    picker->grid = (Grid){0};
    if (listing->children.count == 0 || (was_typed && picker->listed[0]))
        ui_focus(screens->ui, ADD);
    else if (!ui_has_focus(screens->ui, "Up"))
        grid_focus(screens->ui, &picker->grid, place);
    FORMAT(picker->listed, "%s", listing->path);
    text_edit_set(&picker->typed.edit, listing->path);
    text_edit_apply(&picker->typed.edit, &(UiInput){.action = UI_SELECT_ALL});
    picker->shown_revision = picker->typed.edit.revision;
}

static void places(Screens *screens, Box row)
{
    Ui *ui = screens->ui;
    if (widget_button(ui, box_column(row, 0, 4, WIDGET_GAP), ICON_UP, "Up")) go_below(screens, "..");
    if (widget_button(ui, box_column(row, 1, 4, WIDGET_GAP), ICON_NONE, "Home")) go_to(screens, "~/");
    if (widget_button(ui, box_column(row, 2, 4, WIDGET_GAP), ICON_NONE, "Drives")) go_to_drives(screens);
    if (widget_button(ui, box_column(row, 3, 4, WIDGET_GAP), ICON_NONE, "Computer")) go_to(screens, "/");
}

static void children(Screens *screens, Grid *grid, Box box)
{
    Ui *ui = screens->ui;
    const TextList *names = &screens->view->collection.listing.children;
    grid_begin(ui, grid, box, (GridOpts){names->count, 1, ROW_HEIGHT, 6});
    for (size_t i = grid->first; i < grid->end; i++) {
        char name[SONG_TEXT_SIZE];
        text_copy(name, sizeof name, names->items[i]);
        GridCell cell = grid_cell(ui, grid, i, name);
        if (ui_activated(ui, cell.state)) go_below(screens, names->items[i]);
        if (!cell.seen) continue;
        float middle = box_centre(cell.box).y;
        decor_control(ui, cell.box, cell.state.light);
        icon_draw(ui->canvas, ICON_FOLDER, (Point){cell.box.x + 30, middle}, 22, THEME_CYAN);
        text_draw(ui->writer, (Point){cell.box.x + 56, middle}, name,
                  STYLE_BODY(THEME_WHITE, .max_width = cell.box.w - 72));
    }
    grid_end(ui, grid);
    if (names->count == 0) song_list_draw_empty(ui, box, "No folders inside this one", "Add it, or go up.");
}

/* Returns whether its button was pressed. */
static bool choice(Screens *screens, Box panel)
{
    Ui *ui = screens->ui;
    const ListingView *listing = &screens->view->collection.listing;
    Box inside = box_inset(panel, PADDING, PADDING);
    char name[SONG_TEXT_SIZE];
    text_copy(name, sizeof name, basename(listing->path)[0] ? basename(listing->path) : "Computer");
    decor_panel(ui, panel, THEME_CYAN);
    text_draw(ui->writer, (Point){inside.x, inside.y + 14}, name,
              STYLE_LARGE(THEME_WHITE, .max_width = inside.w));
    Figure songs = listing->songs > 0  ? format_count(listing->songs, "song")
                   : listing->counting ? (Figure){"Looking for songs"}
                                       : (Figure){"No songs"};
    float width = text_draw(ui->writer, (Point){inside.x, inside.y + 54}, songs.text,
                            STYLE_STRONG(listing->songs > 0 ? THEME_CYAN : THEME_MUTED));
    if (listing->counting) decor_spinner(ui, (Point){inside.x + width + 20, inside.y + 54}, 8);
    return widget_main_button(ui, (Box){inside.x, box_bottom(inside) - WIDGET_STEP, inside.w, WIDGET_STEP},
                              ICON_PLUS, ADD);
}

static void add(Screens *screens, const Picker *picker)
{
    bool is_typed = picker->typed.edit.revision != picker->shown_revision && picker->typed.edit.text[0];
    HUB_POST(screens->hub, REQUEST_MUSIC_FOLDER, .text = is_typed ? picker->typed.edit.text : picker->listed,
             .on = true);
}

static void hear(Screens *screens, void *state, const Event *event)
{
    (void)state;
    if (event->type != NEWS_MUSIC_FOLDERS) return;
    stack_close(screens, &screen_picker);
    stack_open(screens, &screen_music);
    ui_focus(screens->ui, "See the albums");
}

static void run(Screens *screens, void *state)
{
    Picker *picker = state;
    Ui *ui = screens->ui;
    Box page = ui->page, field = {page.x, TOP, MIN(WIDTH, page.w), WIDGET_HEIGHT}, row = field;
    row.y += WIDGET_STEP;
    Box list = {page.x, box_bottom(row) + 14, field.w, page.h - box_bottom(row) - 14};
    Box panel = {box_right(list) + 36, page.h - CHOICE_HEIGHT, page.w - list.w - 36, CHOICE_HEIGHT};
    if (ui->upright) {
        panel = (Box){page.x, page.h - CHOICE_HEIGHT, page.w, CHOICE_HEIGHT};
        list.h -= CHOICE_HEIGHT + 14;
    }
    page_heading(screens, "Add your music", THEME_PINK,
                 "Open the folder that holds it. Those inside it come too.");
    follow_listing(screens, picker);
    TextFieldOpts opts = {
        .name = "Path", .placeholder = "Type or paste a path", .icon = ICON_FOLDER, .greedy = true};
    if (!ui_has_focus(ui, "Path") && ui_take(ui, UI_ERASE) && picker->listed[0]) go_below(screens, "..");
    if (typing_field(screens, field, &picker->typed, opts)) go_to(screens, picker->typed.edit.text);
    Footer footer = page_footer(screens);
    if (picker->listed[0]) {
        places(screens, row);
        children(screens, &picker->grid, list);
        footer_hint(&footer, UI_ACCEPT, grid_has_focus(ui, &picker->grid) ? "Open" : "Choose");
        if (choice(screens, panel) || (!ui->by_touch && footer_action(&footer, UI_MARK, "Add")))
            add(screens, picker);
        if (!ui->by_touch && footer_action(&footer, UI_EXTRA, "Go up")) go_below(screens, "..");
    }
    if (footer_action(&footer, UI_BACK, "Cancel")) stack_close(screens, &screen_picker);
}

const Screen screen_picker = {.name = "picker",
                              .state_size = sizeof(Picker),
                              .run = run,
                              .show = show,
                              .close = close_picker,
                              .hear = hear};
