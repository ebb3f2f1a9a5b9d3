// What the host tells us about how a kernel is run.
#pragma once

#include "analyzer/model/trace/trace.h"

// All terms are in the kernel's table.
typedef struct Launch {
    const Event *event;         // in a host trace; NULL if no launch is visible
    Term *grid[3], *block[3];   // NULL where unknown
    Term *shared_bytes;         // may be NULL
    TermList arguments;         // one per parameter, or none
    TermList conditions;        // that hold whenever the host gets there
    bool keeps_blocks_resident; // cooperative, or sized by occupancy
    bool is_launcher_unseen; // of a functor given to an unknown function: that many threads run it at once is a guess
} Launch;

typedef VECTOR(Launch) LaunchList;

// The kernel's launches, one for each of `events`, or one of unknown shape if there are none. `block` and `grid`,
// unless they are 0, stand in for a shape that is unknown or only passed on.
LaunchList launches_of_kernel(Trace *kernel, const EventList *events, const int64_t block[3], const int64_t grid[3]);
// One axis of a grid or a block, which is given as a dim3 or as a number.
Term *launch_dimension(Terms *terms, Term *given, int axis);
// The number of blocks, or 0 if that is not a constant.
int64_t launch_block_count(const Launch *launch);
// An attribute that the host sets on some path is taken as set. 0 if the size is not a constant.
int64_t launch_cluster_size(const Term *size);
