/* song_row.h: one song, or one group of songs, as a row of a list. */
#pragma once

#include "client/screens/screen.h"
#include "client/ui/grid.h"

/* Begins a grid of such rows. */
void song_rows_begin(Ui *ui, Grid *grid, Box box, size_t count);

/* Choosing it loads the song. It has a star that makes it a favourite, and a plus that queues it. Returns
 * whether it has the focus. */
bool song_row(Screens *screens, Grid *grid, size_t index, const SongRef *song);
/* Shows its score, and has a cross that removes it. */
bool song_row_queued(Screens *screens, Grid *grid, size_t index);
/* Returns whether it was chosen. */
bool song_row_group(Screens *screens, Grid *grid, size_t index, const ShelfItem *group);

/* Whether to mark something as the player's own, which is only worth saying on another's server. */
bool song_is_marked_own(const Screens *screens, const SongRef *song);
void song_toggle_favourite(Screens *screens, const SongRef *song);
void song_add_to_queue(Screens *screens, const SongRef *song);
