#include "server/boards/roster.h"

#include <stdio.h>

#include "common/base/text.h"
#include "server/boards/player_name.h"
#include "server/folder/joined_token.h"

enum { MOST_NAMESAKES = 9999, NUMBER_ROOM = sizeof " 9999" - 1 };

/* The name of the token's file, or NULL for an account that did not join. */
static const char *joined_name(const char *account)
{
    return text_starts_with(account, JOINED_ACCOUNT) ? account + strlen(JOINED_ACCOUNT) : NULL;
}

/* "ada", then "ada 2". Someone who joined has no row only if it was lost to damage. */
static PlayerName name_for_account(const char *account, int number)
{
    const char *wanted = text_equal(account, OWNER_ACCOUNT) ? "Owner" : joined_name(account) ? "" : account;
    PlayerName name;
    if (number == 1 && player_name_read(wanted, &name, NULL)) return name;
    char stem[PLAYER_NAME_LETTERS - NUMBER_ROOM + 1], numbered[PLAYER_NAME_SIZE];
    text_copy(stem, sizeof stem, wanted);
    snprintf(numbered, sizeof numbered, "%s %d", player_name_read(stem, &name, NULL) ? stem : "Player",
             number);
    player_name_read(numbered, &name, NULL);
    return name;
}

bool roster_player(Roster roster, const char *account, Player *out, Error *err)
{
    if (store_player_of_account(roster.store, account, out, err)) return true;
    if (err->code != ERROR_NOT_FOUND) return false;
    for (int number = 1; number <= MOST_NAMESAKES; number++) {
        PlayerName name = name_for_account(account, number);
        if (store_add_player(roster.store, &(NewPlayer){.account = account, .name = &name}, out, err))
            return true;
        if (err->code != ERROR_CONFLICT) break;
    }
    return false;
}

/* Also before each join, so that nobody can take the name of a friend who has not been yet. */
static bool add_expected_players(Roster roster, Error *err)
{
    Player player;
    bool ok = roster_player(roster, OWNER_ACCOUNT, &player, err);
    TokenEntries tokens = token_list(roster.folder);
    LIST_EACH(token, &tokens)
        if (token->use == TOKEN_FOR_PLAYER && !text_equal(token->name, DEFAULT_PLAYER))
            ok = ok && roster_player(roster, token->name, &player, err);
    LIST_RELEASE(&tokens);
    return ok;
}

bool roster_list(Roster roster, Players *out, Error *err)
{
    add_expected_players(roster, err); /* a store that cannot be written can still be listed */
    return store_players(roster.store, out, err);
}

bool roster_join(Roster roster, const char *name, const char *token, int most_in_share, Player *out,
                 Error *err)
{
    char file_name[TOKEN_NAME_SIZE];
    joined_token_name(token, file_name);
    char *account = text_format(JOINED_ACCOUNT "%s", file_name);
    PlayerName checked;
    NewPlayer player = {account, &checked, joined_token_share(token), most_in_share};
    bool ok = player_name_read(name, &checked, err) && add_expected_players(roster, err) &&
              store_add_player(roster.store, &player, out, err);
    free(account);
    if (!ok || token_keep_joined(roster.folder, file_name, token, err)) return ok;
    store_remove_player(roster.store, out->id, &(Error){0});
    return false;
}

bool roster_rename(Roster roster, int64_t id, const char *name, Error *err)
{
    PlayerName checked;
    return player_name_read(name, &checked, err) && store_rename_player(roster.store, id, &checked, err);
}

bool roster_remove(Roster roster, int64_t id, Error *err)
{
    Player player;
    if (!store_player(roster.store, id, &player, err)) return false;
    if (text_equal(player.account, OWNER_ACCOUNT))
        return error_set(err, ERROR_FORBIDDEN, "the owner cannot be removed, though their scores can");
    const char *joined = joined_name(player.account);
    bool is_revoked = joined ? token_revoke_joined(roster.folder, joined, err)
                             : token_revoke(roster.folder, player.account, err);
    return (is_revoked || err->code == ERROR_NOT_FOUND) && store_remove_player(roster.store, id, err);
}

char *roster_token(Roster roster, const Player *player, Error *err)
{
    if (text_equal(player->account, OWNER_ACCOUNT)) return token_ensure_owner(roster.folder, err);
    const char *joined = joined_name(player->account);
    return token_read(roster.folder, joined ? joined : player->account,
                      joined ? TOKEN_JOINED : TOKEN_FOR_PLAYER, err);
}
