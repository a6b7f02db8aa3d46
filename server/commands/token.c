/* tactusd address and tactusd token. */
#include <stdio.h>

#include "common/base/text.h"
#include "server/commands/commands.h"
#include "server/commands/folder_command.h"
#include "server/folder/folder.h"
#include "server/folder/tokens.h"

#define TOKEN_USAGE "tactusd token add NAME [--metrics] | revoke NAME | list [OPTION]..."

/* Takes over the token; NULL stands for the one that the address has. */
static bool print_address(const char *folder, char *token, Error *err)
{
    char *address = address_read(folder, token, err);
    bool found = address != NULL;
    if (found) puts(address);
    free(address);
    free(token);
    return found;
}

static bool show_address(const char *folder, const ArgumentList *operands, Error *err)
{
    char *token = operands->count ? token_read(folder, operands->items[0], TOKEN_FOR_PLAYER, err) : NULL;
    return (token || !operands->count) && print_address(folder, token, err);
}

int command_address(int argc, char **argv)
{
    FolderCommand command = {
        .usage = "tactusd address [NAME] [OPTION]...",
        .about =
            "Prints the address that players paste into the game or a browser; with NAME, that friend's own.",
        .most_operands = 1,
        .run = show_address};
    return folder_command_run(argc, argv, &command);
}

static bool is_for_metrics;

static bool add_token(const char *folder, const char *name, Error *err)
{
    if (is_for_metrics && text_equal(name, DEFAULT_PLAYER))
        return error_set(err, ERROR_USAGE,
                         "the name " DEFAULT_PLAYER " is for the token in the server's address");
    char *token = token_ensure(folder, name, is_for_metrics ? TOKEN_FOR_METRICS : TOKEN_FOR_PLAYER, err);
    if (!token || !is_for_metrics) return token && print_address(folder, token, err);
    puts(token);
    free(token);
    return true;
}

/* The server's address always needs a token, so that one is replaced. */
static bool renew_address(const char *folder, const char *revoked, Error *err)
{
    char *old_address = address_read(folder, NULL, err);
    bool carried_it = old_address && strstr(old_address, revoked);
    free(old_address);
    if (!carried_it) return true;
    char *token = token_ensure(folder, DEFAULT_PLAYER, TOKEN_FOR_PLAYER, err);
    char *address = token ? address_read(folder, token, err) : NULL;
    bool ok = address && folder_write_line(folder, ADDRESS_FILE, address, err);
    if (ok) fputs("The server's address has a new token; `tactusd address` prints it.\n", stderr);
    free(address);
    free(token);
    return ok;
}

static bool revoke_token(const char *folder, const char *name, Error *err)
{
    char *token = token_read(folder, name, TOKEN_FOR_PLAYER, err);
    bool ok = token_revoke(folder, name, err) && (!token || renew_address(folder, token, err));
    free(token);
    return ok;
}

static bool list_tokens(const char *folder)
{
    TokenEntries tokens = token_list(folder);
    LIST_EACH(token, &tokens)
        if (token->use <= TOKEN_FOR_METRICS)
            printf("%s%s\n", token->name, token->use == TOKEN_FOR_METRICS ? " (metrics only)" : "");
    LIST_RELEASE(&tokens);
    return true;
}

static bool manage_tokens(const char *folder, const ArgumentList *operands, Error *err)
{
    const char *action = operands->items[0], *name = operands->count > 1 ? operands->items[1] : NULL;
    if (!folder_become_owner(folder, err)) return false;
    if (name && text_equal(action, "add")) return add_token(folder, name, err);
    if (name && text_equal(action, "revoke")) return revoke_token(folder, name, err);
    if (!name && text_equal(action, "list")) return list_tokens(folder);
    return error_set(err, ERROR_USAGE, "usage: " TOKEN_USAGE);
}

int command_token(int argc, char **argv)
{
    FolderCommand command = {
        .usage = TOKEN_USAGE,
        .about = "Gives a friend a token and prints their address, takes it back, or lists who has one. "
                 "A running server follows at once.",
        .option = {"metrics", NULL, "With add: print a token that can only read /metrics",
                   .flag = &is_for_metrics},
        .least_operands = 1,
        .most_operands = 2,
        .run = manage_tokens};
    return folder_command_run(argc, argv, &command);
}
