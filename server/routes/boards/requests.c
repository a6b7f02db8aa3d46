#include "server/routes/boards/boards.h"

#include "common/base/text.h"

Roster call_roster(const Call *call)
{
    return (Roster){call->api->store, call->api->sources_opts.data_dir};
}

bool call_player(const Call *call, Player *out, Error *err)
{
    const Caller *caller = &call->caller;
    *out = (Player){0};
    return caller->kind != CALLER_PERSON ||
           roster_player(call_roster(call), caller->role == ROLE_OWNER ? OWNER_ACCOUNT : caller->name, out,
                         err);
}

bool call_require_player(const Call *call, Player *out, Error *err)
{
    if (call->caller.kind == CALLER_VISITOR)
        return error_set(err, ERROR_UNAVAILABLE, "this player's boards are on another node");
    if (call->caller.kind == CALLER_ADDRESS)
        return error_set(err, ERROR_FORBIDDEN,
                         "this is the shared address; join first, with POST /v1/players, and use that token");
    return call_player(call, out, err);
}

bool call_path_id(const Call *call, const char *what, int64_t *out, Error *err)
{
    return text_to_count(call->file, out) ||
           error_set(err, ERROR_NOT_FOUND, "there is no such %s: an id is a number", what);
}

char *body_member(const char *bytes, size_t size, const char *name, Error *err)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t start = size >= 3 && memcmp(bytes, byte_order_mark, 3) == 0 ? 3 : 0;
    json_error_t syntax;
    json_t *root = json_loadb(bytes + start, size - start, JSON_REJECT_DUPLICATES, &syntax);
    const char *value = json_string_value(json_object_get(root, name));
    char *copy = value ? text_duplicate(value) : NULL;
    if (!copy)
        error_fill(err, ERROR_INVALID, "the body must be JSON, as in {\"%s\": \"text\"}%s%s", name,
                   root ? "" : "; ", root ? "" : syntax.text);
    json_decref(root);
    return copy;
}

bool reply_with_large(const Call *call, char *text, const char *media_type, Error *err)
{
    ReplyCache *replies = call->api->replies;
    Content *content = content_adopt(text, strlen(text), media_type);
    bool has_room = reply_cache_check_share(replies, call->caller.token_id, err);
    if (has_room) {
        reply_cache_add(replies, &(ReplyLabel){"", NULL, call->caller.token_id, reply_cache_epoch(replies)},
                        content);
        reply_content(call->request, content);
    }
    content_release(content);
    return has_room;
}
