#include "server/folder/share.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/hash.h"
#include "common/base/maths.h"

enum { TOKEN_ID_DIGITS = 15, MEMBER_BITS = 28 };

#define JOINED_BIT (INT64_C(1) << 62)
#define MEMBER_MASK ((INT64_C(1) << MEMBER_BITS) - 1)

int64_t share_token_id(const char *token)
{
    char digest[HASH_HEX_SIZE];
    hash_bytes(token, strlen(token), digest);
    digest[TOKEN_ID_DIGITS] = '\0';
    return strtoll(digest, NULL, 16) + 1;
}

int64_t share_id_of(int64_t token_id)
{
    return (token_id & ~JOINED_BIT) >> MEMBER_BITS;
}

int64_t share_joined_token_id(const char *token, int64_t share_id)
{
    return JOINED_BIT | share_id << MEMBER_BITS | (share_token_id(token) & MEMBER_MASK);
}

void share_count(ShareTally *tally, int64_t holder_token_id, int64_t amount)
{
    tally->all += amount;
    if (share_id_of(holder_token_id) != share_id_of(tally->token_id)) return;
    *(holder_token_id & JOINED_BIT ? &tally->joined : &tally->address) += amount;
    if (holder_token_id == tally->token_id) tally->own += amount;
}

bool share_has_room(const ShareTally *tally, int64_t capacity, int held_for_each_free)
{
    int64_t held = tally->address + tally->joined, left = capacity - tally->all;
    if (!(tally->token_id & JOINED_BIT)) return held < held_for_each_free * left;
    int64_t share = (left + held) * held_for_each_free / (held_for_each_free + 1);
    /* Any of them has the address too, and must not be able to shut the others out with it. */
    int64_t unused = share - tally->joined - MIN(tally->address, share * 3 / 4);
    return left > 0 && tally->own < unused;
}
