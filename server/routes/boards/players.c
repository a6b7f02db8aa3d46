/* /v1/players and the calls below it. */
#include "server/routes/boards/boards.h"

#include "common/base/log.h"

static json_t *json_from_player(const Player *player)
{
    return json_pack("{sI, ss, sI}", "id", (json_int_t)player->id, "name", player->name, "joined",
                     (json_int_t)player->joined_s);
}

static char *read_server_id(const Call *call, Error *err)
{
    pthread_mutex_lock(&call->api->once_lock);
    char *id = server_id_ensure(call_roster(call).folder, err);
    pthread_mutex_unlock(&call->api->once_lock);
    return id;
}

bool route_me(const Call *call, Error *err)
{
    Player player;
    char *id = call_player(call, &player, err) ? read_server_id(call, err) : NULL;
    char *address = id ? callers_address(call->api->callers, &call->caller, err) : NULL;
    bool can_join = call->caller.kind == CALLER_ADDRESS && call->api->settings->server.players > 0;
    if (address)
        reply_json(call->request, 200,
                   json_pack("{ss, ss, so?, sb}", "server", id, "address", address, "player",
                             player.id ? json_from_player(&player) : NULL, "can_join", can_join));
    bool ok = address != NULL;
    free(address);
    free(id);
    return ok;
}

bool route_players(const Call *call, Error *err)
{
    Players players = {0};
    bool ok = roster_list(call_roster(call), &players, err);
    json_t *list = json_array();
    LIST_EACH(player, &players) {
        json_t *object = json_from_player(player);
        json_object_set_new(object, "scores", json_integer(player->scores));
        json_array_append_new(list, object);
    }
    if (ok) reply_json(call->request, 200, json_pack("{sO}", "players", list));
    json_decref(list);
    LIST_RELEASE(&players);
    return ok;
}

static bool join(const Call *call, const char *body, size_t size, Error *err)
{
    Api *api = call->api;
    char token[JOINED_TOKEN_SIZE];
    Player player;
    char *name = body_member(body, size, "name", err);
    bool ok = name && callers_make_joined_token(api->callers, &call->caller, token, err) &&
              roster_join(call_roster(call), name, token, api->settings->server.players, &player, err);
    free(name);
    if (!ok) return false;
    callers_read_folder(api->callers);
    log_fields(LOG_LEVEL_INFO, "player joined", "caller", player.account, "through", call->caller.name,
               "name", player.name, NULL);
    json_t *object = json_from_player(&player);
    json_object_set_new(object, "token", json_string(token));
    reply_json(call->request, 201, object);
    return true;
}

/* The owner may make players too. A friend may not, or revoking the friend would not shut them out. */
bool route_join(const Call *call, Error *err)
{
    if (call->caller.kind != CALLER_ADDRESS && call->caller.role != ROLE_OWNER)
        return error_set(err, ERROR_CONFLICT,
                         "this token is a player already; others join with the shared address");
    return call_receive_body(call, &(BodyOpts){"the body", LARGEST_JSON_BYTES, join}, err);
}

static bool rename_player(const Call *call, const char *body, size_t size, Error *err)
{
    int64_t id = 0;
    Player player;
    char *name = call_path_id(call, "player", &id, err) ? body_member(body, size, "name", err) : NULL;
    bool ok = name && roster_rename(call_roster(call), id, name, err) &&
              store_player(call->api->store, id, &player, err);
    free(name);
    if (ok) reply_json(call->request, 200, json_from_player(&player));
    return ok;
}

bool route_rename_player(const Call *call, Error *err)
{
    return call_receive_body(call, &(BodyOpts){"the body", LARGEST_JSON_BYTES, rename_player}, err);
}

bool route_remove_player(const Call *call, Error *err)
{
    int64_t id = 0;
    if (!call_path_id(call, "player", &id, err) || !roster_remove(call_roster(call), id, err)) return false;
    callers_read_folder(call->api->callers);
    reply_empty(call->request, 204);
    return true;
}
