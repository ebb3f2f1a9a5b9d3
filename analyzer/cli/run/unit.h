// One file under one set of flags for one architecture: what a worker analyses and what the cache keeps.
#pragma once

#include "analyzer/cli/run/limits.h"
#include "analyzer/frontend/frontend.h"
#include "analyzer/model/select/selection.h"

// A kernel that is left to a unit with another target.
typedef struct Deferral {
    KernelPlace kernel;
    Target target;
} Deferral;

typedef struct UnitResult {
    const char *failure; // NULL, or the cause without the path
    Results results;
    ParseReport report;
    VECTOR(Deferral) deferrals;
    bool is_cut_short; // by the limit on time or memory
    const char *ir;    // for --dump-ir and --dump-trace
    int64_t parse_microseconds, analysis_microseconds, peak_kibibytes;
    size_t kernels_recalled;
} UnitResult;

typedef struct Unit {
    ParseRequest request;
    const char *flags_fault; // NULL, or why its compile command could not be read in full
    UnitResult result;
    bool is_cached;
    uint64_t tools;            // see kernel_cache.h; 0 if the runs of its kernels are not kept
    VECTOR(struct Unit) later; // to which it has left kernels
    // Of a unit to which another has left some kernels.
    KernelPlaces only;
    int deferrals_before;
} Unit;

typedef VECTOR(Unit) UnitList;

// Parses and checks in this process; `limits` may be NULL. The front end's unit is returned for the caller to close, or
// NULL.
ParsedUnit *unit_analyse(Arena *arena, const Options *options, const Unit *unit, const Limits *limits,
                         UnitResult *result);
