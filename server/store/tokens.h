/* tokens.h: the tokens in the data folder. The owner's is the file `token`; each friend's is a file in
 * `tokens/` under that friend's name, so they outlive any damage to the database. */
#pragma once

#include "common/base/error.h"
#include "common/base/list.h"

#define DEFAULT_PLAYER "player" /* whose token is in the server's address */

enum { TOKEN_NAME_SIZE = 64 };

/* These give a token, which the caller frees, or NULL. The first two make it if there is none. */
char *token_ensure_owner(const char *folder, Error *err);
char *token_ensure(const char *folder, const char *name, Error *err);
char *token_read(const char *folder, const char *name, Error *err);

bool token_revoke(const char *folder, const char *name, Error *err);
/* In order. Release with text_list_release. */
TextList token_names(const char *folder);

/* Whether a token is long enough, and can stand in an address. `origin` is named in the message. */
bool token_check(const char *token, const char *origin, Error *err);

/* The address that players paste. An empty pin is left out. The caller frees it. */
char *address_make(const char *base_url, const char *token, const char *pin);
/* The address that the server last wrote, with this token in it, or with its own if NULL. */
char *address_read(const char *folder, const char *token, Error *err);
