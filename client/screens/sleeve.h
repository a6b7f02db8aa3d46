/* sleeve.h: the page of an album, a queue or any other set of songs: a large cover and a few lines about it,
 * with a row of buttons over a list. */
#pragma once

#include "client/screens/screen.h"

typedef struct {
    const char *kind, *title, *credit, *facts;
    const SongRef *cover;   /* the song whose cover it shows */
    const char *cover_path; /* as in cover_cache_draw */
    int64_t total;          /* a score to show, unless it is 0 */
} Sleeve;

typedef struct {
    Box buttons, list;
} SleeveRoom;

/* Returns the room that is left. */
SleeveRoom sleeve_draw(Screens *screens, const Sleeve *sleeve);
