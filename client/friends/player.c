/* Who the player is on the server, and joining it. */
#include "client/friends/parts.h"
#include "client/store/memberships.h"
#include "common/base/text.h"

static void stop(Friends *friends)
{
    inquiry_drop(&friends->player.asking);
    inquiry_drop(&friends->player.joining);
    free(friends->player.own_address);
    friends->player.own_address = NULL;
}

static void become(Friends *friends, PlayerState state, const Membership *membership)
{
    PlayerView *view = &friends->view->player;
    bool is_another = state != view->state || membership->player_id != friends->player.id;
    view->state = state;
    friends->player.id = membership->player_id;
    text_copy(view->name, sizeof view->name, membership->name);
    if (is_another) friends_tell(friends, CHANGED_PLAYER);
}

static void use_server(Friends *friends, const char *server)
{
    if (text_equal(server, friends->player.server)) return;
    text_copy(friends->player.server, sizeof friends->player.server, server);
    friends->player.was_removed = false;
    friends_tell(friends, CHANGED_SERVER);
}

static void go_alone(Friends *friends)
{
    stop(friends);
    friends->player.key[0] = '\0';
    become(friends, PLAYER_ALONE, &(Membership){0});
    use_server(friends, "");
}

/* What was kept is believed until the server answers, so that scores made while it is away have an owner. */
static void follow_address(Friends *friends)
{
    const ServerAddress *address = server_link_address(friends->opts.link);
    const char *token = server_link_token(friends->opts.link);
    char *names = text_format("%s\n%s", membership_server(address), token), key[HASH_HEX_SIZE];
    hash_bytes(names, strlen(names), key);
    free(names);
    PlayerView *view = &friends->view->player;
    if (!text_equal(key, friends->player.key)) {
        stop(friends);
        memcpy(friends->player.key, key, sizeof key);
        *view = (PlayerView){0};
        Membership kept = memberships_find(friends->opts.store, address);
        if (kept.own_token[0] && !text_equal(kept.own_token, token)) kept = (Membership){0};
        use_server(friends, membership_server(address));
        become(friends, kept.player_id ? PLAYER_JOINED : PLAYER_UNKNOWN, &kept);
    }
    text_copy(view->server_url, sizeof view->server_url, address->url);
    if (!friends->player.own_address) inquiry_want(&friends->player.asking, 0);
}

static void keep(Friends *friends, const Membership *membership)
{
    Error error;
    if (memberships_keep(friends->opts.store, server_link_address(friends->opts.link), membership, &error))
        return;
    error_prefix(&error, "your player will be forgotten when you quit");
    HUB_POST(friends->opts.hub, NEWS_NOTICE, .error = error);
}

static void say(Friends *friends, char *text)
{
    HUB_POST(friends->opts.hub, NEWS_FRIENDS, .text = text);
    free(text);
}

static Membership read_player(const json_t *player, const char *own_token)
{
    Membership membership = {.player_id = api_size(player, "id")};
    text_copy(membership.name, sizeof membership.name, api_text(player, "name"));
    text_copy(membership.own_token, sizeof membership.own_token, own_token);
    return membership;
}

static bool is_using_own_token(const Friends *friends)
{
    return !text_equal(server_link_token(friends->opts.link), server_link_address(friends->opts.link)->token);
}

static void be_player(Friends *friends, const json_t *player)
{
    Membership now =
        read_player(player, is_using_own_token(friends) ? server_link_token(friends->opts.link) : "");
    if (now.player_id != friends->player.id || !text_equal(now.name, friends->view->player.name))
        keep(friends, &now);
    if (!friends->player.id && friends->opts.settings->game.share_scores)
        say(friends,
            text_format("You play here as %s. This server's players will see your scores.", now.name));
    become(friends, PLAYER_JOINED, &now);
}

/* A server's shared address changes when it is revoked, but those who joined through it stay players. */
static void be_guest(Friends *friends, bool can_join)
{
    Membership joined = memberships_find_joined(friends->opts.store, server_link_address(friends->opts.link));
    if (joined.player_id && !friends->player.was_removed && !is_using_own_token(friends)) {
        keep(friends, &joined);
        server_link_use_token(friends->opts.link, joined.own_token);
        return;
    }
    friends->view->player.can_join = can_join;
    if (friends->view->player.state != PLAYER_JOINING) become(friends, PLAYER_GUEST, &(Membership){0});
}

/* The token stays in the store until the player joins again, in case the refusal was a mistake. */
static void give_up_own_token(Friends *friends)
{
    friends->player.was_removed = true;
    HUB_POST(friends->opts.hub, NEWS_NOTICE,
             .error = {ERROR_UNAUTHORIZED, "The server no longer knows your player. You can join again."});
    server_link_use_token(friends->opts.link, "");
}

static void take_identity(void *context, HttpReply *reply)
{
    Friends *friends = context;
    json_t *json = inquiry_end_json(friends, &friends->player.asking, reply);
    const json_t *player = json_object_get(json, "player");
    if (json) {
        free(friends->player.own_address);
        friends->player.own_address = text_duplicate(api_text(json, "address"));
    }
    if (json_is_object(player))
        be_player(friends, player);
    else if (json)
        be_guest(friends, json_is_true(json_object_get(json, "can_join")));
    else if (reply->error.code == ERROR_UNAUTHORIZED && is_using_own_token(friends))
        give_up_own_token(friends);
    else if (reply->error.code == ERROR_NOT_FOUND)
        go_alone(friends); /* a server from before there were boards */
    else if (reply->error.code != ERROR_UNAUTHORIZED)
        inquiry_retry(&friends->player.asking);
    json_decref(json);
}

static bool is_token(const char *text)
{
    const char *end = text;
    while (*end > ' ' && *end <= '~') end++;
    return end > text && !*end;
}

static void take_joined(void *context, HttpReply *reply)
{
    Friends *friends = context;
    json_t *json = inquiry_end_json(friends, &friends->player.joining, reply);
    Membership joined = read_player(json, api_text(json, "token"));
    if (json && !is_token(joined.own_token))
        error_fill(&reply->error, ERROR_UPSTREAM, "the server gave no token");
    json_decref(json);
    if (reply->error.code) {
        friends->view->player.state = PLAYER_GUEST;
        friends->view->player.join_error = reply->error;
        return;
    }
    keep(friends, &joined);
    friends->player.was_removed = false;
    server_link_use_token(friends->opts.link, joined.own_token);
    say(friends, text_format("Welcome, %s.", joined.name));
}

static void join(Friends *friends, const char *name)
{
    PlayerView *view = &friends->view->player;
    if (view->state != PLAYER_GUEST) return;
    view->state = PLAYER_JOINING;
    view->join_error = (Error){0};
    inquiry_post(friends, &friends->player.joining, text_duplicate("/v1/players"), request_body("name", name),
                 take_joined);
}

/* The server says what the pin is, which a browser does not know. The URL is the one that works from here. */
static void copy_address(Friends *friends)
{
    const char *secrets = friends->player.own_address ? strchr(friends->player.own_address, '#') : NULL;
    if (!secrets) {
        HUB_POST(friends->opts.hub, NEWS_NOTICE,
                 .error = {ERROR_UNAVAILABLE, "Your address can be copied once the server has answered."});
        return;
    }
    char *address = text_format("%s/%s", friends->view->player.server_url, secrets);
    HUB_POST(friends->opts.hub, REQUEST_COPY, .text = address);
    free(address);
    HUB_POST(friends->opts.hub, NEWS_FRIENDS,
             .text = "Your address is copied. Open it on your other device, and give it to no one else.");
}

void player_ask_again(Friends *friends)
{
    inquiry_want(&friends->player.asking, 0);
}

static void hear(Friends *friends, const Event *event)
{
    const GameView *game = friends->game;
    if (event->type == REQUEST_JOIN) join(friends, event->text);
    if (event->type == REQUEST_COPY_ADDRESS) copy_address(friends);
    if (event->type != NEWS_SERVER_CHANGED) return;
    if (game->server.is_private && !game->in_browser)
        go_alone(friends);
    else if (game->server.state == SERVER_KNOWN)
        follow_address(friends);
}

static void update(Friends *friends, int64_t now_us)
{
    if (inquiry_is_due(friends, &friends->player.asking, now_us))
        inquiry_get(friends, &friends->player.asking, text_duplicate("/v1/players/me"), take_identity);
}

const FriendsPart friends_player = {.hear = hear, .update = update, .stop = stop};
