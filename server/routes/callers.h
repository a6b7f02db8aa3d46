/* callers.h: who a token belongs to, and whether they have asked too much. Any thread. */
#pragma once

#include <stdint.h>

#include "common/settings/groups/server.h"
#include "server/folder/joined_token.h"

typedef struct Callers Callers;

/* Each may do all that the later ones may. */
typedef enum { ROLE_OWNER, ROLE_PLAYER, ROLE_MONITOR, ROLE_ANYONE } Role;

typedef enum {
    CALLER_PERSON,  /* the owner, a friend with a token of their own, or a player who joined */
    CALLER_ADDRESS, /* anyone who has a shared address */
    CALLER_VISITOR, /* a player who joined on another node */
} CallerKind;

typedef struct {
    char name[TOKEN_NAME_SIZE];
    Role role;
    CallerKind kind;
    int64_t token_id;  /* see share.h; 0 without a valid token */
    int retry_after_s; /* with ERROR_RATE_LIMITED */
} Caller;

/* Makes the owner's token if need be. Borrows its arguments. */
Callers *callers_new(const char *folder, const ServerSettings *settings, Error *err);
void callers_free(Callers *callers); /* accepts NULL */

/* The token for the server's address, made if need be. The caller frees it. */
char *callers_address_token(const Callers *callers, Error *err);

/* A token for someone who joins through the caller's. It counts once it is in the folder and has been read.
 */
bool callers_make_joined_token(Callers *callers, const Caller *caller, char token[static JOINED_TOKEN_SIZE],
                               Error *err);
void callers_read_folder(Callers *callers);
/* The server's address with the caller's own token, which the caller frees. */
char *callers_address(Callers *callers, const Caller *caller, Error *err);

/* Counts one request. Tokens that were made or revoked since the last call already count.
 * Fails with ERROR_UNAUTHORIZED or ERROR_RATE_LIMITED. `token` may be NULL. */
bool callers_admit(Callers *callers, const char *token, Caller *out, Error *err);
/* ERROR_UNAUTHORIZED if the token has been revoked since it was admitted. */
bool callers_check_still_valid(Callers *callers, const Caller *caller, Error *err);
/* The id of a token that has been revoked and not yet reported by this call, or 0. */
int64_t callers_next_revoked(Callers *callers);
/* True at most once every few seconds for a token, so that one which is over a limit cannot flood the log. */
bool callers_is_warning_due(Callers *callers, int64_t token_id);
