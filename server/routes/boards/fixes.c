/* GET and POST /v1/tracks/{id}/fixes. */
#include "server/routes/boards/boards.h"

#include "common/base/text.h"

static json_t *json_from_fixes(const SharedFixes *fixes, int64_t player_id)
{
    json_t *list = json_array(), *group = NULL;
    LIST_EACH(shared, fixes) {
        if (!group || !text_equal(shared->fix, shared[-1].fix)) {
            group = json_pack("{ss, s[], sb}", "fix", shared->fix, "players", "yours", false);
            json_array_append_new(list, group);
        }
        json_array_append_new(json_object_get(group, "players"), json_string(shared->player));
        if (shared->player_id == player_id) json_object_set_new(group, "yours", json_true());
    }
    return list;
}

bool route_fixes(const Call *call, Error *err)
{
    Player player;
    Lookup lookup = {0};
    SharedFixes fixes = {0};
    bool ok = call_player(call, &player, err) && lookup_song(&lookup, call, "", err) &&
              store_shared_fixes(call->api->store, lookup.song.recording, &fixes, err);
    if (ok)
        reply_json(call->request, 200,
                   json_pack("{ss, so}", "recording", lookup.song.recording, "fixes",
                             json_from_fixes(&fixes, player.id)));
    LIST_RELEASE(&fixes);
    return ok || lookup_reply_if_pending(&lookup);
}

static bool share_fix(const Call *call, const char *body, size_t size, Error *err)
{
    Player player;
    Lookup lookup;
    char fix[BEAT_FIX_TEXT_SIZE];
    char *text = call_require_player(call, &player, err) ? body_member(body, size, "fix", err) : NULL;
    bool ok = text && lookup_read_fix(call, text, fix, err) && lookup_song(&lookup, call, "", err) &&
              store_share_fix(call->api->store, lookup.song.recording, player.id, fix, err);
    free(text);
    if (ok) reply_empty(call->request, 204);
    return ok;
}

bool route_share_fix(const Call *call, Error *err)
{
    return call_receive_body(call, &(BodyOpts){"the body", LARGEST_JSON_BYTES, share_fix}, err);
}
