#include "client/collection/shelves.h"

#include "client/collection/shelf_fetch.h"
#include "client/net/tracks.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#define RETRY_US (2 * US_PER_SECOND)

typedef struct {
    ShelfView *view;
    size_t first, end; /* the items in sight */
    bool is_fresh[SHELF_PAGES_HELD];
    int only_list;          /* as in ShelfAnswer */
    LIST(ShelfPlace) ends;  /* of its first pages, where lists are merged */
    bool outlasts_failures; /* what it shows came from the servers now in use */
} Shelf;

struct Shelves {
    CollectionParts parts;
    Shelf all[SHELF_DEPTH_MAX];
    Shelf *shown;
    ShelfFetch *fetch;
    size_t fetched_page;
    int64_t retry_at_us; /* 0 unless the last fetch failed */
};

static void clear(Shelf *shelf)
{
    for (int i = 0; i < SHELF_PAGES_HELD; i++) LIST_RELEASE(&shelf->view->pages[i].items);
    LIST_RELEASE(&shelf->ends);
    *shelf->view = (ShelfView){0};
    *shelf = (Shelf){.view = shelf->view, .only_list = -1};
}

static size_t first_page(const Shelf *shelf)
{
    return shelf->first / SHELF_PAGE_ITEMS;
}

static void note_size(Shelf *shelf, size_t number, const ShelfAnswer *answer)
{
    ShelfView *view = shelf->view;
    size_t reached = number * SHELF_PAGE_ITEMS + answer->page.items.count;
    shelf->only_list = answer->only_list;
    if (answer->only_list >= 0 || answer->total == 0) {
        view->count = answer->total;
    } else {
        if (number == shelf->ends.count) LIST_PUSH(&shelf->ends, answer->next);
        view->count = answer->has_more ? MIN(MAX(view->count, reached + 1), answer->total) : reached;
    }
    view->total = answer->songs > 0 ? answer->songs : answer->total;
}

static void take_page(void *context, ShelfAnswer *answer)
{
    Shelves *shelves = context;
    Shelf *shelf = shelves->shown;
    ShelfView *view = shelf->view;
    size_t number = shelves->fetched_page;
    shelves->fetch = NULL;
    view->answered = true;
    view->failed = answer->error.code != ERROR_NONE;
    view->error = answer->error;
    shelves->retry_at_us = view->failed ? clock_now_us() + RETRY_US : 0;
    shelf->is_fresh[number % SHELF_PAGES_HELD] = true;
    if (answer->answers == 0 && shelf->outlasts_failures) {
        ShelfPage *page = &view->pages[number % SHELF_PAGES_HELD];
        if (page->number != number) page->items.count = 0;
        page->number = number;
        return;
    }
    shelf->outlasts_failures = answer->answers > 0;
    note_size(shelf, number, answer);
    ShelfPage *page = &view->pages[number % SHELF_PAGES_HELD];
    LIST_RELEASE(&page->items);
    *page = answer->page;
    page->number = number;
    answer->page = (ShelfPage){0};
}

static bool is_wanting(const Shelf *shelf, size_t number)
{
    size_t place = number % SHELF_PAGES_HELD;
    return (number == 0 || number * SHELF_PAGE_ITEMS < shelf->view->count) &&
           (!shelf->is_fresh[place] || shelf->view->pages[place].number != number);
}

/* In merged lists a page can be found only from the end of the one before it. */
static void fetch_page(Shelves *shelves, size_t number)
{
    const Shelf *shelf = shelves->shown;
    ShelfFetchOpts opts = {.wish.query = shelf->view->query, .on_done = take_page, .context = shelves};
    if (shelf->only_list >= 0) {
        opts.from.offsets[shelf->only_list] = number * SHELF_PAGE_ITEMS;
    } else {
        if (number > shelf->ends.count && shelves->retry_at_us) return;
        number = MIN(number, shelf->ends.count);
        if (number > 0) opts.from = shelf->ends.items[number - 1];
    }
    shelves->fetched_page = number;
    shelves->fetch = shelf_fetch_start(&shelves->parts, &opts);
}

/* What it holds stays in sight until it is replaced. */
static void outdate(Shelves *shelves, Shelf *shelf, bool items_moved)
{
    if (shelf == shelves->shown && items_moved) shelf_fetch_cancel(&shelves->fetch);
    memset(shelf->is_fresh, 0, sizeof shelf->is_fresh);
    if (items_moved) shelf->ends.count = 0;
}

void shelves_update(Shelves *shelves, int64_t now_us)
{
    Shelf *shelf = shelves->shown;
    if (!shelf || shelves->fetch || hub_view(shelves->parts.hub)->song.ready) return;
    if (shelves->retry_at_us && now_us >= shelves->retry_at_us) {
        shelves->retry_at_us = 0;
        outdate(shelves, shelf, true);
    }
    /* Those in sight first, then the next, and then the one before. */
    size_t first = first_page(shelf),
           last = MIN(shelf->end / SHELF_PAGE_ITEMS + 1, first + SHELF_PAGES_HELD - 2);
    size_t number = first;
    while (number <= last && !is_wanting(shelf, number)) number++;
    if (number <= last)
        fetch_page(shelves, number);
    else if (first > 0 && is_wanting(shelf, first - 1))
        fetch_page(shelves, first - 1);
}

static void show(Shelves *shelves, const Event *request)
{
    Shelf *shelf = &shelves->all[request->shelf.depth];
    bool is_same = shelf_query_equal(&shelf->view->query, &request->shelf.query);
    if (!is_same || shelf != shelves->shown) {
        shelf_fetch_cancel(&shelves->fetch);
        shelves->retry_at_us = 0;
        if (shelf->view->failed) outdate(shelves, shelf, true);
    }
    if (!is_same) clear(shelf);
    shelves->shown = shelf;
    shelf->view->query = request->shelf.query;
    shelf->first = request->shelf.first;
    shelf->end = request->shelf.end;
}

static void recall_songs(const Shelves *shelves, ShelfView *view)
{
    for (int i = 0; i < SHELF_PAGES_HELD; i++)
        LIST_EACH(item, &view->pages[i].items)
            if (item->opens == SHELF_NONE) track_recall(shelves->parts.store, &item->song);
}

static void follow(Shelves *shelves, Shelf *shelf, const Event *event)
{
    ShelfOrder order = shelf->view->query.order;
    bool is_by_analysis =
        order == ORDER_TEMPO || order == ORDER_STARS || shelf->view->query.kind == SHELF_ALIKE;
    switch (event->type) {
    case NEWS_SERVER_CHANGED:
    case NEWS_OWN_SERVER:
        shelf->outlasts_failures = false;
        shelf->only_list = -1;
        shelves->retry_at_us = 0;
        outdate(shelves, shelf, true);
        break;
    case NEWS_COLLECTION: /* Rows must not move under the player's hand with each song that is analysed. */
        if (event->on || !is_by_analysis || shelf->view->count == 0) outdate(shelves, shelf, event->on);
        break;
    case NEWS_SONG_LISTS:
        recall_songs(shelves, shelf->view);
        if (order == ORDER_LAST_PLAYED) outdate(shelves, shelf, true);
        break;
    case NEWS_SETTING_CHANGED:
        if (order == ORDER_STARS) outdate(shelves, shelf, true);
        break;
    default: break;
    }
}

static void handle(void *context, const Event *event)
{
    Shelves *shelves = context;
    if (event->type == REQUEST_SHELF) show(shelves, event);
    for (int i = 0; i < SHELF_DEPTH_MAX; i++) follow(shelves, &shelves->all[i], event);
}

Shelves *shelves_new(const CollectionParts *parts)
{
    Shelves *shelves = NEW(Shelves);
    shelves->parts = *parts;
    for (int i = 0; i < SHELF_DEPTH_MAX; i++)
        shelves->all[i] = (Shelf){.view = &hub_view(parts->hub)->collection.shelves[i], .only_list = -1};
    hub_subscribe(parts->hub, handle, shelves);
    return shelves;
}

void shelves_free(Shelves *shelves)
{
    if (!shelves) return;
    hub_unsubscribe(shelves->parts.hub, shelves);
    shelf_fetch_cancel(&shelves->fetch);
    for (int i = 0; i < SHELF_DEPTH_MAX; i++) clear(&shelves->all[i]);
    free(shelves);
}
