/* shelf_fetch.h: gets one page of a shelf, by asking each of its lists and merging the answers in order. */
#pragma once

#include "client/collection/shelf_paths.h"

typedef struct ShelfFetch ShelfFetch;

/* A place in a shelf: how many items of each of its lists come before it. */
typedef struct {
    size_t offsets[SHELF_LISTS_MAX];
} ShelfPlace;

typedef struct {
    ShelfPage page;  /* the handler may take its items, leaving a zeroed list */
    ShelfPlace next; /* where the page ends */
    bool has_more;
    int only_list; /* the one list that has any items, or -1. Any page of such a shelf can be asked for. */
    size_t total;  /* of items */
    size_t songs;
    int answers; /* the lists that answered; the others count as empty */
    Error error; /* of one that did not */
} ShelfAnswer;

typedef struct {
    ShelfWish wish;
    ShelfPlace from;
    void (*on_done)(void *context, ShelfAnswer *answer); /* the fetch is freed after it */
    void *context;
} ShelfFetchOpts;

/* NULL when the game uses no server. */
ShelfFetch *shelf_fetch_start(const CollectionParts *parts, const ShelfFetchOpts *opts);
void shelf_fetch_cancel(ShelfFetch **fetch); /* accepts NULL, and clears the pointer */
