// Keeps what a search saw, so that an edit to one kernel runs only that kernel again.
#pragma once

#include "analyzer/base/text.h"
#include "analyzer/model/idioms/idioms.h"
#include "analyzer/model/machine/sightings.h"
#include "analyzer/model/select/launch.h"

// Where the bytes are kept. It may give damaged ones, or none.
typedef struct SearchMemo {
    Text (*recall)(const struct SearchMemo *self, Arena *arena, uint64_t key);
    void (*remember)(const struct SearchMemo *self, uint64_t key, Text bytes);
    uint64_t tools;  // stands for the builds of the checker and of the solver
    size_t recalled; // searches that it has spared
} SearchMemo;

// search_kernel, through the memo unless that is NULL.
Sightings search_or_recall(SearchMemo *memo, Trace *trace, const LaunchList *launches, const Sync *sync);

// key.c
uint64_t key_of_search(const Trace *trace, const LaunchList *launches, const Sync *sync);
