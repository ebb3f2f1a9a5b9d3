// Objects that count arrivals in phases: the block's barrier, named barriers, the cluster's barrier and mbarriers.
#pragma once

#include "analyzer/model/machine/sightings.h"
#include "analyzer/model/machine/strand.h"

typedef struct Arrival {
    const Event *event;
    const Block *block;
    Mask threads;
    uint32_t time;
} Arrival;

// Threads that got past a wait for one phase.
typedef struct Passage {
    const Event *event;
    const Block *block;
    Thread thread; // the first of a warp
    uint32_t time;
} Passage;

typedef struct Phase {
    const Clock *clock; // what its arrivals have published
    VECTOR(Arrival) arrivals;
    VECTOR(Passage) passages;
    bool has_copies;
    int64_t expected_bytes;
    VECTOR(const Event *) boxes; // the copies of unknown size that count on it, and where each goes
    VECTOR(int64_t) box_addresses;
} Phase;

struct Barrier {
    int64_t address; // of an mbarrier; a named barrier's number
    int milestone;   // 1 once it is known to be set up, and 1 more for each phase that is known to be over
    bool is_unsure;  // its count is not known, so waits on it pass, and order nothing for certain
    int64_t expected, pending, bytes;
    VECTOR(Phase *) phases; // the last one is open
    // Of the block's or the cluster's barrier: who has arrived in the open phase, by rank.
    Mask *arrived;
    // Of an mbarrier.
    const Event *init, *early_use;
    Thread initialiser, early_user;
    int stage; // as in Waiter
    const Block *init_block;
    const Strand *user;
    uint32_t init_time;
};

// phases.c
Barrier *new_barrier(Machine *machine, int64_t address);
static inline uint32_t phases_over(const Barrier *barrier) {
    return (uint32_t)barrier->phases.count - 1;
}
static inline Phase *open_phase(const Barrier *barrier) {
    return barrier->phases.items[barrier->phases.count - 1];
}
// How many phases some lane of the thread's warp knows to be over, whatever the schedule.
uint32_t phases_known(const Machine *machine, const Barrier *barrier, int thread);
// Adds threads of the running block to the open phase.
void add_arrival(Machine *machine, Barrier *barrier, const Event *event, const Mask *threads, bool publishes);
// Reports an arrival that another schedule would count in the phase before.
void check_arrival_order(Machine *machine, Barrier *barrier, const Event *event, int thread);
void end_phase(Machine *machine, Barrier *barrier);
// The active threads whose barrier is not yet over.
Mask threads_still_waiting(const Strand *strand);
// Lets the active threads through the barriers that they awaited.
void pass_barriers(Machine *machine, const Event *event);
Waiter describe_waiter(const Barrier *barrier, const Event *event, Thread thread, uint32_t phase);

// barriers.c. These two and arrive_at_mbarrier return whether the threads now wait.
bool arrive_at_barrier(Machine *machine, const Event *event);
bool arrive_at_named_barrier(Machine *machine, const Event *event);
bool arrive_at_cluster_barrier(Machine *machine, const Event *event);
// Threads that have ended are no longer waited for. Returns whether that ended a phase.
bool release_full_barriers(Machine *machine);
void give_barrier_result(Machine *machine, const Event *event);
void synchronize_block(Machine *machine);

// mbarriers.c
bool arrive_at_mbarrier(Machine *machine, const Event *event);
// Delivers a copy's bytes, or -1 where their number is not known. Returns the phase that they count in.
Awaited deliver_bytes(Machine *machine, const Event *copy, int thread, int64_t barrier_address, int64_t destination,
                      int64_t bytes);
// Ends the phases that wait only for copies of unknown size. Returns whether there were any.
bool complete_boxes(Machine *machine);

// peers.c: is the block there while another touches its shared memory?
// Returns false if the cluster has no such block.
bool note_remote_access(Machine *machine, const Event *event, int thread, int64_t address, Awaited completion);
void check_peer_exits(Machine *machine);
