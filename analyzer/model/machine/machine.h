// Runs a kernel's trace exactly, under one scenario: every thread of a few blocks, on made-up inputs.
//
// One schedule is run: each strand goes on until it has to wait. That is nearly enough, because order is tracked with
// clocks and not read off the schedule, and because each wait and arrival is checked for whether another schedule could
// have put it in a different phase. WEFT (Sharma, Bauer and Aiken, PLDI 2015) argues this for named barriers.
#pragma once

#include "analyzer/model/idioms/idioms.h"
#include "analyzer/model/machine/addresses.h"
#include "analyzer/model/machine/barriers.h"
#include "analyzer/model/machine/memory.h"
#include "analyzer/model/machine/plan.h"
#include "analyzer/model/machine/scenario.h"

typedef struct ProxyFence ProxyFence;
typedef struct RemoteAccess RemoteAccess;
typedef struct FlagUse FlagUse;
typedef struct Boxes Boxes;

// What was running when the time was advanced.
typedef struct Moment {
    const Event *event;
    int64_t round;
} Moment;

// The blocks that are running together, and what they share.
typedef struct Cluster {
    Block *blocks[MOST_CLUSTER_BLOCKS];
    uint32_t started_at;
    VECTOR(Strand *) strands;
    Barrier *barrier;
    Map mbarrier_at;
    VECTOR(Barrier *) mbarriers;
    VECTOR(Span *) spans;
    Map span_of;
    VECTOR(ProxyFence *) fences;
    VECTOR(RemoteAccess *) remote_accesses;
    Map remote_access_of;
    uint64_t touched_lines[TOUCHED_LINES / 64]; // a bit for each line, by a hash of its address
    int dependency;                             // a milestone: the kernel before this one is complete
    Doubts sync_doubts;                         // about whether the arrivals and waits so far were the real ones
    bool shares_mbarriers;                      // some mbarrier has been used by two strands
    bool is_derailed;                           // it has deadlocked, and goes on only so that the rest is reached
    bool is_stuck;                              // it cannot go on, perhaps only because of what was made up or left out
} Cluster;

// The state of one run, and what it found.
typedef struct Run {
    Arena *arena;
    VECTOR(Moment) moments; // by time
    int live_blocks, milestones;
    int64_t started_at_work;
    Word *words;
    size_t word_count, word_capacity;
    Map collision_of, fault_of;
    VECTOR(Collision *) collisions;
    Collision *last_collision;
    VECTOR(Fault *) faults;
    Reach *reach;
    VECTOR(FlagUse *) flag_uses;
    Map flag_use_of;
    Map members; // of the records that were stored
    // Signs that the scenario is not a plausible one.
    Map overrun; // the objects that were accessed out of bounds
    Taint overrun_taint;
    bool has_overrun;
    const Event *broken_assertion;
    const Node *broken_by;
    Thread breaker;
    int64_t breaker_block[3];
    TermList zero_divisors; // that came out as 0 in every thread
    Taint long_loop_taint;  // of the bounds of loops with phases that had too many rounds to run
    bool reaches_beyond_cluster;
    bool has_protocol_fault;
    // Reasons to repeat the run.
    bool has_absent_source; // so what is stored matters, to see whether that lane's value is used
    bool needs_values;      // a store's value turned out to matter
} Run;

// Lets the search see each branch as it is taken. `arms` holds the threads that go each way.
typedef void BranchWatcher(void *context, const Node *branch, const Lanes *condition, const Mask arms[2]);

struct Machine {
    Trace *trace;
    Arena *arena;
    const Sync *sync;
    Plan plan;
    BranchWatcher *watcher;
    void *watcher_context;
    // The scenario, as it was settled.
    const Scenario *scenario;
    SettingList settings;
    Map input_numbers;
    VECTOR(const Term *) inputs; // by number
    int64_t magnitude, shared_bytes;
    int64_t block_dim[3], grid_dim[3], cluster_dim[3];
    bool is_axis_assumed[3], is_cluster_assumed;
    bool is_size_arbitrary; // nothing in the kernel suggested the assumed size
    int thread_count;
    Map window_of; // shared objects
    Boxes *boxes;
    // The run.
    VECTOR(Strand *) spare_strands; // all that were ever made; the running ones come first
    uint64_t clock, run_started_at; // tell when a term's value is out of date
    int64_t work, budget;           // in units of about ten nanoseconds
    Run run;
    Cluster cluster;
    Block *block;
    Strand *strand;
    const Event *event;
    Map late_uses; // by a load and a later event: the answer of is_unused_until
};

static inline int warps_in_block(const Machine *machine) {
    return (machine->thread_count + WARP - 1) / WARP;
}

static inline uint32_t current_time(const Machine *machine) {
    return (uint32_t)machine->run.moments.count;
}

static inline LoopState *state_of_loop(const Machine *machine, const Loop *loop) {
    return &machine->strand->loops[machine->plan.nodes[loop->node->id].loop_number];
}

static inline int64_t round_of(const Machine *machine, const Event *event) {
    return event->loop ? state_of_loop(machine, event->loop)->round : 0;
}

// Is the access, made by that thread at that time, ordered before what a thread of the running block does now?
static inline bool is_ordered(const Machine *machine, const Block *block, int thread, uint32_t time, int later) {
    return (block == machine->block && (thread == later || time < block->barrier_time)) ||
           (time >= machine->cluster.started_at && time < clock_time(machine->block->known[later], block, thread));
}

static inline bool is_over_budget(const Machine *machine) {
    return machine->work > machine->budget;
}

// record.c
uint32_t advance_time(Machine *machine);
Doubts doubts_of_path(Taint control);
// What may have ordered an access at that time before the present, though the machine did not see it.
Doubts doubts_since(const Machine *machine, const Block *block, uint32_t time);
// Notes that something unseen may order all that the running block has done so far.
void doubt_order(Machine *machine, Doubt doubt);
Witness make_witness(const Machine *machine, const Event *event, int first, int second, Taint taint);
void record_fault(Machine *machine, Fault fault);
void record_reach(Machine *machine, const Event *event);
// Notes which part of a term made the event's place unknown.
void record_unknown_address(Machine *machine, const Event *event, const Term *term);
// Notes, for `why`, what orders two touches that would otherwise conflict.
void record_order(Machine *machine, const Touch *earlier, const Touch *later);

// members.c
void remember_members(Machine *machine, const Term *record, const Mask *threads);
// Gives the thread's element of `lanes` that member of the record, and returns true, if it is known.
bool recall_member(const Machine *machine, int64_t record, int64_t offset, Shape shape, Lanes *lanes, int thread);

// collectives.c
void run_collective(Machine *machine, const Event *event);
// Gives each thread of a group the value that the whole group computes together.
void reduce_group(const Event *event, const Lanes *value, const Mask *group, Lanes *result);
int tile_size(Machine *machine, const Term *width);
