#include "client/store/memberships.h"

#include "client/store/statements.h"
#include "common/base/hash.h"
#include "common/base/text.h"

#define SELECT_MEMBERSHIP "SELECT player_id, name, own_token FROM memberships WHERE server = ? AND "

const char *membership_server(const ServerAddress *address)
{
    return address->pin[0] ? address->pin : address->url;
}

static Membership read_membership(Rows rows)
{
    Membership membership = {0};
    if (rows_next(&rows)) {
        membership.player_id = rows_int(&rows, 0);
        text_copy(membership.name, sizeof membership.name, rows_text(&rows, 1));
        text_copy(membership.own_token, sizeof membership.own_token, rows_text(&rows, 2));
    }
    store_end_read(&rows);
    return membership;
}

Membership memberships_find(PlayerStore *store, const ServerAddress *address)
{
    char token_hash[HASH_HEX_SIZE];
    hash_bytes(address->token, strlen(address->token), token_hash);
    return read_membership(DATABASE_QUERY(store, SELECT_MEMBERSHIP "given_token_hash = ?",
                                          sql_text(membership_server(address)), sql_text(token_hash)));
}

Membership memberships_find_joined(PlayerStore *store, const ServerAddress *address)
{
    return read_membership(DATABASE_QUERY(store, SELECT_MEMBERSHIP "own_token != '' ORDER BY rowid DESC",
                                          sql_text(membership_server(address))));
}

bool memberships_keep(PlayerStore *store, const ServerAddress *address, const Membership *membership,
                      Error *err)
{
    char token_hash[HASH_HEX_SIZE];
    hash_bytes(address->token, strlen(address->token), token_hash);
    return STORE_RUN(store, err, "REPLACE INTO memberships VALUES (?, ?, ?, ?, ?)",
                     sql_text(membership_server(address)), sql_text(token_hash),
                     sql_text(membership->own_token), sql_int(membership->player_id),
                     sql_text(membership->name));
}

int64_t memberships_news_cursor(PlayerStore *store, const char *player)
{
    Rows rows = DATABASE_QUERY(store, "SELECT cursor FROM seen_news WHERE player = ?", sql_text(player));
    int64_t cursor = rows_next(&rows) ? rows_int(&rows, 0) : -1;
    store_end_read(&rows);
    return cursor;
}

bool memberships_keep_news_cursor(PlayerStore *store, const char *player, int64_t cursor, Error *err)
{
    return STORE_RUN(store, err, "REPLACE INTO seen_news VALUES (?, ?)", sql_text(player), sql_int(cursor));
}
