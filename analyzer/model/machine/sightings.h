// What runs of a kernel saw. All of it has happened, to the threads that the witness names; none of it is judged yet.
#pragma once

#include "analyzer/model/machine/doubts.h"
#include "analyzer/model/trace/trace.h"

typedef struct Thread {
    int rank;      // within its block
    int64_t block; // counted along x, then y, then z
    int64_t round; // of the innermost loop, from 0
} Thread;

typedef struct Witness {
    bool is_seen;
    Doubts doubts;
    Thread threads[2];
    int block_dim[3];
    int64_t block_count;
    int64_t offset; // in bytes, into the memory concerned
    uint32_t mask;
    bool shares_no_lock; // the kernel has locks, and the two threads held none at the same address
    bool lacks_signal;   // neither thread's block has read a flag at an address that the other's wrote
    bool has_roles;      // warps of the block were doing different jobs
} Witness;

static inline bool witness_is_sure(const Witness *witness) {
    return witness->is_seen && !witness->doubts;
}

// Orders witnesses: the higher one is the one to keep.
static inline int witness_strength(const Witness *witness) {
    return !witness->is_seen ? 0 : (witness->doubts ? 2 : 4) + (witness->shares_no_lock || witness->lacks_signal);
}

static inline void keep_stronger(Witness *known, const Witness *seen) {
    if (witness_strength(seen) > witness_strength(known))
        *known = *seen;
}

typedef enum Distance { SAME_WARP, SAME_BLOCK, OTHER_BLOCK, DISTANCE_COUNT } Distance;

// Two threads touch the same bytes, one of them writing, and no barrier of any kind orders them.
typedef struct Conflict {
    const Event *first, *second;
    Witness at[DISTANCE_COUNT];
} Conflict;

typedef enum FaultKind {
    FAULT_BARRIER_SKIPPED,      // thread 0 arrives; `branch` sent thread 1 elsewhere
    FAULT_BARRIER_AFTER_RETURN, // thread 1 returned at `branch`
    FAULT_SLOT_OF_RETURNED,     // in `other`, thread 0 reads what thread 1 would have written had it not returned
    FAULT_MASK_OMITS_CALLER,
    FAULT_MASK_NAMES_ABSENT, // `branch` sent thread 1 elsewhere
    FAULT_SOURCE_ABSENT,     // thread 0 shuffles from thread 1, and `other` stores the result
    FAULT_MASK_BY_CHANCE,    // the mask is the result of `other`, an __activemask() in divergent code
    FAULT_BAD_WIDTH,         // the width is in `offset`
    FAULT_COPY_PENDING,      // thread 0 touches what `other`, started by thread 1, still uses
    FAULT_COPY_UNPUBLISHED,  // the same, where somebody has waited for it but thread 0 is not ordered after that
    FAULT_WRITE_UNFENCED,    // thread 0's engine reads what thread 1 wrote in `other`, with no proxy fence between
    FAULT_READ_UNFENCED,     // thread 0's engine overwrites what thread 1 read in `other`, likewise
    FAULT_PEER_NOT_STARTED,  // thread 0 touches the shared memory of thread 1's block
    FAULT_PEER_EXITED,
    FAULT_BARRIER_OVERWRITTEN, // the copy writes over the mbarrier that counts it, which `other` set up
    FAULT_DEADLOCK,            // `waiters` says who waits for what
    FAULT_LEFT_BEHIND,         // thread 0 waits for a phase, and the next one can end without it, in `other`
    FAULT_WRONG_PHASE,         // thread 0's arrival can be counted in the phase before, which `other` ended
} FaultKind;

// A thread at a barrier of any kind, and the state of that barrier.
typedef struct Waiter {
    const Event *event;
    Thread thread;
    int threads;               // how many wait with it
    int64_t offset;            // of an mbarrier in its variable; a named barrier's number
    int stage;                 // among the mbarriers that one statement initializes; -1 if there is only this one
    int64_t phase;             // from 0
    int64_t expected, lacking; // arrivals in that phase
    int64_t bytes;             // expected and not delivered; negative if too many came
    const Event *init;         // of an mbarrier; NULL if there was none
    const Event *arrival;      // the latest on it, if any
} Waiter;

typedef VECTOR(Waiter) WaiterList;

typedef struct Fault {
    FaultKind kind;
    const Event *event, *other;
    const Node *branch;
    Witness witness;
    const Event *handback;  // the last thing that thread 1 did to let thread 0 go on, if that is known
    bool is_handback_early; // it came in the same round as thread 1's access
    WaiterList waiters;
} Fault;

// The threads that were seen to reach an event.
typedef struct Reach {
    int most_in_block, most_in_warp;
    int first_thread;
    bool is_in_later_round; // than the first of its loop
    bool is_in_many_blocks;
    bool is_in_many_blocks_of_one_run; // the last block of each grid is not
    int64_t first_block;
    bool is_reached;
    bool is_unforced;    // some run got here with no arm forced on the way
    bool is_located;     // an access: its address was worked out, and compared with the others
    bool is_dead;        // no run got here, and none can under any launch
    bool needs_checking; // it synchronizes, or touches memory that the kernel may also write
    bool shares_word_across_blocks;
    bool repeats_value;            // a store: several threads put the same value in the same place
    bool precedes_dependency_wait; // some thread ran it with no EVENT_DEPENDENCY_WAIT ordered before it
    uint64_t runs;                 // a bit for each RunRecord that got here
    const Term *unknown_part;      // of its address
    const Event *ordered_after,
        *ordered_by;   // one access by another thread that would conflict, and what keeps it apart
    Witness lanes;     // two lanes of one warp that are there together
    Witness same_word; // the same, with one address
} Reach;

// One of the first runs, as `why` tells it.
typedef struct RunRecord {
    const Event *launch; // NULL if none is visible
    int64_t block_dim[3], grid_dim[3];
    const char *inputs; // "n = 1024, mode = 3"
} RunRecord;

typedef struct Sightings {
    VECTOR(Conflict) conflicts;
    VECTOR(Fault) faults;
    VECTOR(RunRecord) runs;
    Reach *reach; // by event index
    int most_threads;
    int64_t most_blocks;
    int64_t work;      // of all runs
    bool is_cut_short; // the budget ran out before some launch had one block run to its end
} Sightings;
