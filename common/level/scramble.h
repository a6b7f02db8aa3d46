/* scramble.h: variety that is the same on every run and every machine. */
#pragma once

#include <stdint.h>

static inline uint32_t scramble(uint32_t seed, uint32_t value)
{
    uint64_t bits = ((uint64_t)seed << 32 | value) + 0x9e3779b97f4a7c15U;
    for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93U;
    return (uint32_t)(bits >> 32);
}

/* From 0 up to, but not including, 1. */
static inline float scramble_share(uint32_t seed, uint32_t value)
{
    return (float)(scramble(seed, value) >> 8) / (float)(1 << 24);
}
