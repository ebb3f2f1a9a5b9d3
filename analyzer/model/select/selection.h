// What the caller says about which kernels are analysed, and with how much effort.
#pragma once

#include "analyzer/ir/ir.h"

typedef struct KernelPlace {
    const char *path;
    int line;
} KernelPlace;

typedef VECTOR(KernelPlace) KernelPlaces;

typedef struct Selection {
    int64_t block[3], grid[3]; // the shape of launches that do not show theirs; all zero if not given
    KernelPlaces only;         // if there are any, nothing but these kernels is analysed
    int64_t spare_steps;       // for instantiations and launches beyond a first sample
    struct SearchMemo *memo;   // see search/memo.h; may be NULL

    // The functions may be NULL.
    void *context;
    // Is asked before each piece of work, in an order that is the same on every run. False ends the analysis.
    bool (*may_go_on)(void *context);
    // Hears of a kernel that has code only for another target. True leaves the kernel to a run under that target.
    bool (*defers)(void *context, KernelPlace kernel, const char *target);
} Selection;
