#include "client/ui/grid.h"

#include "client/ui/format.h"
#include "common/base/maths.h"

enum { CELLS_BEYOND_VIEW = 24 }; /* so that Tab and the arrows find the next ones before a frame is drawn */

static Figure key_of(size_t index)
{
    Figure key;
    FORMAT(key.text, "cell %zu", index);
    return key;
}

void grid_focus(Ui *ui, Grid *grid, size_t index)
{
    grid->focus = index;
    ui_focus(ui, key_of(index).text);
}

bool grid_has_focus(const Ui *ui, const Grid *grid)
{
    return ui_has_focus(ui, key_of(grid->focus).text);
}

static double row_step(const Grid *grid)
{
    return grid->opts.cell_height + grid->opts.gap;
}

/* The same cell where the key leads out of the grid. */
static size_t destination(const Grid *grid, UiAction action)
{
    size_t here = grid->focus, columns = grid->opts.columns, last = grid->opts.count - 1;
    size_t page = columns * (size_t)MAX(grid->scroll.view.h / row_step(grid), 1);
    switch (action) {
    case UI_LEFT: return here % columns > 0 ? here - 1 : here;
    case UI_RIGHT: return here % columns + 1 < columns ? MIN(here + 1, last) : here;
    case UI_UP: return here >= columns ? here - columns : here;
    case UI_DOWN: return here / columns < last / columns ? MIN(here + columns, last) : here;
    case UI_PAGE_UP: return here >= page ? here - page : here % columns;
    case UI_PAGE_DOWN: return MIN(here + page, last);
    case UI_HOME: return 0;
    case UI_END: return last;
    default: return here;
    }
}

static void move_focus(Ui *ui, Grid *grid)
{
    if (grid->opts.count == 0 || !grid_has_focus(ui, grid)) return;
    if (grid->focus >= grid->opts.count) grid_focus(ui, grid, grid->opts.count - 1);
    size_t to = destination(grid, ui->input.action);
    if (to == grid->focus) return;
    ui->input.action = UI_NOTHING;
    ui->requests.cue = UI_CUE_MOVE;
    grid_focus(ui, grid, to);
}

void grid_begin(Ui *ui, Grid *grid, Box view, GridOpts opts)
{
    grid->opts = opts;
    size_t rows = (opts.count + opts.columns - 1) / opts.columns;
    double step = row_step(grid);
    scroll_begin(ui, &grid->scroll, view, (double)rows * step - opts.gap);
    move_focus(ui, grid);
    grid->seen_first = MIN((size_t)(grid->scroll.offset / step) * opts.columns, opts.count);
    grid->seen_end = MIN((size_t)ceil((grid->scroll.offset + view.h) / step) * opts.columns, opts.count);
    grid->first = grid->seen_first - MIN(grid->seen_first, CELLS_BEYOND_VIEW);
    grid->end = MIN(grid->seen_end + CELLS_BEYOND_VIEW, opts.count);
}

GridCell grid_cell(Ui *ui, Grid *grid, size_t index, const char *name)
{
    size_t columns = grid->opts.columns, row = index / columns;
    Box box = grid->scroll.view;
    box.y += (float)((double)row * row_step(grid) - grid->scroll.offset);
    box.h = grid->opts.cell_height;
    box = box_column(box, (int)(index % columns), (int)columns, grid->opts.gap);
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = name, .key = key_of(index).text});
    if (state.focused) grid->focus = index;
    return (GridCell){box, state, index >= grid->seen_first && index < grid->seen_end};
}

void grid_end(Ui *ui, Grid *grid)
{
    bool is_far = grid->focus < grid->first || grid->focus >= grid->end;
    if (is_far && grid->focus < grid->opts.count && grid_has_focus(ui, grid))
        grid_cell(ui, grid, grid->focus, "");
    scroll_end(ui, &grid->scroll);
}
