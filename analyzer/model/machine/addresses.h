// Where the machine puts things. Each object and each pointer from outside gets a window of addresses to itself.
//
// A shared address must survive conversion to 32 bits, and holds its block's rank where the hardware has it:
//     bits 28-30 and 20-23: the window    bits 24-27: the block's rank in its cluster    bits 0-19: the offset
#pragma once

#include "analyzer/model/symbolic/term.h"

enum { SHARED_OFFSET_BITS = 20, SHARED_HIGH_SHIFT = 28, GLOBAL_WINDOW_BITS = 40 };

// The windows at each end of the low bits stay empty, so that a stray offset never reaches the rank.
enum { LOW_WINDOWS = 14, HIGH_WINDOWS = 7, SHARED_WINDOWS = LOW_WINDOWS * HIGH_WINDOWS };

static inline int64_t shared_window(int number) {
    return (int64_t)(1 + number / LOW_WINDOWS % HIGH_WINDOWS) << SHARED_HIGH_SHIFT | (int64_t)(1 + number % LOW_WINDOWS)
                                                                                         << SHARED_OFFSET_BITS;
}

static inline int64_t global_window(uint64_t number) {
    return (int64_t)((number % (1 << 22) + 1) << GLOBAL_WINDOW_BITS | (uint64_t)1 << (GLOBAL_WINDOW_BITS - 1));
}

static inline bool is_shared_address(int64_t address) {
    return address >= 1 << SHARED_HIGH_SHIFT && address <= INT32_MAX;
}

static inline int rank_of_address(int64_t address) {
    return (int)(address >> CLUSTER_RANK_SHIFT) & (MOST_CLUSTER_BLOCKS - 1);
}

// The same place in another block of the cluster.
static inline int64_t address_in_rank(int64_t address, int rank) {
    return address + (int64_t)(rank - rank_of_address(address)) * (1 << CLUSTER_RANK_SHIFT);
}

static inline int64_t offset_in_window(int64_t address) {
    int64_t window = (int64_t)1 << (is_shared_address(address) ? SHARED_OFFSET_BITS : GLOBAL_WINDOW_BITS);
    return (address & (window - 1)) - (is_shared_address(address) ? 0 : window / 2);
}
