/* key_map.h: finds the place of a thing in an array by a 64-bit digest of its name. A zeroed map is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NOWHERE UINT32_MAX

typedef struct {
    struct KeyMapSlot *slots;
    size_t count, capacity;
} KeyMap;

/* The same in every release, since the ids of albums and folders are made from it. It guards against chance,
 * and not against forgery. `seed` is 0, or the digest of what comes before the text. */
uint64_t key_of_text(uint64_t seed, const char *text);
uint64_t key_of_pair(uint64_t first, uint64_t second);

uint32_t key_map_get(const KeyMap *map, uint64_t key); /* NOWHERE if it was never put */
void key_map_put(KeyMap *map, uint64_t key, uint32_t place);
void key_map_release(KeyMap *map);
