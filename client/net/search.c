#include "client/net/search.h"

#include "client/net/api.h"
#include "client/net/server_sources.h"
#include "client/net/tracks.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#define PAGE_SIZE "50"
#define OWN_HITS "20"
#define REMOTE_WAIT_S "0.25" /* each source's hits then show within this of their arrival */
#define FIRST_POLL_US (20 * US_PER_MS)
#define SLOWEST_POLL_US (500 * US_PER_MS)
#define KEPT_SONGS_AFTER_US (500 * US_PER_MS) /* then kept songs are shown without waiting for the server */

struct SongSearch {
    Hub *hub;
    Http *http;
    PlayerStore *store;
    ServerLink *link;
    const GameConfig *settings;
    SearchView *view;
    char query[SEARCH_QUERY_SIZE];
    bool asked;
    bool patient;        /* no hits are given until every source has answered */
    bool awaits_sources; /* the server must first say which it has */
    bool replacing;      /* the view still has the hits of the last query, so that typing does not flicker */
    char cursor[256], next_cursor[256];
    HttpCall *call;
    HttpCall *own_call; /* to the private server, while the game uses another */
    SongRefList own_hits;
    bool is_held;                 /* the call was made while a server was starting, and goes to that one */
    int64_t began_us, poll_at_us; /* the second is 0 when no poll is due */
};

static bool is_same_song(const SongRef *a, const SongRef *b)
{
    return (a->id[0] && text_equal(a->id, b->id)) ||
           (a->recording[0] && text_equal(a->recording, b->recording) && !b->id[0]);
}

static void add_hit(SongSearch *search, const SongRef *song)
{
    LIST_EACH(hit, &search->view->hits)
        if (is_same_song(hit, song)) return;
    LIST_PUSH(&search->view->hits, *song);
}

static void adopt_query(SongSearch *search)
{
    if (!search->replacing) return;
    search->replacing = false;
    search->view->hits.count = 0;
    text_copy(search->view->query, sizeof search->view->query, search->query);
}

static void add_own_hits(SongSearch *search)
{
    LIST_EACH(song, &search->own_hits) add_hit(search, song);
}

static void add_kept_songs(SongSearch *search)
{
    adopt_query(search);
    add_own_hits(search);
    SongRefList kept = player_store_search(search->store, search->query);
    LIST_EACH(song, &kept) add_hit(search, song);
    LIST_RELEASE(&kept);
}

static void take_own_reply(void *context, HttpReply *reply)
{
    SongSearch *search = context;
    search->own_call = NULL;
    json_t *json = api_reply_json(reply);
    const json_t *tracks = json_object_get(json, "tracks");
    SongRef song;
    for (size_t i = 0; i < json_array_size(tracks); i++)
        if (track_read(json_array_get(tracks, i), search->store, true, &song))
            LIST_PUSH(&search->own_hits, song);
    json_decref(json);
    if (search->replacing) return;
    add_own_hits(search);
    HUB_POST(search->hub, NEWS_SEARCH);
}

static void ask_own_server(SongSearch *search)
{
    ServerLink *links[SERVERS_MAX];
    http_cancel(&search->own_call);
    search->own_hits.count = 0;
    if (server_link_list(search->link, links) < 2 || search->patient || !search->query[0]) return;
    char *path = text_duplicate("/v1/search?limit=" OWN_HITS "&source=library&wait=" REMOTE_WAIT_S);
    api_add_query(&path, "q", search->query);
    search->own_call = http_send(server_link_http(links[0]),
                                 &(HttpRequest){.path = path, .on_done = take_own_reply, .context = search});
    free(path);
}

static void add_tracks(SongSearch *search, const json_t *tracks)
{
    adopt_query(search);
    add_own_hits(search);
    for (size_t i = 0; i < json_array_size(tracks); i++) {
        SongRef song;
        if (track_read(json_array_get(tracks, i), search->store, server_link_is_own(search->link), &song))
            add_hit(search, &song);
    }
}

static void read_sources(SearchView *view, const json_t *reply)
{
    const json_t *pending = json_object_get(reply, "pending"), *errors = json_object_get(reply, "errors");
    view->pending_count = (int)MIN(json_array_size(pending), SEARCH_SOURCES_MAX);
    for (int i = 0; i < view->pending_count; i++)
        text_copy(view->pending[i], sizeof view->pending[i],
                  json_string_value(json_array_get(pending, (size_t)i)));
    view->trouble_count = (int)MIN(json_array_size(errors), SEARCH_SOURCES_MAX);
    for (int i = 0; i < view->trouble_count; i++) {
        SourceTrouble *trouble = &view->troubles[i];
        const json_t *error = json_array_get(errors, (size_t)i);
        text_copy(trouble->source, sizeof trouble->source, api_text(error, "source"));
        const char *detail = api_text(error, "detail");
        size_t name_length = strlen(trouble->source);
        bool repeats_name =
            text_starts_with(detail, trouble->source) && text_starts_with(detail + name_length, ": ");
        text_copy(trouble->detail, sizeof trouble->detail, repeats_name ? detail + name_length + 2 : detail);
    }
}

static void take_reply(void *context, HttpReply *reply)
{
    SongSearch *search = context;
    SearchView *view = search->view;
    search->call = NULL;
    json_t *json = api_reply_json(reply);
    view->failed = !json;
    view->error = reply->error;
    if (!json) server_link_note_failure(search->link, &reply->error);
    read_sources(view, json);
    view->busy = view->pending_count > 0;
    /* A rescan of the library can remove songs, so each answer replaces the whole list. */
    if (json && !view->remote && !search->cursor[0]) search->replacing = true;
    if (!view->busy || !search->patient) {
        add_tracks(search, json_object_get(json, "tracks"));
        add_kept_songs(search);
    }
    text_copy(search->next_cursor, sizeof search->next_cursor, api_text(json, "next"));
    view->has_more = search->next_cursor[0] != '\0';
    int64_t now_us = clock_now_us();
    if (view->busy)
        search->poll_at_us = now_us + CLAMP((now_us - search->began_us) / 8, FIRST_POLL_US, SLOWEST_POLL_US);
    json_decref(json);
    HUB_POST(search->hub, NEWS_SEARCH);
}

static void stop(SongSearch *search)
{
    http_cancel(&search->call);
    search->poll_at_us = 0;
    search->awaits_sources = false;
    search->view->busy = false;
}

static void add_sources(const SongSearch *search, char **path)
{
    const ServerView *server = &hub_view(search->hub)->server;
    char names[(SEARCH_SOURCES_MAX + 1) * sizeof server->sources.names[0]] = "local";
    for (int i = 0; search->view->remote && i < server->sources.count; i++)
        if (source_is_switched_on(search->settings, server->sources.names[i]))
            snprintf(names + strlen(names), sizeof names - strlen(names), ",%s", server->sources.names[i]);
    api_add_query(path, "source", names);
}

static void ask_server(SongSearch *search)
{
    stop(search);
    search->view->busy = true;
    bool asks_all = search->view->remote && sources_are_all_switched_on(search->settings);
    search->awaits_sources =
        search->view->remote && !asks_all && !hub_view(search->hub)->server.sources.answered;
    if (search->awaits_sources) return;
    char *path = text_duplicate("/v1/search?limit=" PAGE_SIZE "&wait=" REMOTE_WAIT_S);
    api_add_query(&path, "q", search->query);
    if (!asks_all) add_sources(search, &path);
    if (search->cursor[0]) api_add_query(&path, "cursor", search->cursor);
    search->call =
        http_send(search->http, &(HttpRequest){.path = path,
                                               .idle_timeout_s = search->settings->game.idle_timeout_s + 0.25,
                                               .on_done = take_reply,
                                               .context = search});
    search->is_held = hub_view(search->hub)->server.state == SERVER_STARTING;
    free(path);
}

static void begin(SongSearch *search, const Event *request)
{
    SearchView *view = search->view;
    text_copy(search->query, sizeof search->query, request->text);
    /* Asking the remote sources adds to the list; asking locally again is how it is brought up to date. */
    search->replacing =
        !request->on || request->patient || search->replacing || !text_equal(search->query, view->query);
    search->asked = true;
    search->patient = request->patient;
    search->cursor[0] = '\0';
    search->began_us = clock_now_us();
    view->remote = request->on;
    view->failed = view->has_more = false;
    view->pending_count = view->trouble_count = 0;
    server_link_prepare(search->link, request->on);
    ask_own_server(search);
    ask_server(search);
}

static void handle(void *context, const Event *event)
{
    SongSearch *search = context;
    SearchView *view = search->view;
    if (event->type == REQUEST_SEARCH) {
        if (search->patient && view->busy && !event->text[0])
            return; /* the command line's search comes first */
        begin(search, event);
    } else if (event->type == REQUEST_SEARCH_MORE && view->has_more && !view->busy) {
        memcpy(search->cursor, search->next_cursor, sizeof search->cursor);
        ask_server(search);
    } else if (event->type == REQUEST_CANCEL_SEARCH) {
        stop(search);
        view->pending_count = 0;
    } else if (event->type == NEWS_SERVER_CHANGED && search->asked && !(search->call && search->is_held)) {
        search->replacing = true;
        search->began_us = clock_now_us();
        view->failed = false;
        search->cursor[0] = '\0';
        ask_server(search);
    } else if (event->type == NEWS_SERVER_SOURCES && search->awaits_sources) {
        ask_server(search);
    } else if (event->type == NEWS_SONG_LISTS) {
        LIST_EACH(hit, &view->hits) track_recall(search->store, hit);
    } else {
        return;
    }
    HUB_POST(search->hub, NEWS_SEARCH);
}

void song_search_update(SongSearch *search, int64_t now_us)
{
    if (search->poll_at_us && now_us >= search->poll_at_us) ask_server(search);
    if (search->call && search->replacing && !search->patient &&
        now_us - search->began_us > KEPT_SONGS_AFTER_US) {
        add_kept_songs(search);
        HUB_POST(search->hub, NEWS_SEARCH);
    }
}

SongSearch *song_search_new(Hub *hub, Http *http, ServerLink *link, PlayerStore *store,
                            const GameConfig *settings)
{
    SongSearch *search = NEW(SongSearch);
    *search = (SongSearch){.hub = hub,
                           .http = http,
                           .link = link,
                           .store = store,
                           .settings = settings,
                           .view = &hub_view(hub)->search};
    hub_subscribe(hub, handle, search);
    return search;
}

void song_search_free(SongSearch *search)
{
    if (!search) return;
    hub_unsubscribe(search->hub, search);
    stop(search);
    http_cancel(&search->own_call);
    LIST_RELEASE(&search->own_hits);
    LIST_RELEASE(&search->view->hits);
    free(search);
}
