#include "server/catalogue/paging.h"

#include <inttypes.h>

#include "common/base/maths.h"

enum { MARK_DIGITS = 24, CURSOR_DIGITS = 2 * MARK_DIGITS };

typedef struct {
    uint32_t value;
    uint64_t key;
} Mark;

static uint64_t read_hex(const char *text, int digits)
{
    char part[17];
    snprintf(part, sizeof part, "%.*s", digits, text);
    return strtoull(part, NULL, 16);
}

static Mark read_mark(const char *text)
{
    return (Mark){(uint32_t)read_hex(text, 8), read_hex(text + 8, 16)};
}

static void write_mark(char *text, Hit hit, const PagedThings *things)
{
    snprintf(text, MARK_DIGITS + 1, "%08" PRIx32 "%016" PRIx64, (uint32_t)(hit >> 32),
             things->key_at(things->items, hit_place(hit)));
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

/* Where the marked thing is in today's order. False if it has gone. */
static bool find_mark(const Hits *hits, Mark mark, const PagedThings *things, Hit *out)
{
    uint32_t place = key_map_get(things->places, mark.key);
    if (place == NOWHERE) return false;
    size_t occurrences = 0;
    for (size_t i = 0; things->values_are_ranks && i < hits->count; i++) {
        if (hit_place(hits->items[i]) != place) continue;
        *out = hits->items[i];
        occurrences++;
    }
    if (occurrences != 1) *out = (Hit)mark.value << 32 | place;
    return true;
}

/* How many hits come before the next page. */
static bool count_passed(const Hits *hits, const char *cursor, const PagedThings *things, size_t *out,
                         Error *err)
{
    if (strlen(cursor) != CURSOR_DIGITS || cursor[strspn(cursor, "0123456789abcdef")])
        return error_set(err, ERROR_INVALID, "cursor must be the `next` of the page before");
    Hit first = 0;
    if (find_mark(hits, read_mark(cursor), things, &first))
        first++;
    else if (!find_mark(hits, read_mark(cursor + MARK_DIGITS), things, &first))
        return error_set(err, ERROR_INVALID,
                         "the list has changed around the cursor; start again without it");
    *out = 0;
    LIST_EACH(hit, hits) *out += *hit < first;
    return true;
}

bool paging_select(Hits *hits, const PageQuery *query, const PagedThings *things, PageInfo *out, Error *err)
{
    size_t start = (size_t)query->offset;
    if (query->cursor && !count_passed(hits, query->cursor, things, &start, err)) return false;
    out->total = hits->count;
    start = MIN(start, out->total);
    size_t end = MIN(start + (size_t)(query->limit ? query->limit : PAGE_USUAL_LIMIT), out->total);
    hits->count = end - start;
    if (!hits->count) return true;
    size_t with_following = MIN(end + 1, out->total);
    bring_lowest_forward(hits->items, out->total, with_following);
    bring_lowest_forward(hits->items, with_following, start);
    memmove(hits->items, hits->items + start, (with_following - start) * sizeof(Hit));
    qsort(hits->items, with_following - start, sizeof(Hit), ascending);
    if (end == out->total) return true;
    write_mark(out->next, LIST_LAST(hits), things);
    write_mark(out->next + MARK_DIGITS, hits->items[hits->count], things);
    return true;
}
