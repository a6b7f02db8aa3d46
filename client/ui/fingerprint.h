/* fingerprint.h: FNV-1a, which tells lines of text and widgets apart many times a frame. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint64_t fingerprint(const void *data, size_t bytes, uint64_t seed)
{
    const uint64_t prime = 0x100000001b3;
    uint64_t hash = (0xcbf29ce484222325 ^ seed) * prime;
    for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const uint8_t *)data)[i]) * prime;
    return hash;
}
