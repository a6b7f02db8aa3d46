#include "client/collection/census.h"

#include "client/net/api.h"
#include "common/base/clock.h"
#include "common/base/text.h"

#define INDEXING_POLL_US (300 * US_PER_MS)
#define ANALYSING_POLL_US US_PER_SECOND
#define IDLE_POLL_US (4 * US_PER_SECOND)

typedef struct {
    Census *census;
    ServerLink *link;
    HttpCall *call;
    int64_t poll_at_us;
    char version[64];
    int64_t songs, analysed, waiting;
    bool indexing;
} Count;

struct Census {
    CollectionParts parts;
    CensusView *view;
    Count counts[SERVERS_MAX];
    HttpCall *folders_call;
};

static void forget_folders(Census *census)
{
    LIST_EACH(folder, &census->view->folders) free(folder->path);
    LIST_RELEASE(&census->view->folders);
}

static void take_folders(void *context, HttpReply *reply)
{
    Census *census = context;
    census->folders_call = NULL;
    json_t *json = api_reply_json(reply);
    const json_t *folders = json_object_get(json, "folders");
    forget_folders(census);
    for (size_t i = 0; i < json_array_size(folders); i++) {
        const json_t *folder = json_array_get(folders, i);
        LIST_PUSH(&census->view->folders,
                  (CountedFolder){text_duplicate(api_text(folder, "path")), api_size(folder, "tracks")});
    }
    json_decref(json);
}

static HttpCall *ask(const Count *count, HttpRequest request)
{
    request.idle_timeout_s = count->census->parts.settings->idle_timeout_s;
    return http_send(server_link_http(count->link), &request);
}

static void add_up(Census *census)
{
    CensusView *view = census->view;
    *view = (CensusView){.folders = view->folders};
    for (const Count *count = census->counts; count < census->counts + SERVERS_MAX; count++) {
        view->songs += count->songs;
        view->songs_to_analyse += count->waiting;
        view->indexing |= count->indexing;
    }
}

static void take_count(void *context, HttpReply *reply)
{
    Count *count = context, before = *count;
    Census *census = count->census;
    count->call = NULL;
    json_t *json = api_reply_json(reply);
    const json_t *analysis = json_object_get(json, "analysis");
    text_copy(count->version, sizeof count->version, api_text(json, "version"));
    count->songs = api_size(json, "tracks");
    count->analysed = api_size(analysis, "done");
    count->waiting = json_is_true(json_object_get(analysis, "enabled")) ? api_size(analysis, "waiting") : 0;
    count->indexing = json_is_true(json_object_get(json, "indexing"));
    count->poll_at_us = clock_now_us() + (count->indexing  ? INDEXING_POLL_US
                                          : count->waiting ? ANALYSING_POLL_US
                                                           : IDLE_POLL_US);
    json_decref(json);
    add_up(census);
    bool is_new = !text_equal(count->version, before.version);
    if (is_new || count->analysed != before.analysed)
        HUB_POST(census->parts.hub, NEWS_COLLECTION, .on = is_new || count->waiting == 0);
    if (!is_new || !server_link_is_own(count->link)) return;
    http_cancel(&census->folders_call);
    census->folders_call = ask(
        count, (HttpRequest){.path = "/v1/folders?limit=200", .on_done = take_folders, .context = census});
}

void census_update(Census *census, int64_t now_us)
{
    if (hub_view(census->parts.hub)->song.ready || hub_view(census->parts.hub)->run.phase != PHASE_NONE)
        return;
    for (Count *count = census->counts; count < census->counts + SERVERS_MAX; count++)
        if (count->link && !count->call && now_us >= count->poll_at_us)
            count->call =
                ask(count, (HttpRequest){.path = "/v1/catalogue", .on_done = take_count, .context = count});
}

static void start_over(Census *census)
{
    ServerLink *links[SERVERS_MAX] = {0};
    server_link_list(census->parts.link, links);
    http_cancel(&census->folders_call);
    for (int i = 0; i < SERVERS_MAX; i++) {
        http_cancel(&census->counts[i].call);
        census->counts[i] = (Count){census, links[i], .indexing = server_link_is_own(links[i])};
    }
    add_up(census);
}

static void handle(void *context, const Event *event)
{
    if (event->type == NEWS_SERVER_CHANGED || event->type == NEWS_OWN_SERVER) start_over(context);
}

Census *census_new(const CollectionParts *parts)
{
    Census *census = NEW(Census);
    *census = (Census){*parts, .view = &hub_view(parts->hub)->collection.census};
    hub_subscribe(parts->hub, handle, census);
    return census;
}

void census_free(Census *census)
{
    if (!census) return;
    hub_unsubscribe(census->parts.hub, census);
    start_over(census);
    forget_folders(census);
    free(census);
}
