/* shelf.h: a shelf is one list out of the collection, such as all its albums or the songs of one. It can be
 * of any length, because only the pages near the player's eye are held. */
#pragma once

#include "client/hub/song_ref.h"
#include "common/base/error.h"

typedef enum {
    SHELF_NONE,
    /* The whole collection. */
    SHELF_SONGS,
    SHELF_ALBUMS,
    SHELF_ARTISTS,
    SHELF_GENRES,
    SHELF_FOLDERS,
    SHELF_PLAYLISTS,
    /* What an item of one of those holds. */
    SHELF_ALBUM,
    SHELF_ARTIST,
    SHELF_GENRE,
    SHELF_FOLDER,
    SHELF_PLAYLIST,
    SHELF_ALIKE, /* songs like some song */
    SHELF_KIND_COUNT
} ShelfKind;

typedef enum {
    ORDER_USUAL,
    ORDER_TITLE,
    ORDER_TEMPO,
    ORDER_STARS,
    ORDER_LAST_PLAYED,
    ORDER_COUNT
} ShelfOrder;

typedef struct {
    ShelfKind kind;
    char key[SONG_TEXT_SIZE];    /* the server's id or name for it */
    bool is_own;                 /* it was the private server that listed it */
    char except[SONG_HASH_SIZE]; /* a recording to leave out */
    ShelfOrder order;            /* of its songs */
} ShelfQuery;

static inline bool shelf_query_equal(const ShelfQuery *a, const ShelfQuery *b)
{
    return a->kind == b->kind && a->order == b->order && a->is_own == b->is_own &&
           strcmp(a->key, b->key) == 0 && strcmp(a->except, b->except) == 0;
}

/* A song, or a group such as an album. A group has its name as the song's title, and the id of the track
 * whose cover it shows. */
typedef struct {
    SongRef song;
    ShelfKind opens; /* SHELF_NONE for a song */
    char key[SONG_TEXT_SIZE];
    int song_count;
} ShelfItem;

enum { SHELF_PAGE_ITEMS = 64, SHELF_PAGES_HELD = 6, SHELF_DEPTH_MAX = 12 };

typedef struct {
    size_t number;
    LIST(ShelfItem) items; /* empty while the place is free */
} ShelfPage;

/* Written by client/collection/shelves.c. */
typedef struct {
    ShelfQuery query;
    bool answered; /* or failed to */
    bool failed;
    Error error;
    size_t count; /* that can be scrolled to. Where lists are merged, it grows as pages come. */
    size_t total; /* of songs, or on a shelf with none, of groups */
    ShelfPage pages[SHELF_PAGES_HELD];
} ShelfView;

/* NULL while its page is not held. */
static inline const ShelfItem *shelf_item(const ShelfView *shelf, size_t index)
{
    size_t number = index / SHELF_PAGE_ITEMS, place = index % SHELF_PAGE_ITEMS;
    const ShelfPage *page = &shelf->pages[number % SHELF_PAGES_HELD];
    return page->number == number && place < page->items.count ? &page->items.items[place] : NULL;
}
