/* song_list.h: songs and shelves as scrolling lists, and the controls that go with them. */
#pragma once

#include "client/screens/page.h"
#include "client/ui/grid.h"

/* Both return the song that has the focus, or NULL. */
const SongRef *song_list(Screens *screens, Grid *grid, Box box, const SongRefList *songs);
/* Albums and artists are a grid of covers, and all else is rows. Choosing a group opens it. */
const SongRef *shelf_list(Screens *screens, Grid *grid, Box box, int depth, const ShelfQuery *query);

/* Has the items in sight loaded. shelf_list does this itself. */
void shelf_ask(Screens *screens, const Grid *grid, int depth, const ShelfQuery *query);
/* The shelf at that depth, or an empty one while it still holds another query's items. */
const ShelfView *shelf_for(const Screens *screens, int depth, const ShelfQuery *query);
bool shelf_is_grid(ShelfKind kind);

/* Steps through the orders that the shelf has. Returns whether it did. */
bool shelf_sort_button(Screens *screens, Box box, ShelfQuery *query);
/* The keys for the focused song, which may be NULL. */
void song_list_footer(Screens *screens, Footer *footer, const SongRef *focused);
/* In place of a list that has nothing in it. */
void song_list_draw_empty(Ui *ui, Box list, const char *headline, const char *advice);
