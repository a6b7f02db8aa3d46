/* shelf_paths.h: the server's lists that make up a shelf. A shelf can take several: a folder has folders and
 * songs, and the player's own music is on another server than a friend's. */
#pragma once

#include "client/collection/parts.h"

enum { SHELF_LISTS_MAX = 3 * SERVERS_MAX };
/* The latest songs are named by the first digits of their recordings, with commas between. */
enum {
    SHELF_PLAYED_MAX = 100,
    SHELF_PLAYED_DIGITS = 16,
    SHELF_PLAYED_SIZE = SHELF_PLAYED_MAX * (SHELF_PLAYED_DIGITS + 1)
};

typedef struct {
    ShelfQuery query;
    bool songs_only;
    unsigned shuffle_seed; /* 0 keeps the query's order */
} ShelfWish;

typedef struct {
    ServerLink *link;
    const char *noun; /* "tracks", "albums" and so on: the end of its path, and the member of its reply */
    ShelfKind opens;  /* SHELF_NONE for tracks */
    char *path;       /* the caller frees it */
    char skipped[SHELF_PLAYED_SIZE]; /* recordings to pass over, since the next list gives them first */
    bool is_of_skipped;              /* this is that list */
} ShelfList;

/* Returns how many. */
int shelf_paths(const CollectionParts *parts, const ShelfWish *wish, ShelfList out[static SHELF_LISTS_MAX]);
