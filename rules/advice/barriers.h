// Chooses barriers: the fewest that stand between some pairs of accesses, outside loops where they can be, each the
// narrowest that serves, and none where only some of its threads would come.
#pragma once

#include "rules/advice/slots.h"

// One thread's `first` must be over before another's `second`.
typedef struct Demand {
    const Event *first, *second;
    const Loop *loop; // that is gone round in between, or NULL
    bool is_within_warp;
} Demand;

typedef VECTOR(Demand) DemandList;

// Proposes a few ways to meet all the demands. Those in `wishes` only decide between places that are as good.
void propose_barriers(const Adviser *adviser, const DemandList *demands, const DemandList *wishes);
// The same for one pair, with `prelude` before the barrier if it has any code.
void propose_barrier_between(const Adviser *adviser, const Event *first, const Event *second, Addition prelude);

// named_barriers.c

// A statement by which just the warps that get to the slot wait for each other, or NULL if none can be written.
const char *named_barrier_for(const Adviser *adviser, const Slot *slot, const Node *branch);
// Do warps have jobs of their own, and wait for each other by other means than a barrier of the block?
bool has_warp_roles(const Kernel *kernel);

// early_reads.c

// Can the read be made into a new local before the statement, whose own part then uses that local?
bool can_read_early(const Adviser *adviser, const Event *read, const Statement *statement);
void rewrite_early_read(const Adviser *adviser, Rewrite *rewrite, const Event *read, const Statement *statement);
