/* joined_token.h: the token that a player gets by joining. It names the share of the address that they joined
 * through, and is signed, so that a node which has never seen it can tell that another node made it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/folder/tokens.h"

enum { JOINED_TOKEN_SIZE = 66 };

/* `key` is a token that the other nodes have. */
void joined_token_make(int64_t share_id, const char *key, char token[static JOINED_TOKEN_SIZE]);
/* 0 if it is another kind of token. */
int64_t joined_token_share(const char *token);
bool joined_token_is_signed(const char *token, const char *key);
/* Its name in the data folder, which gives nothing of it away. */
void joined_token_name(const char *token, char name[static TOKEN_NAME_SIZE]);
