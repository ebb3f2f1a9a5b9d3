// All that the model knows of a module: its kernels, its host functions, and how much of each could be read.
#pragma once

#include "analyzer/model/machine/sightings.h"
#include "analyzer/model/select/launch.h"
#include "analyzer/model/select/selection.h"
#include "analyzer/model/sync/sync.h"
#include "analyzer/model/verdict/causes.h"

// One instantiation of a kernel, or a device function that no kernel in sight calls.
struct Kernel {
    Trace *trace;
    const Program *program;
    LaunchList launches;
    Sync sync;
    Sightings seen;
    VECTOR(Handoff) handoffs;
    size_t number;                 // in the program
    struct Definition *definition; // NULL for a device function
    bool *is_explained; // by event index: a finding has covered this event, so what follows from it is not reported
};

// A __global__ definition, with all its instantiations.
typedef struct Definition {
    const IrFunction *function;
    GapList gaps;   // the ledger; empty if it was analysed in full
    bool is_unused; // a template in a header that this file has no use for, so that any other file's reading counts
} Definition;

struct Program {
    Arena *arena;
    IrModule *module;
    TraceContext context;
    struct SearchMemo *memo;      // may be NULL
    VECTOR(Trace *) hosts;        // one for each host function that uses CUDA and that nothing in sight calls
    VECTOR(Trace *) spare_traces; // built for the host model, and kept because its answers point into them
    VECTOR(Kernel *) kernels;
    Map word_uses;     // see sync/words.c
    Map signallers_of; // an Observation to the KernelList of those with a handoff to it
    VECTOR(Definition *) definitions;
    struct HostFindings *host; // see host/host.h; NULL until the host model is first asked
    GapList host_gaps;         // host code that was not followed to its end
    Map launches_of;           // a kernel's IrFunction to the EventList of its launches
};

Program *program_build(IrModule *module, const Selection *selection);
void program_destroy(Program *program);

// Runs the kernel under its launches, and enters what that leaves unchecked in its definition's ledger.
void analyse_kernel(Kernel *kernel);
// Once all have been run: pairs signals with their observers, and weighs what the runs saw in that light.
void relate_kernels(Program *program);

static inline const Reach *reach_of(const Kernel *kernel, const Event *event) {
    return &kernel->seen.reach[event->index];
}

// False only for a kernel whose every launch is <<<1, 1>>>.
static inline bool kernel_has_many_threads(const Kernel *kernel) {
    return !kernel->launches.items[0].grid[0] || kernel->seen.most_threads > 1 || kernel->seen.most_blocks > 1;
}

// Since sm_70, each thread is scheduled on its own.
static inline bool runs_warps_in_lockstep(const Kernel *kernel) {
    return kernel->program->module->architecture < 70;
}

static inline IrFunction *pattern_of(IrFunction *function) {
    while (function->pattern && function->pattern != function)
        function = function->pattern;
    return function;
}
