#include "server/catalogue/key_map.h"

#include <stdbool.h>
#include <stdlib.h>

#include "common/base/memory.h"

struct KeyMapSlot {
    uint64_t key;
    uint32_t place;
    bool is_used;
};

uint64_t key_of_pair(uint64_t first, uint64_t second)
{
    uint64_t key = first * 0x9E3779B97F4A7C15 + second;
    key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9;
    key = (key ^ key >> 27) * 0x94D049BB133111EB;
    return key ^ key >> 31;
}

uint64_t key_of_text(uint64_t seed, const char *text)
{
    uint64_t key = 0xCBF29CE484222325; /* FNV-1a */
    for (; *text; text++) key = (key ^ (unsigned char)*text) * 0x100000001B3;
    return key_of_pair(seed, key);
}

static struct KeyMapSlot *slot_for(const KeyMap *map, uint64_t key)
{
    size_t at = key & (map->capacity - 1);
    while (map->slots[at].is_used && map->slots[at].key != key) at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

uint32_t key_map_get(const KeyMap *map, uint64_t key)
{
    const struct KeyMapSlot *slot = map->count ? slot_for(map, key) : NULL;
    return slot && slot->is_used ? slot->place : NOWHERE;
}

static void grow(KeyMap *map)
{
    KeyMap larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.slots = NEW_ARRAY(struct KeyMapSlot, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].is_used) *slot_for(&larger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = larger;
}

void key_map_put(KeyMap *map, uint64_t key, uint32_t place)
{
    if (3 * map->count >= 2 * map->capacity) grow(map);
    struct KeyMapSlot *slot = slot_for(map, key);
    map->count += !slot->is_used;
    *slot = (struct KeyMapSlot){key, place, true};
}

void key_map_release(KeyMap *map)
{
    free(map->slots);
    *map = (KeyMap){0};
}
