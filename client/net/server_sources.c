#include "client/net/server_sources.h"

#include "client/net/api.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#define SWITCH_PREFIX "search."
#define PROGRESS_POLL_US (200 * US_PER_MS)
#define STATUS_TIMEOUT_S 60 /* the server may have to run the programs to learn their versions */

struct ServerSources {
    Hub *hub;
    Http *http;
    ServerView *server;
    HttpCall *status, *install;
    int64_t polled_us;
    bool was_tool_missed; /* by a song that failed to load */
};

/* Most videos need only yt-dlp, so its runtime is asked for only once a song has needed it. */
static void read_state(ServerSources *sources, const json_t *reply)
{
    ServerView *server = sources->server;
    server->tools.state = TOOLS_FINE;
    server->tools.can_install = json_is_true(json_object_get(reply, "can_install"));
    const json_t *list = json_object_get(reply, "tools");
    for (size_t i = 0; i < json_array_size(list) && server->tools.state == TOOLS_FINE; i++) {
        const json_t *tool = json_array_get(list, i);
        if (!sources->was_tool_missed && !text_equal(api_text(tool, "name"), "yt-dlp")) continue;
        if (text_equal(api_text(tool, "state"), "missing")) server->tools.state = TOOLS_MISSING;
        if (text_equal(api_text(tool, "state"), "stale")) server->tools.state = TOOLS_STALE;
        text_copy(server->tools.name, sizeof server->tools.name, api_text(tool, "name"));
    }
}

static void read_progress(ServerView *server, const json_t *installing)
{
    if (!json_is_object(installing)) return;
    text_copy(server->tools.name, sizeof server->tools.name, api_text(installing, "name"));
    server->tools.done_bytes = api_size(installing, "bytes_done");
    server->tools.total_bytes = api_size(installing, "bytes_total");
}

static void fail_install(ServerSources *sources, const Error *why)
{
    http_cancel(&sources->install);
    sources->server->tools.state = TOOLS_FAILED;
    sources->server->tools.error = *why;
}

static void read_names(ServerSources *sources, const json_t *names)
{
    ServerView *server = sources->server;
    server->sources.answered = true;
    server->sources.count = (int)MIN(json_array_size(names), SEARCH_SOURCES_MAX);
    for (int i = 0; i < server->sources.count; i++)
        text_copy(server->sources.names[i], sizeof server->sources.names[i],
                  json_string_value(json_array_get(names, (size_t)i)));
    HUB_POST(sources->hub, NEWS_SERVER_SOURCES);
}

/* The install call sends nothing until it is done, so a failed poll is how a lost server is noticed. */
static void take_status(void *context, HttpReply *reply)
{
    ServerSources *sources = context;
    sources->status = NULL;
    json_t *json = api_reply_json(reply);
    read_names(sources, json_object_get(json, "sources"));
    if (!sources->install)
        read_state(sources, json);
    else if (json)
        read_progress(sources->server, json_object_get(json, "installing"));
    else
        fail_install(sources, &reply->error);
    json_decref(json);
}

static void take_installed(void *context, HttpReply *reply)
{
    ServerSources *sources = context;
    sources->install = NULL;
    http_cancel(&sources->status);
    json_t *json = api_reply_json(reply);
    if (json)
        read_state(sources, json);
    else
        fail_install(sources, &reply->error);
    json_decref(json);
}

static void ask_status(ServerSources *sources)
{
    http_cancel(&sources->status);
    sources->status = http_send(sources->http, &(HttpRequest){.path = "/v1/sources",
                                                              .idle_timeout_s = STATUS_TIMEOUT_S,
                                                              .on_done = take_status,
                                                              .context = sources});
}

static void handle(void *context, const Event *event)
{
    ServerSources *sources = context;
    if (event->type == NEWS_SERVER_CHANGED) {
        http_cancel(&sources->install);
        ask_status(sources);
    }
    if (event->type == NEWS_LOAD_FAILED && event->error.code == ERROR_TOOL_MISSING) {
        sources->was_tool_missed = true;
        ask_status(sources);
    }
    if (event->type == REQUEST_SEARCH && !sources->status && sources->server->sources.count == 0)
        ask_status(sources);
    if (event->type != REQUEST_INSTALL_TOOLS || sources->install) return;
    sources->server->tools.state = TOOLS_INSTALLING;
    sources->server->tools.done_bytes = sources->server->tools.total_bytes = 0;
    sources->install = http_send(
        sources->http,
        &(HttpRequest){.path = "/v1/tools", .post = true, .on_done = take_installed, .context = sources});
}

void server_sources_update(ServerSources *sources, int64_t now_us)
{
    if (!sources->install || sources->status || now_us - sources->polled_us < PROGRESS_POLL_US) return;
    sources->polled_us = now_us;
    ask_status(sources);
}

ServerSources *server_sources_new(Hub *hub, Http *http)
{
    ServerSources *sources = NEW(ServerSources);
    *sources = (ServerSources){.hub = hub, .http = http, .server = &hub_view(hub)->server};
    hub_subscribe(hub, handle, sources);
    return sources;
}

void server_sources_free(ServerSources *sources)
{
    if (!sources) return;
    hub_unsubscribe(sources->hub, sources);
    http_cancel(&sources->status);
    http_cancel(&sources->install);
    free(sources);
}

const char *source_display_name(const char *source)
{
    static const char *const names[][2] = {
        {"library", "Library"},          {"upload", "Upload"}, {"youtube", "YouTube"},
        {"archive", "Internet Archive"}, {"audius", "Audius"}, {"subsonic", "Subsonic"},
        {"file", "Your file"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(source, names[i][0])) return names[i][1];
    return source;
}

bool source_is_outside(const char *source)
{
    return text_choice_index("library|upload|file", source) < 0;
}

bool source_is_public(const char *source)
{
    return source_is_outside(source) && !text_equal(source, "subsonic");
}

static bool is_switch_of(const SettingRow *row, const char *source)
{
    return row->group == SETTINGS_GAME && text_starts_with(row->key, SWITCH_PREFIX) &&
           (!source || text_equal(row->key + strlen(SWITCH_PREFIX), source));
}

bool source_is_switched_on(const GameConfig *settings, const char *source)
{
    for (const SettingRow *row = setting_rows; row < setting_rows + setting_row_count; row++)
        if (is_switch_of(row, source) && setting_number(row, &settings->game) == 0) return false;
    return true;
}

bool sources_are_all_switched_on(const GameConfig *settings)
{
    return source_is_switched_on(settings, NULL);
}
