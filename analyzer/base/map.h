// Hash maps from byte strings to pointers, in an arena. A zeroed map is empty, and keys are copied.
// There is no iteration: results must never depend on the order of a table.
#pragma once

#include "analyzer/base/arena.h"

#include <stdint.h>

typedef struct MapEntry MapEntry;

typedef struct Map {
    MapEntry *entries;
    size_t count, capacity;
} Map;

// Returns NULL for a key that is absent.
void *map_get(const Map *map, const void *key, size_t key_size);
// Returns the place of the key's value, adding the key with NULL if absent. The next addition may move that place.
void **map_slot(Arena *arena, Map *map, const void *key, size_t key_size);

void *map_get_string(const Map *map, const char *key);
void map_put_string(Arena *arena, Map *map, const char *key, const void *value);
void *map_get_pointer(const Map *map, const void *key);
void map_put_pointer(Arena *arena, Map *map, const void *key, const void *value);

uint64_t hash_bytes(const void *bytes, size_t size);
// 0 for NULL.
uint64_t hash_of_string(const char *string);

// Scrambles two words into one, cheaply enough for inner loops.
static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
    uint64_t mixed = (first ^ (first >> 31)) * 0x9e3779b97f4a7c15U + second + 1;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    return mixed ^ (mixed >> 29);
}
