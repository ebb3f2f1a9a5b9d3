// Keeps the runs of each kernel in the cache folder, for any file or later check that has the same trace and launches.
#pragma once

#include "analyzer/model/search/memo.h"

typedef struct KernelCache {
    SearchMemo memo;
    const char *folder;
} KernelCache;

KernelCache kernel_cache_open(Arena *arena, const char *cache_folder, uint64_t tools);
