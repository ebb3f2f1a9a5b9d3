#include "analyzer/base/map.h"

#include <stdbool.h>
#include <string.h>
#include <xxhash.h>

struct MapEntry {
    const void *key;
    size_t key_size;
    uint64_t hash;
    void *value;
};

uint64_t hash_bytes(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

uint64_t hash_of_string(const char *string) {
    return string ? hash_bytes(string, strlen(string)) : 0;
}

// Most keys are pointers. Their hash can be undone, so it alone tells them apart, and they need no copy.
static bool is_one_word(size_t key_size) {
    return key_size == sizeof(uint64_t);
}

static uint64_t hash_key(const void *key, size_t key_size) {
    uint64_t word;
    if (!is_one_word(key_size))
        return hash_bytes(key, key_size);
    memcpy(&word, key, sizeof word);
    return hash_pair(word, 0);
}

static inline MapEntry *probe(const Map *map, const void *key, size_t key_size, uint64_t hash) {
    for (size_t at = hash;; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->key_size == key_size &&
                            (is_one_word(key_size) || !memcmp(entry->key, key, key_size))))
            return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        const MapEntry *entry = &old.entries[i];
        if (entry->key)
            *probe(map, entry->key, entry->key_size, entry->hash) = *entry;
    }
}

void *map_get(const Map *map, const void *key, size_t key_size) {
    return map->count ? probe(map, key, key_size, hash_key(key, key_size))->value : NULL;
}

void **map_slot(Arena *arena, Map *map, const void *key, size_t key_size) {
    if (map->count * 3 >= map->capacity * 2)
        grow(arena, map);
    uint64_t hash = hash_key(key, key_size);
    MapEntry *entry = probe(map, key, key_size, hash);
    if (!entry->key) {
        *entry = (MapEntry){is_one_word(key_size) ? "" : arena_copy(arena, key, key_size), key_size, hash, NULL};
        map->count++;
    }
    return &entry->value;
}

void *map_get_string(const Map *map, const char *key) {
    return map_get(map, key, strlen(key));
}

void map_put_string(Arena *arena, Map *map, const char *key, const void *value) {
    *map_slot(arena, map, key, strlen(key)) = (void *)value;
}

void *map_get_pointer(const Map *map, const void *key) {
    return map_get(map, (const void *)&key, sizeof key);
}

void map_put_pointer(Arena *arena, Map *map, const void *key, const void *value) {
    *map_slot(arena, map, (const void *)&key, sizeof key) = (void *)value;
}
