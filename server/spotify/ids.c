#include "server/spotify/ids.h"

#include <openssl/bn.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <stdio.h>

#include "common/base/hash.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#define DIGITS "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { BASE = sizeof DIGITS - 1, USUAL_LENGTH = 22, USUAL_BYTES = 16 };

/* To fit in 22 characters, these prefixes are replaced by one byte: their place here, counted from 1. */
static const struct {
    const char *prefix;
    bool is_hex; /* what follows is packed two digits to a byte */
} short_forms[] = {{"library-", true}, {"upload-", true}, {"youtube-", false}};

static SpotifyId spell(const unsigned char *bytes, size_t size)
{
    char digits[SPOTIFY_ID_SIZE], *end = digits + sizeof digits - 1, *at = end;
    BIGNUM *number = memory_require(BN_bin2bn(bytes, (int)size, NULL));
    *end = '\0';
    while (!BN_is_zero(number) || end - at < USUAL_LENGTH) *--at = DIGITS[BN_div_word(number, BASE)];
    BN_free(number);
    SpotifyId id;
    text_copy(id.text, sizeof id.text, at);
    return id;
}

SpotifyId spotify_id_of_track(const char *track_id)
{
    for (size_t i = 0; i < COUNT_OF(short_forms); i++) {
        if (!text_starts_with(track_id, short_forms[i].prefix)) continue;
        const char *item = track_id + strlen(short_forms[i].prefix);
        unsigned char bytes[TRACK_ID_SIZE] = {(unsigned char)(i + 1)};
        size_t size = strlen(item);
        if (!short_forms[i].is_hex)
            memcpy(bytes + 1, item, size + 1);
        else if (!OPENSSL_hexstr2buf_ex(bytes + 1, sizeof bytes - 1, &size, item, '\0'))
            break;
        return spell(bytes, size + 1);
    }
    return spell((const unsigned char *)track_id, strlen(track_id));
}

SpotifyId spotify_id_of_name(const char *name)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    return spell(SHA256((const unsigned char *)name, strlen(name), digest), USUAL_BYTES);
}

/* Gives some text for any number. The caller checks it. */
static void unspell(const char *id, char track_id[static TRACK_ID_SIZE])
{
    BIGNUM *number = memory_require(BN_new());
    for (; *id; id++) {
        BN_mul_word(number, BASE);
        BN_add_word(number, (BN_ULONG)(strchr(DIGITS, *id) - DIGITS));
    }
    unsigned char bytes[SPOTIFY_ID_SIZE] = {0};
    size_t size = (size_t)BN_bn2bin(number, bytes), form = (size_t)bytes[0] - 1;
    BN_free(number);
    const char *prefix = "", *item = (const char *)bytes;
    char hex[2 * SPOTIFY_ID_SIZE];
    if (form < COUNT_OF(short_forms)) {
        hash_to_hex(bytes + 1, size - 1, hex);
        prefix = short_forms[form].prefix;
        item = short_forms[form].is_hex ? hex : item + 1;
    }
    text_copy(stpcpy(track_id, prefix), TRACK_ID_SIZE - strlen(prefix), item);
}

bool spotify_id_read(const char *id, char track_id[static TRACK_ID_SIZE], Error *err)
{
    size_t length = strlen(id);
    if (!length || length >= SPOTIFY_ID_SIZE || strspn(id, DIGITS) != length)
        return error_set(err, ERROR_INVALID, "invalid base62 id \"%.80s\": ids come from /spotify/v1/search",
                         id);
    unspell(id, track_id);
    if (track_id_parse(track_id, &(TrackId){0}, NULL) && text_equal(spotify_id_of_track(track_id).text, id))
        return true;
    return error_set(
        err, ERROR_NOT_FOUND,
        "%.40s is not an id of this server, which cannot look up Spotify's own ids: search for the "
        "song here by its ISRC, or its artist and title, and use the id of the hit",
        id);
}
