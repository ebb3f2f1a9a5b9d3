// Blocks, and the strands that their threads run in.
//
// A strand is a set of threads that go through the trace in step, under a mask. A block begins as one strand, and an
// ordinary kernel never has more. When some threads must wait for an arrival that is still to come, the strand splits,
// so that the others can go on and make it.
#pragma once

#include "analyzer/model/machine/clocks.h"

typedef struct Barrier Barrier;
typedef struct Queue Queue;

enum { NAMED_BARRIERS = 16 };

// Where a thread last parted from the others.
typedef struct Departure {
    const Node *branch;
    Taint taint;
} Departure;

// What a waiting thread needs: that this many phases of the barrier are over.
typedef struct Awaited {
    Barrier *barrier;
    uint32_t phases;
} Awaited;

struct Block {
    int64_t index[3], number;
    int rank;       // in its cluster
    int first_warp; // in a clock
    bool is_last;
    Mask all, returned, halted, finished;
    int strand_count;
    int started;           // a milestone
    const Clock *common;   // what all threads knew after the last block barrier
    uint32_t barrier_time; // of that barrier
    uint32_t grid_phase;
    uint32_t doubt_time; // accesses before this time may be ordered by something that the machine did not run
    Doubts doubts;       // what that was
    const Event *barrier_after_return;
    Barrier *named[NAMED_BARRIERS], *whole[NAMED_BARRIERS]; // used with a count, and for the whole block
    Queue *queues[ENGINE_COUNT];                            // by thread; NULL until the engine is used
    // By thread.
    const Clock **known;
    Departure *departures;
    Awaited *awaited;
    uint32_t *cluster_arrivals;
    uint32_t *locks; // a bit for the address of each lock that the thread holds
};

// A branch, block or loop that a strand is inside.
typedef struct Nesting {
    const Node *node;
    Mask waiting;  // a branch: those who have yet to take the second arm. A loop: those who entered it.
    Mask gathered; // those who have got to its end, and wait there
    Taint outer_control;
    // A branch.
    int arm;
    bool is_second_turn, is_split;
    Taint taint, outer_taint;
    const Node *outer_branch;
    // A loop.
    int outer_uneven_loops, skips, allowed;
    uint32_t recent_since; // the time from which its rounds count as typical
} Nesting;

typedef struct LoopState {
    uint64_t round_started_at;
    int64_t round;
} LoopState;

typedef struct Strand {
    Block *block;
    Mask own, active;
    int first_thread, end_thread; // the range that `own` lies in
    VECTOR(Nesting) nest;
    const Node *next; // NULL at the end of a list
    bool is_waiting;  // it has begun the event at `next`
    bool is_finished;
    Taint control;
    const Node *branch; // the innermost
    Taint branch_taint;
    int uneven_loops; // how many of the loops around have lost threads, whose values must be kept
    LoopState *loops;
    Lanes **lanes; // by term id
    size_t lanes_count;
    VECTOR(const Term *) states; // the results and carried values among them
    uint64_t started_at;         // what was computed earlier belongs to another block
    uint64_t settled_at;         // the same, for what is alike in all blocks
} Strand;

// run.c: runs the current strand until it ends or has to wait. Returns whether it got anywhere.
bool run_strand(Machine *machine);
Nesting *enter_nesting(Machine *machine, const Node *node);
// Does again what a barrier, a warp sync, a commit or a wait for copies does, in the active threads.
void repeat_ordering(Machine *machine, const Event *event);

// rounds.c
void enter_loop(Machine *machine, const Node *node);
// At the end of the body. Returns whether the loop goes round again.
bool next_round(Machine *machine, Nesting *loop);

// schedule.c
// Readies the first strand, in which terms can be evaluated while the launch is being settled.
void reset_strands(Machine *machine);
// Runs the cluster that the block is in. With no clusters, that is the block alone.
void run_cluster(Machine *machine, const int64_t index[3], bool is_last);
