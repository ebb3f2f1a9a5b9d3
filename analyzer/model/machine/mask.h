// Sets of the threads of one block.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { WARP = 32, WARPGROUP = 128, MOST_THREADS = 1024, MOST_WARPS = MOST_THREADS / WARP };

typedef struct Mask {
    uint32_t warps[MOST_WARPS];
} Mask;

static inline bool mask_has(const Mask *mask, int thread) {
    return mask->warps[(unsigned)thread / WARP] >> ((unsigned)thread % WARP) & 1;
}

static inline void mask_add(Mask *mask, int thread) {
    mask->warps[thread / WARP] |= 1U << (thread % WARP);
}

// The first thread from `from` on, or -1.
static inline int mask_next(const Mask *mask, int from) {
    if (from < MOST_THREADS && mask_has(mask, from))
        return from;
    for (int warp = from / WARP; warp < MOST_WARPS; warp++) {
        uint32_t bits = warp == from / WARP ? mask->warps[warp] & (UINT32_MAX << (from % WARP)) : mask->warps[warp];
        if (bits)
            return warp * WARP + __builtin_ctz(bits);
    }
    return -1;
}

static inline bool mask_is_empty(const Mask *mask) {
    return mask_next(mask, 0) < 0;
}

static inline Mask mask_union(Mask first, const Mask *second) {
    for (int warp = 0; warp < MOST_WARPS; warp++)
        first.warps[warp] |= second->warps[warp];
    return first;
}

static inline Mask mask_without(Mask first, const Mask *second) {
    for (int warp = 0; warp < MOST_WARPS; warp++)
        first.warps[warp] &= ~second->warps[warp];
    return first;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `thread` is a declarator
#define FOR_THREADS(thread, mask)                                                                                      \
    for (int thread = mask_next((mask), 0); (thread) >= 0; (thread) = mask_next((mask), (thread) + 1))
// NOLINTEND(bugprone-macro-parentheses)

static inline Mask mask_within(Mask first, const Mask *second) {
    for (int warp = 0; warp < MOST_WARPS; warp++)
        first.warps[warp] &= second->warps[warp];
    return first;
}

static inline void mask_remove(Mask *mask, int thread) {
    mask->warps[thread / WARP] &= ~(1U << (thread % WARP));
}

static inline Mask mask_of_thread(int thread) {
    Mask mask = {0};
    mask_add(&mask, thread);
    return mask;
}

static inline Mask mask_of_lanes(int warp, uint32_t lanes) {
    Mask mask = {0};
    mask.warps[warp] = lanes;
    return mask;
}

// Every lane of each warp that has one in the mask.
static inline Mask mask_of_whole_warps(Mask mask) {
    for (int warp = 0; warp < MOST_WARPS; warp++)
        mask.warps[warp] = mask.warps[warp] ? UINT32_MAX : 0;
    return mask;
}

// The threads of the mask from `first` up to, not including, `first + size`.
static inline Mask mask_of_tile(const Mask *threads, int first, int size) {
    Mask tile = {0};
    for (int thread = mask_next(threads, first); thread >= 0 && thread < first + size;
         thread = mask_next(threads, thread + 1))
        mask_add(&tile, thread);
    return tile;
}
