// Growable arrays in an arena. A zeroed vector is empty. Pushing may move the items.
#pragma once

#include "analyzer/base/arena.h"

#define VECTOR(Type)                                                                                                   \
    struct {                                                                                                           \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be parenthesised */                          \
        size_t count, capacity;                                                                                        \
    }

typedef VECTOR(const char *) StringList;

// The value is evaluated first, so it may itself push to the vector or be one of its items.
#define PUSH(arena, vector, ...)                                                                                       \
    do {                                                                                                               \
        __typeof__(*(vector).items) pushed_ = (__VA_ARGS__);                                                           \
        if ((vector).count == (vector).capacity)                                                                       \
            (vector).items = vector_grow((arena), (vector).items, &(vector).capacity, sizeof pushed_);                 \
        (vector).items[(vector).count++] = pushed_;                                                                    \
    } while (0)

// Runs the next statement with `item` pointing at each element. The body must not push to the vector.
#define FOR_EACH(item, vector)                                                                                         \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is a declarator */                                           \
    for (__typeof__((vector).items + 0) item = (vector).items; (item) && (item) < (vector).items + (vector).count;     \
         (item)++)

#define SORT(vector, compare) vector_sort((vector).items, (vector).count, sizeof *(vector).items, (compare))

void *vector_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size);
void vector_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));
