#include "analyzer/base/vector.h"

#include <stdlib.h>
#include <string.h>

void *vector_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size) {
    size_t used = *capacity * item_size;
    *capacity = *capacity ? *capacity * 2 : 4;
    void *grown = arena_alloc(arena, *capacity * item_size);
    return used ? memcpy(grown, items, used) : grown;
}

void vector_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, item_size, compare);
}
