/* A token is "p.SHARE.SECRET.SIGNATURE", in hexadecimal digits. */
#include "server/folder/joined_token.h"

#include <inttypes.h>
#include <openssl/hmac.h>
#include <stdio.h>

#include "common/base/hash.h"
#include "common/base/text.h"

#define PREFIX "p."

enum {
    SHARE_DIGITS = 9,
    SECRET_DIGITS = 28,
    SIGNED_LENGTH = sizeof PREFIX - 1 + SHARE_DIGITS + 1 + SECRET_DIGITS + 1,
    SIGNATURE_BYTES = (JOINED_TOKEN_SIZE - 1 - SIGNED_LENGTH) / 2,
};

static void sign(const char *token, const char *key, char signature[static 2 * SIGNATURE_BYTES + 1])
{
    unsigned char digest[EVP_MAX_MD_SIZE];
    memory_require(
        HMAC(EVP_sha256(), key, (int)strlen(key), (const unsigned char *)token, SIGNED_LENGTH, digest, NULL));
    hash_to_hex(digest, SIGNATURE_BYTES, signature);
}

void joined_token_make(int64_t share_id, const char *key, char token[static JOINED_TOKEN_SIZE])
{
    char secret[SECRET_DIGITS + 1];
    hash_random_hex(secret, sizeof secret);
    snprintf(token, JOINED_TOKEN_SIZE, PREFIX "%0*" PRIx64 ".%s.", SHARE_DIGITS, share_id, secret);
    sign(token, key, token + SIGNED_LENGTH);
}

int64_t joined_token_share(const char *token)
{
    if (strlen(token) != JOINED_TOKEN_SIZE - 1 || !text_starts_with(token, PREFIX)) return 0;
    const char *digits = token + strlen(PREFIX);
    int64_t share_id = strspn(digits, "0123456789abcdef") == SHARE_DIGITS ? strtoll(digits, NULL, 16) : 0;
    return share_id <= UINT32_MAX ? share_id : 0;
}

bool joined_token_is_signed(const char *token, const char *key)
{
    char signature[2 * SIGNATURE_BYTES + 1];
    if (!joined_token_share(token)) return false;
    sign(token, key, signature);
    return hash_secrets_equal(signature, token + SIGNED_LENGTH);
}

void joined_token_name(const char *token, char name[static TOKEN_NAME_SIZE])
{
    char digest[HASH_HEX_SIZE];
    hash_bytes(token, strlen(token), digest);
    snprintf(name, TOKEN_NAME_SIZE, "%.12s", digest);
}
