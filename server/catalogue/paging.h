/* paging.h: picks one page from a query's hits, without sorting the others. */
#pragma once

#include "server/catalogue/key_map.h"
#include "server/catalogue/query.h"

/* What it is sorted by, above its place in the listing, which settles ties. */
typedef uint64_t Hit;
typedef LIST(Hit) Hits;

/* `value` is below 2^31, or NOWHERE for what comes last in either direction. */
static inline Hit hit_make(uint32_t value, bool is_reversed, uint32_t place)
{
    if (value != NOWHERE && is_reversed) value = INT32_MAX - value;
    return (Hit)value << 32 | place;
}

static inline uint32_t hit_place(Hit hit)
{
    return (uint32_t)hit;
}

static inline uint32_t value_of_date(int64_t time_s)
{
    return time_s > 0 ? (uint32_t)(time_s / 2 % INT32_MAX) : NOWHERE;
}

typedef struct {
    const KeyMap *places;
    uint64_t (*key_at)(const void *items, uint32_t place);
    const void *items;
    bool values_are_ranks; /* and so change as other things come and go */
} PagedThings;

/* Leaves the page's hits, in order. A cursor names the last thing on a page and the first on the next, so
 * that things which come or go meanwhile shift nothing. */
bool paging_select(Hits *hits, const PageQuery *query, const PagedThings *things, PageInfo *out, Error *err);
