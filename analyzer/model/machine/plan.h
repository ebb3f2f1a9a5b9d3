// What a machine works out about a trace before it runs it, and what it notes about each part over all runs.
#pragma once

#include "analyzer/model/machine/lanes.h"
#include "analyzer/model/machine/sightings.h"
#include "analyzer/model/select/launch.h"

typedef struct NodePlan {
    bool matters;
    bool escapes;     // some leave inside goes to a place outside
    bool ends_thread; // a leave after which the thread does nothing more
    bool has_sync;    // a barrier, a warp sync or a wait for copies inside
    bool has_barrier;
    bool has_phases; // an arrival or a wait inside, whose partner may be anywhere in the kernel
    bool arm_has_phases[2];
    bool has_work[2]; // a branch: events in each arm
    bool was_taken[2];
    Taint seen_taint;      // a branch: all that its condition has rested on
    int attempts;          // to reach an arm that was never taken
    uint64_t attempted_in; // the run of the last attempt
    int height;            // how deeply loops nest inside
    int loop_number;       // among the trace's loops
    int rounds;            // a loop: how many are run before it skips ahead
    bool has_come_round;   // its body has been run twice in a row
    bool has_left_rounds_out;
    TermList steps;         // per carried value; NULL where that has no constant step
    bool *is_ring;          // per carried value: it goes round a few values, whatever else the loop does
    TermList counted_exits; // conditions that end the loop, and depend only on its counters
    bool has_data_exit;
    Lanes *set_aside; // the carried values of the next round
} NodePlan;

typedef struct EventPlan {
    bool tracks_value, wants_value;
    bool is_watched;             // its address may conflict with another's
    bool is_also_read_elsewhere; // a load, from an array that another load reads at another place

    bool is_scattered, has_met_small_indices; // its index is data; and the data was such that indices collide
    bool is_polled;                           // a test of an mbarrier that its loop repeats until it succeeds
    Witness absent_source;                    // of a shuffle, the last time that it had one
    int64_t lowest, highest;                  // addresses seen in this run
    int64_t starts[2];                        // the lowest in blocks 0 and 1
    // Of an event that orders: when it last ran, and in which threads.
    uint32_t last_time;
    Mask *last_threads;
} EventPlan;

typedef struct Plan {
    NodePlan *nodes;
    EventPlan *events;
    Map term_matters;
    TermList delicate;        // operations for which a made-up size is no sensible operand
    TermList parameter_tests; // those that compare a template parameter with a constant
    Map stores_of_base, tracked_bases;
    Map binding; // a parameter's term to the launch's argument
    bool reads_thread_axis[3], reads_block_axis[3];
    Term *grid_width; // a template parameter that the kernel takes for the number of blocks along x, if any
    bool has_global_writes;
    bool uses_cluster;    // it synchronizes with its cluster, or reads its place in it
    bool has_async_proxy; // bulk copies or matrix instructions
    bool has_cluster_barrier, has_mbarriers, has_spans, has_dependency_wait;
} Plan;

void plan_kernel(Machine *machine);
void plan_launch(Machine *machine, const Launch *launch);
void plan_track_value(Machine *machine, const Event *store);
void plan_loops(Machine *machine);

// A write through a pointer that was not understood may go anywhere.
static inline bool is_stray_access(const Event *event) {
    return event_writes(event) && event->space != SPACE_SHARED && event->space != SPACE_LOCAL &&
           (event->space == SPACE_UNKNOWN || !event->address->base);
}

static inline bool event_uses_async_proxy(const Event *event) {
    return event_is_async(event) && event->space == SPACE_SHARED &&
           (event->engine == ENGINE_BULK || event->engine == ENGINE_WGMMA || event->engine == ENGINE_TCGEN);
}
