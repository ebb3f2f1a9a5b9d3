// Answers "which threads?" by running a kernel's trace: every thread of a few blocks, on made-up inputs.
//
// What it reports has therefore happened, to the threads that the witness names. Each value is computed twice: once
// with plausible inputs, which steer the run, and once with arbitrary ones. Two addresses count as the same only if
// they agree in both, so no result rests on an unlucky stride or size.
#pragma once

#include "analyzer/model/select/launch.h"

typedef enum Certainty {
    UNSEEN,
    DOUBTFUL, // rests on something unknown
    CERTAIN,
} Certainty;

typedef struct Thread {
    int rank;      // within its block
    int64_t block; // counted along x, then y, then z
    int64_t round; // of the innermost loop, from 0
} Thread;

typedef struct Witness {
    Certainty certainty;
    const char *doubt;    // why it is doubtful
    bool is_data_indexed; // the doubt is that an index from memory may be unique
    Thread threads[2];
    int block_dim[3];
    int64_t block_count;
    int64_t offset; // in bytes, into the memory concerned
    uint32_t mask;
} Witness;

typedef enum Distance { SAME_WARP, SAME_BLOCK, OTHER_BLOCK, DISTANCE_COUNT } Distance;

// Two threads touch the same bytes, one of them writing, with no barrier between. Locks and flags are not considered.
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
    FAULT_BAD_WIDTH,         // the width is in `offset`
    FAULT_COPY_PENDING,      // thread 0 reads what thread 1 copies in `other`, and has not waited for
    FAULT_COPY_UNPUBLISHED,  // the same, where thread 1 has waited but no barrier followed
} FaultKind;

typedef struct Fault {
    FaultKind kind;
    const Event *event, *other;
    const Node *branch;
    Witness witness;
} Fault;

// The threads that were seen to reach an event.
typedef struct Reach {
    int most_in_block, most_in_warp;
    int first_thread;
    bool is_in_many_blocks;
    int64_t first_block;
    bool shares_word_across_blocks;
    bool repeats_value; // a store: several threads put the same value in the same place
    Witness lanes;      // two lanes of one warp that are there together
    Witness same_word;  // the same, with one address
} Reach;

typedef struct Sightings {
    VECTOR(Conflict) conflicts;
    VECTOR(Fault) faults;
    Reach *reach; // by event index
    int most_threads;
    int64_t most_blocks;
    bool is_cut_short; // the budget ran out before one block was run to its end
} Sightings;

// `counts_as_plain`, by event index, marks atomic accesses that are to conflict with each other all the same.
Sightings simulate(Trace *trace, const LaunchList *launches, const bool *counts_as_plain);
