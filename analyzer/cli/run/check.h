// Analyses files, each in a worker process or from the cache, and merges what they give.
#pragma once

#include "analyzer/cli/run/cache.h"
#include "analyzer/frontend/sources/compile_database.h"

typedef struct CheckRequest {
    const Options *options;
    CompileDatabase *compile_database; // may be NULL
    // The tree that holds the files: the project root, or a copy of it with links resolved. For a copy, include paths
    // and compile commands that point into the project are moved into the copy, where it has them.
    const char *root;
    StringList files; // absolute, with links resolved, sorted
} CheckRequest;

// Every list is sorted, and every path absolute. Nothing that lies in an excluded file is listed.
typedef struct CheckOutcome {
    UnitList units;           // with their own results and failures
    Results results;          // each finding and kernel once; findings have no ids yet
    StringList files;         // the requested files that were analysed without failure
    StringList project_files; // those, and the project's headers that they read
    Cache *cache;             // NULL if none is used
} CheckOutcome;

// Prints nothing but progress.
CheckOutcome check_files(Arena *arena, const CheckRequest *request);
// Fills in the results of units that are already planned, with nothing left out.
void check_units(Arena *arena, const Options *options, UnitList *units, Cache *cache);
