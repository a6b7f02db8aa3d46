/* share.h: how tokens divide something that there is only so much of, such as places in the queue.
 *
 * A token may hold a set multiple of what it leaves free. The players who joined through one address count as
 * that address, and each of them may hold as much of its share as they leave to the others. A token's id says
 * whose share it uses, so nothing but ids is needed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Part of a token's hash, which may be stored. Never 0. */
int64_t share_token_id(const char *token);
/* The same for an address and all who joined through it. */
int64_t share_id_of(int64_t token_id);
int64_t share_joined_token_id(const char *token, int64_t share_id);

/* Set the first member, count all that is held, and then ask. */
typedef struct {
    int64_t token_id; /* that wants more */
    int64_t own;      /* held by that token, */
    int64_t address;  /* by the address whose share it uses, */
    int64_t joined;   /* by the players who joined through that address, */
    int64_t all;      /* and by everyone */
} ShareTally;

void share_count(ShareTally *tally, int64_t holder_token_id, int64_t amount);
bool share_has_room(const ShareTally *tally, int64_t capacity, int held_for_each_free);
