// Analyses each unit in a process of its own, so that a crash, a hang or runaway memory costs that unit alone.
#pragma once

#include "analyzer/cli/run/unit.h"

#include <signal.h>

typedef VECTOR(Unit *) UnitQueue;

typedef struct WorkOrder {
    const Options *options;
    const UnitQueue *units;                      // started in this order
    const char *cache_directory;                 // for every unit
    uint64_t tools;                              // likewise
    void (*finished)(void *context, Unit *unit); // called here once the unit has its result; may add to the queue
    void *context;
} WorkOrder;

// Gives each unit its result, of which only `finished` sees the files read and absent. Returns early, with no worker
// left, if a held signal arrives.
void workers_run(Arena *arena, const WorkOrder *order);

// Between these two an interrupt waits, so that temporary files can be removed before it ends the process.
sigset_t signals_hold(void);
void signals_release(const sigset_t *before);
