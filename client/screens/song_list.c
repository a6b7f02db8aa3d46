#include "client/screens/song_list.h"

#include "client/screens/cover_cache.h"
#include "client/screens/shelf.h"
#include "client/screens/song_row.h"

enum { TILE_WIDTH = 134, UPRIGHT_COLUMNS = 3, TILE_GAP = 10, TILE_PADDING = 6, NAMES_HEIGHT = 46 };

const SongRef *song_list(Screens *screens, Grid *grid, Box box, const SongRefList *songs)
{
    const SongRef *focused = NULL;
    song_rows_begin(screens->ui, grid, box, songs->count);
    for (size_t i = grid->first; i < grid->end; i++)
        if (song_row(screens, grid, i, &songs->items[i])) focused = &songs->items[i];
    grid_end(screens->ui, grid);
    return focused;
}

const ShelfView *shelf_for(const Screens *screens, int depth, const ShelfQuery *query)
{
    static const ShelfView empty;
    const ShelfView *shelf = &screens->view->collection.shelves[depth];
    return shelf_query_equal(&shelf->query, query) ? shelf : &empty;
}

bool shelf_is_grid(ShelfKind kind)
{
    return kind == SHELF_ALBUMS || kind == SHELF_ARTISTS;
}

static void draw_own_mark(Ui *ui, Box cover)
{
    Box tag = {cover.x, box_bottom(cover) - 22, 52, 22};
    canvas_flush(ui->canvas);
    shape_box(ui->canvas, tag, colour_fade(THEME_NIGHT, 0.88F));
    text_draw(ui->writer, box_centre(tag), "Yours",
              (TextStyle){THEME_CAPTION, .colour = THEME_CYAN, .align = ALIGN_CENTRE});
}

static bool tile(Screens *screens, Grid *grid, size_t index, const ShelfItem *group)
{
    Ui *ui = screens->ui;
    GridCell cell = grid_cell(ui, grid, index, group->song.title);
    if (cell.seen) {
        Box cover = box_inset(cell.box, TILE_PADDING, TILE_PADDING);
        cover.h = cover.w;
        Point at = {cover.x + 2, box_bottom(cover) + 15};
        float room = cover.w - 4;
        Figure count = format_count(group->song_count, "song");
        decor_control(ui, cell.box, cell.state.light);
        cover_cache_draw(screens, cover, &group->song, NULL);
        if (song_is_marked_own(screens, &group->song)) draw_own_mark(ui, cover);
        text_draw(ui->writer, at, group->song.title,
                  STYLE_SMALL(THEME_WHITE, .face = FACE_BOLD, .max_width = room));
        text_draw(
            ui->writer, (Point){at.x, at.y + 20}, group->song.artist[0] ? group->song.artist : count.text,
            (TextStyle){THEME_CAPTION, .colour = colour_blend(THEME_MUTED, THEME_TEXT, cell.state.light),
                        .max_width = room});
    }
    return ui_activated(ui, cell.state);
}

static void begin_tiles(Ui *ui, Grid *grid, Box box, size_t count)
{
    int columns = ui->upright ? UPRIGHT_COLUMNS : (int)MAX((box.w + TILE_GAP) / (TILE_WIDTH + TILE_GAP), 1);
    float width = box_column(box, 0, columns, TILE_GAP).w;
    grid_begin(ui, grid, box, (GridOpts){count, (size_t)columns, width + NAMES_HEIGHT, TILE_GAP});
}

void shelf_ask(Screens *screens, const Grid *grid, int depth, const ShelfQuery *query)
{
    uint64_t pages =
        (uint64_t)(grid->seen_first / SHELF_PAGE_ITEMS) << 32 | grid->seen_end / SHELF_PAGE_ITEMS;
    uint64_t shown = pages * SHELF_DEPTH_MAX + (uint64_t)depth;
    bool is_known =
        shown == screens->shown_shelf && shelf_for(screens, depth, query)->query.kind != SHELF_NONE;
    if (is_known || !screens->ui->enabled) return;
    screens->shown_shelf = shown;
    HUB_POST(screens->hub, REQUEST_SHELF, .shelf = {depth, *query, grid->seen_first, grid->seen_end});
}

const SongRef *shelf_list(Screens *screens, Grid *grid, Box box, int depth, const ShelfQuery *query)
{
    Ui *ui = screens->ui;
    const ShelfView *shelf = shelf_for(screens, depth, query);
    const SongRef *focused = NULL;
    const ShelfItem *chosen = NULL;
    bool is_grid = shelf_is_grid(query->kind);
    (is_grid ? begin_tiles : song_rows_begin)(ui, grid, box, shelf->count);
    shelf_ask(screens, grid, depth, query);
    for (size_t i = grid->first; i < grid->end; i++) {
        const ShelfItem *item = shelf_item(shelf, i);
        if (!item) {
            GridCell cell = grid_cell(ui, grid, i, "");
            if (cell.seen) decor_control(ui, cell.box, cell.state.light);
        } else if (item->opens == SHELF_NONE) {
            if (song_row(screens, grid, i, &item->song)) focused = &item->song;
        } else if ((is_grid ? tile : song_row_group)(screens, grid, i, item)) {
            chosen = item;
        }
    }
    grid_end(ui, grid);
    if (chosen) shelf_open(screens, chosen);
    return focused;
}

bool shelf_sort_button(Screens *screens, Box box, ShelfQuery *query)
{
    static const char *const names[ORDER_COUNT] = {"In order", "Title", "Tempo", "Stars", "Last played"};
    bool is_by_artist =
        query->kind == SHELF_SONGS || query->kind == SHELF_ALBUMS || query->kind == SHELF_GENRE;
    const char *name = query->order == ORDER_USUAL && is_by_artist ? "Artist" : names[query->order];
    char label[48];
    FORMAT(label, "%s%s", screens->ui->upright ? "" : "Sort: ", name);
    if (!widget_changing_button(screens->ui, box, ICON_SORT, label, "Sort")) return false;
    query->order =
        (ShelfOrder)((query->order + 1) % (query->kind == SHELF_ALBUMS ? ORDER_TEMPO : ORDER_COUNT));
    return true;
}

void song_list_footer(Screens *screens, Footer *footer, const SongRef *focused)
{
    if (!focused || screens->ui->by_touch) return;
    if (footer_action(footer, UI_MARK, "Favourite")) song_toggle_favourite(screens, focused);
    if (footer_action(footer, UI_EXTRA, "Add to the queue")) song_add_to_queue(screens, focused);
}

void song_list_draw_empty(Ui *ui, Box list, const char *headline, const char *advice)
{
    Box panel = {list.x, list.y, list.w, 150};
    decor_panel(ui, panel, THEME_VIOLET);
    text_draw(ui->writer, (Point){box_centre(panel).x, list.y + 56}, headline,
              STYLE_LARGE(THEME_TEXT, .align = ALIGN_CENTRE));
    text_paragraph(ui->writer, (Box){list.x + 16, list.y + 82, list.w - 32, 60}, advice,
                   STYLE_BODY(THEME_MUTED, .align = ALIGN_CENTRE));
}
