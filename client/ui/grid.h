/* grid.h: equal cells in a scrolling area; with one column, a list. Only the cells near the view are laid
 * out, so any number of them costs the same.
 *
 *     grid_begin(ui, &grid, box, (GridOpts){.count = count, .columns = 1, .cell_height = 58, .gap = 6});
 *     for (size_t i = grid.first; i < grid.end; i++) {
 *         GridCell cell = grid_cell(ui, &grid, i, name);
 *         if (cell.seen) draw(cell.box, cell.state.light);
 *     }
 *     grid_end(ui, &grid);
 */
#pragma once

#include "client/ui/scroll.h"

typedef struct {
    size_t count, columns;
    float cell_height, gap;
} GridOpts;

typedef struct {
    Scroll scroll;
    size_t focus; /* the cell that had it last */
    /* Set by grid_begin. */
    GridOpts opts;
    size_t first, end;           /* the cells to lay out */
    size_t seen_first, seen_end; /* those of them in view */
} Grid;                          /* zeroed, it is at the top */

typedef struct {
    Box box;
    UiState state;
    bool seen;
} GridCell;

void grid_begin(Ui *ui, Grid *grid, Box view, GridOpts opts);
GridCell grid_cell(Ui *ui, Grid *grid, size_t index, const char *name);
void grid_end(Ui *ui, Grid *grid);

void grid_focus(Ui *ui, Grid *grid, size_t index);
bool grid_has_focus(const Ui *ui, const Grid *grid);
