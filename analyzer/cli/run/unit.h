// One file under one set of flags for one architecture: what a worker analyses and what the cache keeps.
#pragma once

#include "analyzer/cli/options/options.h"
#include "analyzer/frontend/frontend.h"

typedef struct UnitResult {
    const char *failure; // NULL, or the cause without the path
    Results results;
    ParseReport report;
    const char *ir; // for --dump-ir and --dump-trace
    int64_t parse_microseconds, analysis_microseconds, peak_kibibytes;
} UnitResult;

typedef struct Unit {
    ParseRequest request;
    const char *flags_fault; // NULL, or why its compile command could not be read in full
    UnitResult result;
    bool is_cached;
} Unit;

typedef VECTOR(Unit) UnitList;

// Parses and checks in this process. The front end's unit is returned for the caller to close, or NULL.
ParsedUnit *unit_analyse(Arena *arena, const Options *options, const ParseRequest *request, UnitResult *result);
