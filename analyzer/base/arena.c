#include "analyzer/base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK_SIZE = 4 << 10, LARGEST_CHUNK_SIZE = 1 << 20 };

typedef struct Chunk {
    struct Chunk *previous;
    alignas(max_align_t) char bytes[];
} Chunk;

struct Arena {
    Chunk *chunks;
    char *next;
    size_t left;
    size_t chunk_size;
};

static void *allocate_or_exit(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) {
        (void)fputs("cusynccheck: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

Arena *arena_create(void) {
    Arena *arena = allocate_or_exit(sizeof *arena);
    arena->chunk_size = FIRST_CHUNK_SIZE;
    return arena;
}

void arena_destroy(Arena *arena) {
    if (!arena)
        return;
    while (arena->chunks) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        free(chunk);
    }
    free(arena);
}

static char *add_chunk(Arena *arena, size_t size) {
    Chunk *chunk = allocate_or_exit(sizeof *chunk + size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_alloc(Arena *arena, size_t size) {
    size = size ? (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1) : alignof(max_align_t);
    if (size > arena->left) {
        // A large block gets its own chunk, so that the rest of the current one is not wasted.
        if (size > arena->chunk_size / 2)
            return add_chunk(arena, size);
        arena->next = add_chunk(arena, arena->chunk_size);
        arena->left = arena->chunk_size;
        if (arena->chunk_size < LARGEST_CHUNK_SIZE)
            arena->chunk_size *= 2;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = arena_alloc(arena, size);
    (void)vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
