// What unit tests share: an arena for each test, and seeded random text.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/base/text.h"

#include <setjmp.h>

#include <cmocka.h>

static inline int create_arena(void **state) {
    *state = arena_create();
    return 0;
}

static inline int destroy_arena(void **state) {
    arena_destroy(*state);
    return 0;
}

// The test's `*state` is an arena.
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, create_arena, destroy_arena)

static inline size_t random_below(uint64_t *seed, size_t limit) {
    *seed = hash_pair(*seed, 0);
    return *seed % limit;
}

// Up to `most` of the pieces, with a random byte in place of every tenth.
static inline const char *random_text(Arena *arena, uint64_t *seed, const char *const *pieces, size_t piece_count,
                                      size_t most) {
    Text text = {.arena = arena};
    for (size_t left = random_below(seed, most + 1); left > 0; left--) {
        if (random_below(seed, 10))
            text_append(&text, pieces[random_below(seed, piece_count)]);
        else
            text_append_char(&text, (char)(1 + random_below(seed, 255)));
    }
    return text_string(&text);
}
