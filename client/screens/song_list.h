/* song_list.h: songs as scrolling rows. Choosing one loads it, and its star makes it a favourite. */
#pragma once

#include "client/screens/screen.h"
#include "client/ui/scroll.h"

/* Returns the song that has the focus, or NULL. With has_more, a last row asks for the next page. */
const SongRef *song_list(Screens *screens, Scroll *scroll, Box box, const SongRefList *songs, bool has_more);
/* The focus follows the song, wherever its row moves to. */
void song_list_focus(Ui *ui, const SongRef *song);
void song_toggle_favourite(Screens *screens, const SongRef *song);
