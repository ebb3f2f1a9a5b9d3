// Keeps each unit's result for as long as everything that it read stays the same. The cache is only ever a short cut:
// whatever is wrong with it is passed over in silence.
#pragma once

#include "analyzer/cli/run/unit.h"

typedef struct Cache Cache;

// Returns NULL if there is no cache folder to be had.
Cache *cache_open(Arena *arena, const Options *options);
// For later checks of the same run, which need not look at the files again.
void cache_change_options(Cache *cache, const Options *options);
// Fills in the unit's result if the cache has one that still holds.
bool cache_load(Cache *cache, Unit *unit);
// Comes between the last load and the first analysis: a file that changes from now on keeps its readers out.
void cache_start_storing(Cache *cache);
void cache_store(Cache *cache, const Unit *unit);
// Stands for the checker and the solver.
uint64_t cache_digest_of_tools(Cache *cache);
