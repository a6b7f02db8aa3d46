#include "server/catalogue/paging.h"

#include <inttypes.h>

#include "common/base/maths.h"

enum { CURSOR_DIGITS = 32 };

typedef struct {
    uint32_t value, offset;
    uint64_t key;
} Cursor;

static uint64_t read_hex(const char *text, int digits)
{
    char part[17];
    snprintf(part, sizeof part, "%.*s", digits, text);
    return strtoull(part, NULL, 16);
}

static bool read_cursor(const char *text, Cursor *out, Error *err)
{
    if (strlen(text) != CURSOR_DIGITS || text[strspn(text, "0123456789abcdef")])
        return error_set(err, ERROR_INVALID, "cursor must be the `next` of the page before");
    *out = (Cursor){(uint32_t)read_hex(text, 8), (uint32_t)read_hex(text + 8, 8), read_hex(text + 16, 16)};
    return true;
}

/* Moves the lowest `wanted` of them to the front, in any order. No two are equal. */
static void bring_lowest_forward(Hit *hits, size_t count, size_t wanted)
{
    for (size_t low = 0, high = count; low < wanted && wanted < high;) {
        size_t random_step = (uint32_t)key_of_pair(low, high) * (uint64_t)(high - low) >> 32;
        Hit *chosen = &hits[low + random_step], pivot = *chosen;
        *chosen = hits[high - 1];
        size_t end = low;
        for (size_t i = low; i < high - 1; i++) { /* without a branch, which would be mispredicted */
            Hit hit = hits[i];
            hits[i] = hits[end];
            hits[end] = hit;
            end += hit < pivot;
        }
        hits[high - 1] = hits[end];
        hits[end] = pivot;
        if (end < wanted)
            low = end + 1;
        else
            high = end;
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const Hit *)a > *(const Hit *)b) - (*(const Hit *)a < *(const Hit *)b);
}

/* How many hits come before the next page. If the cursor's thing has gone, it was one of those. */
static size_t count_passed(const Hits *hits, const Cursor *cursor, const PagedThings *things)
{
    uint32_t place = key_map_get(things->places, cursor->key);
    if (place == NOWHERE) return cursor->offset - (cursor->offset > 0);
    Hit last = (Hit)cursor->value << 32 | place;
    size_t occurrences = 0;
    Hit found = last;
    for (size_t i = 0; things->values_are_ranks && i < hits->count; i++) {
        if (hit_place(hits->items[i]) != place) continue;
        found = hits->items[i];
        occurrences++;
    }
    if (occurrences == 1) last = found;
    size_t passed = 0;
    LIST_EACH(hit, hits) passed += *hit <= last;
    return passed;
}

bool paging_select(Hits *hits, const PageQuery *query, const PagedThings *things, PageInfo *out, Error *err)
{
    size_t start = (size_t)query->offset;
    if (query->cursor) {
        Cursor cursor;
        if (!read_cursor(query->cursor, &cursor, err)) return false;
        start = count_passed(hits, &cursor, things);
    }
    out->total = hits->count;
    start = MIN(start, out->total);
    size_t end = MIN(start + (size_t)(query->limit ? query->limit : PAGE_USUAL_LIMIT), out->total);
    hits->count = end - start;
    if (!hits->count) return true;
    bring_lowest_forward(hits->items, out->total, end);
    bring_lowest_forward(hits->items, end, start);
    memmove(hits->items, hits->items + start, hits->count * sizeof(Hit));
    qsort(hits->items, hits->count, sizeof(Hit), ascending);
    Hit last = LIST_LAST(hits);
    if (end < out->total)
        snprintf(out->next, sizeof out->next, "%08" PRIx32 "%08" PRIx32 "%016" PRIx64, (uint32_t)(last >> 32),
                 (uint32_t)end, things->key_at(things->items, hit_place(last)));
    return true;
}
