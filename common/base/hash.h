/* hash.h: SHA-256 and secrets, on OpenSSL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define HASH_HEX_SIZE 65 /* 64 digits and a NUL */

typedef struct evp_md_ctx_st Hash; /* used by one thread at a time */

Hash *hash_new(void);
void hash_add(Hash *hash, const void *bytes, size_t size);
/* Gives the digest of all that was added, and starts again. */
void hash_finish(Hash *hash, char hex[HASH_HEX_SIZE]);
void hash_free(Hash *hash); /* accepts NULL */

void hash_bytes(const void *bytes, size_t size, char hex[HASH_HEX_SIZE]);

/* Writes 2 * size lower-case digits and a NUL. */
void hash_to_hex(const void *bytes, size_t size, char *hex);
/* Fills `hex` with size - 1 unguessable digits, at most 64, and a NUL. */
void hash_random_hex(char *hex, size_t size);
/* Takes the same time wherever two secrets of one length differ. */
bool hash_secrets_equal(const char *a, const char *b);
