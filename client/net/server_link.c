#include "client/net/server_link.h"

#include "client/platform/private_server.h"
#include "client/store/memberships.h"
#include "common/base/clock.h"
#include "common/base/text.h"

/* A private server that dies sooner than this twice running would only do so again, so it then waits for the
 * player's next try. */
#define STEADY_US (3 * US_PER_SECOND)

struct ServerLink {
    Hub *hub;
    Http *http;
    PlayerStore *store;
    const GameConfig *settings;
    ServerView *view;
    ServerAddress given, in_use; /* the second may have the player's own token */
    PrivateServer *private_server;
    int64_t started_us;
    bool is_down, died_early;
    ServerLink *own; /* leads to the private server while this one leads to another; or NULL */
    bool is_own;     /* this is such a link, with a view and calls of its own */
    ServerView own_view;
};

static void connect_link(ServerLink *link);

static void set_state(ServerLink *link, ServerState state)
{
    link->view->state = state;
    link->view->sources.answered = false;
    HUB_POST(link->hub, link->is_own ? NEWS_OWN_SERVER : NEWS_SERVER_CHANGED);
}

static void give_up(ServerLink *link, const Error *why)
{
    link->view->error = *why;
    link->is_down = true;
    http_refuse(link->http, why);
    set_state(link, SERVER_UNUSABLE);
}

void server_link_use_token(ServerLink *link, const char *token)
{
    link->in_use = link->given;
    if (token[0]) text_copy(link->in_use.token, sizeof link->in_use.token, token);
    http_use(link->http, &link->in_use);
    set_state(link, SERVER_KNOWN);
}

static void use_address(void *context, const char *text)
{
    ServerLink *link = context;
    Error error;
    if (!address_resolve(text, &link->given, &error)) {
        give_up(link, &error);
        return;
    }
    text_copy(link->view->host, sizeof link->view->host, link->given.host);
    server_link_use_token(link, memberships_find(link->store, &link->given).own_token);
}

const ServerAddress *server_link_address(const ServerLink *link)
{
    return &link->given;
}

const char *server_link_token(const ServerLink *link)
{
    return link->in_use.token;
}

static void private_server_ended(void *context, const Error *why)
{
    ServerLink *link = context;
    link->private_server = NULL;
    bool died_early_before = link->died_early;
    link->died_early = clock_now_us() - link->started_us < STEADY_US;
    if (link->view->state == SERVER_KNOWN && !(link->died_early && died_early_before))
        connect_link(link);
    else
        give_up(link, why);
}

static const TextList *music_folders(const ServerLink *link)
{
    return &hub_view(link->hub)->collection.folders;
}

static bool is_needed(const ServerLink *link)
{
    return !link->is_own || (link->settings->game.server[0] && music_folders(link)->count > 0);
}

static void connect_link(ServerLink *link)
{
    private_server_leave(&link->private_server);
    const char *address = link->is_own ? "" : link->settings->game.server;
    link->view->is_private = !address[0];
    link->view->host[0] = '\0';
    link->started_us = clock_now_us();
    link->is_down = false;
    if (!is_needed(link)) {
        give_up(link, &(Error){ERROR_NOT_FOUND, "this song is in none of your music folders"});
    } else if (address[0]) {
        use_address(link, address);
    } else {
        http_hold(link->http);
        set_state(link, SERVER_STARTING);
        PrivateServerOpts opts = {.settings = link->settings,
                                  .folders = music_folders(link),
                                  .with_demo_songs = !link->is_own,
                                  .on_address = use_address,
                                  .on_ended = private_server_ended,
                                  .context = link};
        link->private_server = private_server_start(link->hub, &opts);
    }
}

static void handle(void *context, const Event *event)
{
    ServerLink *link = context;
    if ((event->type == NEWS_SETTING_CHANGED && text_equal(event->setting.key, "net.server")) ||
        (event->type == NEWS_MUSIC_FOLDERS && link->view->is_private))
        connect_link(link);
}

ServerLink *server_link_for(ServerLink *link, bool is_own)
{
    return link && link->own && is_own && !link->view->is_private ? link->own : link;
}

Http *server_link_http(const ServerLink *link)
{
    return link->http;
}

int server_link_list(ServerLink *link, ServerLink *out[static SERVERS_MAX])
{
    int count = 0;
    if (link && link->own && is_needed(link->own)) out[count++] = link->own;
    if (link) out[count++] = link;
    return count;
}

bool server_link_is_own(const ServerLink *link)
{
    return link && link->view->is_private && !hub_view(link->hub)->in_browser;
}

void server_link_note_failure(ServerLink *link, const Error *why)
{
    if (link && why->code == ERROR_NETWORK) link->is_down = true;
}

void server_link_prepare(ServerLink *link, bool player_asked)
{
    if (link && link->is_down && (player_asked || clock_now_us() - link->started_us > STEADY_US))
        connect_link(link);
}

ServerLink *server_link_new(Hub *hub, Http *http, PlayerStore *store, const GameConfig *settings)
{
    ServerLink *link = NEW(ServerLink);
    *link = (ServerLink){
        .hub = hub, .http = http, .store = store, .settings = settings, .view = &hub_view(hub)->server};
    hub_subscribe(hub, handle, link);
    connect_link(link);
    return link;
}

void server_link_add_own(ServerLink *link)
{
    ServerLink *own = link->own = NEW(ServerLink);
    *own = (ServerLink){.hub = link->hub,
                        .http = http_new(link->hub),
                        .store = link->store,
                        .settings = link->settings,
                        .view = &own->own_view,
                        .is_own = true};
    hub_subscribe(own->hub, handle, own);
    connect_link(own);
}

static void free_one(ServerLink *link)
{
    if (!link) return;
    hub_unsubscribe(link->hub, link);
    private_server_leave(&link->private_server);
    if (link->is_own) http_free(link->http);
    free(link);
}

void server_link_free(ServerLink *link)
{
    if (link) free_one(link->own);
    free_one(link);
}
