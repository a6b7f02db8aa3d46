#include "client/collection/shelf_fetch.h"

#include <math.h>

#include "client/net/api.h"
#include "client/net/tracks.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#define COVER_PREFIX "/v1/tracks/"

enum { ALIKE_SONGS = 30 };

typedef struct {
    ShelfFetch *fetch;
    ShelfList list;
    HttpCall *call;
    LIST(ShelfItem) items;
    size_t taken, total;
} Lane;

struct ShelfFetch {
    CollectionParts parts;
    ShelfFetchOpts opts;
    Lane lanes[SHELF_LISTS_MAX];
    int lane_count, waiting;
    ShelfAnswer answer;
};

static ShelfItem read_group(const json_t *group, ShelfKind opens, bool is_own)
{
    ShelfItem item = {
        .song = {.duration_s = json_number_value(json_object_get(group, "duration")), .is_own = is_own},
        .opens = opens,
        .song_count = (int)MIN(api_size(group, "tracks"), INT32_MAX)};
    bool by_name = opens == SHELF_ARTIST || opens == SHELF_GENRE;
    text_copy(item.key, sizeof item.key, api_text(group, by_name ? "name" : "id"));
    text_copy(item.song.title, sizeof item.song.title, api_text(group, "name"));
    text_copy(item.song.artist, sizeof item.song.artist, api_text(group, "artist"));
    const char *cover = api_text(group, "cover");
    if (text_starts_with(cover, COVER_PREFIX))
        text_copy(item.song.id, sizeof item.song.id, cover + strlen(COVER_PREFIX));
    item.song.id[strcspn(item.song.id, "/")] = '\0';
    return item;
}

static void read_items(Lane *lane, const json_t *reply)
{
    const ShelfFetch *fetch = lane->fetch;
    const json_t *items = json_object_get(reply, lane->list.noun);
    const char *except = fetch->opts.wish.query.except;
    bool is_own = server_link_is_own(lane->list.link);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *json = json_array_get(items, i);
        ShelfItem item = {0};
        if (except[0] && text_equal(except, api_text(json, "recording"))) continue;
        if (lane->list.opens != SHELF_NONE)
            LIST_PUSH(&lane->items, read_group(json, lane->list.opens, is_own));
        else if (track_read(json, fetch->parts.store, is_own, &item.song))
            LIST_PUSH(&lane->items, item);
    }
    lane->total = (size_t)MIN(api_size(reply, "total"), INT32_MAX);
}

static int compare_names(const char *a, const char *b)
{
    char *folded_a = text_fold(a), *folded_b = text_fold(b);
    int order = strcmp(folded_a, folded_b);
    free(folded_a);
    free(folded_b);
    return order;
}

/* Lower comes first, and a song with no such figure last. */
static double figure_of(const ShelfFetch *fetch, const SongRef *song)
{
    const GameSettings *settings = fetch->parts.settings;
    ShelfOrder order = fetch->opts.wish.query.order;
    double figure = 0;
    if (order == ORDER_TEMPO) figure = song->tempo_bpm;
    if (order == ORDER_STARS) figure = song->levels[settings->mode][settings->difficulty].stars_tenths;
    if (order == ORDER_LAST_PLAYED) figure = -(double)song->played_at_s;
    return figure != 0 ? figure : INFINITY;
}

/* As the server orders them, nearly. Where it differs, the lists are only interleaved less neatly. */
static int compare(const ShelfFetch *fetch, const ShelfItem *a, const ShelfItem *b)
{
    const ShelfWish *wish = &fetch->opts.wish;
    if (a->opens != b->opens) return (int)b->opens - (int)a->opens;
    if (wish->shuffle_seed || wish->query.kind == SHELF_ALIKE) return 0;
    double figure_a = figure_of(fetch, &a->song), figure_b = figure_of(fetch, &b->song);
    if (figure_a != figure_b) return figure_a < figure_b ? -1 : 1;
    int order = wish->query.order == ORDER_TITLE ? 0 : compare_names(a->song.artist, b->song.artist);
    if (order == 0 && wish->query.order != ORDER_TITLE) order = compare_names(a->song.album, b->song.album);
    return order != 0 ? order : compare_names(a->song.title, b->song.title);
}

static bool is_skipped(const Lane *lane, const SongRef *song)
{
    char digits[SHELF_PLAYED_DIGITS + 1];
    text_copy(digits, sizeof digits, song->recording);
    return song->identified && strstr(lane->list.skipped, digits);
}

/* Between equals, the lanes take turns. */
static Lane *first_lane(ShelfFetch *fetch)
{
    Lane *first = NULL;
    for (Lane *lane = fetch->lanes; lane < fetch->lanes + fetch->lane_count; lane++) {
        while (lane->taken < lane->items.count && is_skipped(lane, &lane->items.items[lane->taken].song))
            lane->taken++;
        if (lane->taken == lane->items.count) continue;
        int order =
            first ? compare(fetch, &lane->items.items[lane->taken], &first->items.items[first->taken]) : -1;
        if (order < 0 || (order == 0 && lane->taken < first->taken)) first = lane;
    }
    return first;
}

static void merge(ShelfFetch *fetch)
{
    ShelfAnswer *answer = &fetch->answer;
    bool is_alike = fetch->opts.wish.query.kind == SHELF_ALIKE;
    size_t wanted = is_alike ? ALIKE_SONGS : SHELF_PAGE_ITEMS;
    for (Lane *lane; answer->page.items.count < wanted && (lane = first_lane(fetch));)
        LIST_PUSH(&answer->page.items, lane->items.items[lane->taken++]);
    for (int i = 0; i < fetch->lane_count; i++) {
        const Lane *lane = &fetch->lanes[i];
        size_t total = is_alike ? lane->taken : lane->total;
        answer->next.offsets[i] = fetch->opts.from.offsets[i] + lane->taken;
        answer->has_more |= answer->next.offsets[i] < total && answer->page.items.count == wanted;
        if (total > 0) answer->only_list = answer->total == 0 ? i : -1;
        if (lane->list.is_of_skipped) continue;
        answer->total += total;
        if (lane->list.opens == SHELF_NONE) answer->songs += total;
    }
}

static void take_reply(void *context, HttpReply *reply)
{
    Lane *lane = context;
    ShelfFetch *fetch = lane->fetch;
    lane->call = NULL;
    json_t *json = api_reply_json(reply);
    if (json)
        fetch->answer.answers++;
    else
        fetch->answer.error = reply->error;
    read_items(lane, json);
    json_decref(json);
    if (--fetch->waiting > 0) return;
    merge(fetch);
    fetch->opts.on_done(fetch->opts.context, &fetch->answer);
    shelf_fetch_cancel(&fetch);
}

ShelfFetch *shelf_fetch_start(const CollectionParts *parts, const ShelfFetchOpts *opts)
{
    ShelfList lists[SHELF_LISTS_MAX];
    int count = shelf_paths(parts, &opts->wish, lists);
    if (count == 0) return NULL;
    ShelfFetch *fetch = NEW(ShelfFetch);
    *fetch = (ShelfFetch){*parts, *opts, .lane_count = count, .waiting = count, .answer.only_list = -1};
    for (int i = 0; i < count; i++) {
        Lane *lane = &fetch->lanes[i];
        *lane = (Lane){.fetch = fetch, .list = lists[i]};
        char *path = text_format(
            "%s%climit=%d&offset=%zu", lists[i].path, strchr(lists[i].path, '?') ? '&' : '?',
            SHELF_PAGE_ITEMS + (lists[i].skipped[0] ? SHELF_PLAYED_MAX : 0), opts->from.offsets[i]);
        HttpRequest request = {.path = path,
                               .idle_timeout_s = parts->settings->idle_timeout_s,
                               .on_done = take_reply,
                               .context = lane};
        lane->call = http_send(server_link_http(lists[i].link), &request);
        free(path);
    }
    return fetch;
}

void shelf_fetch_cancel(ShelfFetch **fetch)
{
    if (!*fetch) return;
    for (Lane *lane = (*fetch)->lanes; lane < (*fetch)->lanes + (*fetch)->lane_count; lane++) {
        http_cancel(&lane->call);
        LIST_RELEASE(&lane->items);
        free(lane->list.path);
    }
    LIST_RELEASE(&(*fetch)->answer.page.items);
    free(*fetch);
    *fetch = NULL;
}
