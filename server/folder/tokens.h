/* tokens.h: the tokens in the data folder. They are files, so that they outlive any damage to the database:
 * `token` is the owner's, `tokens/NAME` a friend's, `tokens/NAME.metrics` one that only reads metrics,
 * and `tokens/NAME.joined` that of a player who joined, which becomes `NAME.removed` when they are removed.
 */
#pragma once

#include "common/base/error.h"
#include "common/base/list.h"

#define DEFAULT_PLAYER "player" /* whose token is in the server's address */

enum { TOKEN_NAME_SIZE = 64 };

typedef enum { TOKEN_FOR_PLAYER, TOKEN_FOR_METRICS, TOKEN_JOINED, TOKEN_REMOVED, TOKEN_USE_COUNT } TokenUse;

/* These give a token, which the caller frees, or NULL. The first two make it if there is none. */
char *token_ensure_owner(const char *folder, Error *err);
char *token_ensure(const char *folder, const char *name, TokenUse use, Error *err);
char *token_read(const char *folder, const char *name, TokenUse use, Error *err);

/* A friend's, or one for metrics. */
bool token_revoke(const char *folder, const char *name, Error *err);

bool token_keep_joined(const char *folder, const char *name, const char *token, Error *err);
bool token_revoke_joined(const char *folder, const char *name, Error *err);

/* A random text by which games know the server, whatever its address. Made if need be; the caller frees it.
 */
char *server_id_ensure(const char *folder, Error *err);

typedef struct {
    char name[TOKEN_NAME_SIZE];
    TokenUse use;
} TokenEntry;

typedef LIST(TokenEntry) TokenEntries;

/* In order of name. The caller releases the list. */
TokenEntries token_list(const char *folder);
/* Its path inside the data folder. The caller frees it. */
char *token_file(const char *name, TokenUse use);

/* Whether a token is long enough, and can stand in an address. `origin` is named in the message. */
bool token_check(const char *token, const char *origin, Error *err);

/* The address that players paste. An empty pin is left out. The caller frees it. */
char *address_make(const char *base_url, const char *token, const char *pin);
/* The address that the server last wrote, with this token in it, or with its own if NULL. */
char *address_read(const char *folder, const char *token, Error *err);
