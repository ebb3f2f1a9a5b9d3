// The state of a simulation. Private to this folder.
#pragma once

#include "analyzer/model/machine/simulation.h"

enum { WARP = 32, MOST_THREADS = 1024, MOST_WARPS = MOST_THREADS / WARP, TILE_LEVELS = 11 };

typedef struct Mask {
    uint32_t warps[MOST_WARPS];
} Mask;

static inline bool mask_has(const Mask *mask, int thread) {
    return mask->warps[thread / WARP] >> (thread % WARP) & 1;
}

static inline void mask_add(Mask *mask, int thread) {
    mask->warps[thread / WARP] |= 1U << (thread % WARP);
}

// The first thread from `from` on, or -1.
static inline int mask_next(const Mask *mask, int from) {
    for (int warp = from / WARP; warp < MOST_WARPS; warp++) {
        uint32_t bits = warp == from / WARP ? mask->warps[warp] & (UINT32_MAX << (from % WARP)) : mask->warps[warp];
        if (bits)
            return warp * WARP + __builtin_ctz(bits);
    }
    return -1;
}

static inline bool mask_is_empty(const Mask *mask) {
    return mask_next(mask, 0) < 0;
}

static inline Mask mask_union(Mask first, const Mask *second) {
    for (int warp = 0; warp < MOST_WARPS; warp++)
        first.warps[warp] |= second->warps[warp];
    return first;
}

static inline Mask mask_without(Mask first, const Mask *second) {
    for (int warp = 0; warp < MOST_WARPS; warp++)
        first.warps[warp] &= ~second->warps[warp];
    return first;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `thread` is a declarator
#define FOR_THREADS(thread, mask)                                                                                      \
    for (int thread = mask_next((mask), 0); (thread) >= 0; (thread) = mask_next((mask), (thread) + 1))
// NOLINTEND(bugprone-macro-parentheses)

// What a value was computed from.
typedef uint64_t Taint;
enum {
    TAINT_DATA = 1,     // made-up contents of memory
    TAINT_GUESS = 2,    // something that was not understood
    TAINT_UNLUCKY = 4,  // an unknown that was given a small or special value
    TAINT_AXIS = 8,     // threadIdx.x; the next two bits are y and z
    TAINT_RELAYED = 64, // made-up data that each thread got from its own slot of shared memory
    TAINT_DRAWN = 128,  // the result of an atomic, which other threads cannot get too
    FIRST_INPUT_BIT = 8,
};
#define TAINT_INPUTS (UINT64_MAX << FIRST_INPUT_BIT)

// A term's value in every thread of the block.
typedef struct Lanes {
    int64_t *value;
    int64_t *shadow; // the same computation on arbitrary inputs; equals `value` where there is no difference
    int spread;      // 0 if all threads share element 0, else -1
    int capacity;
    Taint taint;
    uint64_t computed_at;
    Mask *undefined; // threads whose value came from a lane that took no part in a shuffle; usually NULL
    const Event *undefined_by;
    int64_t *storage;
    int64_t one[2];
} Lanes;

static inline int64_t lane_value(const Lanes *lanes, int thread) {
    return lanes->value[thread & lanes->spread];
}

static inline int64_t lane_shadow(const Lanes *lanes, int thread) {
    return lanes->shadow[thread & lanes->spread];
}

// How a scenario makes up what is unknown.
typedef enum Style {
    STYLE_ROUND,  // equal powers of two; memory holds small numbers
    STYLE_RAGGED, // rising, and no multiples of the block; memory holds rising offsets
    STYLE_MIXED,  // falling multiples of 32; memory holds all sorts
    STYLE_COUNT,
} Style;

// A value that a scenario fixes for an input, a load or a condition.
typedef struct Setting {
    const Term *term;
    int64_t value;
    bool is_pinned;    // taken as known, so it has no separate shadow
    bool is_unlucky;   // chosen only to reach some code
    bool is_shortened; // made smaller, to keep the grid in bounds
    bool is_partial;   // for about half of the addresses that a load reads, or of the numbers that a condition compares
    bool is_forced;    // the term is a condition, which is taken to come out this way
} Setting;

// Picks the half that a partial setting holds for.
static inline bool is_in_chosen_half(int64_t first, int64_t second) {
    return hash_pair((uint64_t)first, (uint64_t)second) >> 20 & 1;
}

typedef VECTOR(Setting) SettingList;

typedef struct Scenario {
    const Launch *launch;
    Style style;
    int shrinks;           // how often the unknown sizes were made smaller, to keep accesses inside their arrays
    int64_t axis_limit[3]; // on unknown block sizes; 0 if none
    int64_t block_size;    // to assume along x, in place of what the kernel suggests; 0 if none
    SettingList settings;
} Scenario;

typedef struct NodePlan {
    bool matters;
    bool escapes;     // some leave inside goes to a place outside
    bool ends_thread; // a leave after which the thread does nothing more
    bool has_sync;    // a barrier, a warp sync or a wait for copies inside
    bool has_work[2]; // a branch: events in each arm
    bool was_taken[2];
    int attempts;           // to reach an arm that was never taken
    uint64_t attempted_in;  // the run of the last attempt
    int height;             // how deeply loops nest inside
    int rounds;             // a loop: how many are run before it skips ahead
    TermList steps;         // per carried value; NULL where that has no constant step
    TermList counted_exits; // conditions that end the loop, and depend only on its counters
    bool has_data_exit;
    Lanes *set_aside; // the carried values of the next round
    uint64_t round_started_at;
    int64_t round;
    Mask *left; // the threads that have jumped to its end
} NodePlan;

typedef struct EventPlan {
    bool tracks_value, wants_value;
    bool is_watched;         // its address may conflict with another's
    Witness absent_source;   // of a shuffle, the last time that it had one
    int64_t lowest, highest; // addresses seen in this run
} EventPlan;

typedef struct Word Word;

// A conflict as one run saw it.
typedef struct Collision {
    Conflict conflict;
    Witness weak[DISTANCE_COUNT]; // where the addresses agreed only under the plausible inputs
    bool is_data_indexed;         // and one of them was indexed by a value from memory
    const Event *direct;          // the other, if it was not
} Collision;

// A setting under which a later run would take an arm of a branch.
typedef struct Proposal {
    Setting setting;
    const Node *branch;
    int arm;
} Proposal;

// A proposal that a later run may follow.
typedef struct Lead {
    Proposal proposal;
    const Scenario *origin; // of the run that got as far as the branch
    int tries;
    bool has_joined; // it was followed along with a better one
} Lead;

typedef struct Frontier {
    VECTOR(Lead) leads;
    Proposal last;      // that was followed, until the next run has shown where it led
    SettingList proven; // the settings that did lead into their arms, and on from there
} Frontier;

// What a run found. It is kept only if the run turns out plausible.
typedef struct Run {
    Arena *arena;
    Word *words;
    size_t word_count, word_capacity;
    Map collision_of, fault_of;
    VECTOR(Collision *) collisions;
    Collision *last_collision;
    VECTOR(Fault *) faults;
    Reach *reach;
    Map overrun; // the objects that were accessed out of bounds
    Taint overrun_taint;
    bool has_overrun, is_overrun_ours;
    bool broke_assumption;
    const Node *broken_by;
    bool has_absent_source; // so what is stored matters, to see whether that lane's value is used
    bool needs_values;      // a store's value turned out to matter, so the run must be repeated
    VECTOR(Proposal) proposals;
} Run;

typedef struct Departure {
    const Node *branch;
    Taint taint;
} Departure;

// One block on its way through the trace.
typedef struct Block {
    int64_t index[3], number;
    bool is_last;
    Mask all, active, returned, halted;
    Taint control;
    const Node *branch; // the innermost
    Taint branch_taint;
    int uneven_loops; // how many of the loops around have lost threads, whose values must be kept
    uint32_t time, barrier_time, doubt_time, grid_phase;
    const Event *doubt;
    const Event *barrier_after_return;
    bool has_tile_syncs, has_lane_syncs;
    uint32_t tile_time[2 * MOST_THREADS]; // a binary heap of tiles; leaf MOST_THREADS + t is thread t
    Departure departures[MOST_THREADS];
    struct {
        uint32_t committed, awaited, published, published_in_warp;
    } copies[MOST_THREADS];
} Block;

typedef struct Simulator {
    Trace *trace;
    Arena *arena;
    const bool *counts_as_plain;
    // The plan.
    NodePlan *nodes;
    EventPlan *events;
    Map term_matters;
    Map stores_of_base, tracked_bases;
    bool reads_thread_axis[3], reads_block_axis[3];
    bool has_global_writes;
    // The scenario.
    const Scenario *scenario;
    SettingList settings;
    Map binding; // a parameter's term to the argument's
    Map input_numbers;
    int64_t magnitude, shared_bytes;
    int64_t block_dim[3], grid_dim[3];
    bool is_axis_assumed[3];
    bool is_size_arbitrary; // nothing in the kernel suggested the assumed size
    int thread_count;
    int shared_windows;
    // The run.
    Lanes *lanes;
    size_t lanes_count;
    uint64_t clock, run_started_at, block_started_at;
    int64_t work;
    bool has_finished_block;
    Run run;
    Block block;
    uint32_t (*lane_time)[WARP]; // when each thread last synchronized with each lane of its warp
} Simulator;

// Shared objects lie low, as their 32-bit addresses must survive conversion; every other base gets a window above.
enum { SHARED_WINDOW_BITS = 24, SHARED_WINDOWS = 120, GLOBAL_WINDOW_BITS = 40 };

static inline bool is_shared_address(int64_t address) {
    return address >= 1 << SHARED_WINDOW_BITS && address < (int64_t)(SHARED_WINDOWS + 1) << SHARED_WINDOW_BITS;
}

static inline int64_t offset_in_window(int64_t address) {
    int64_t window = (int64_t)1 << (is_shared_address(address) ? SHARED_WINDOW_BITS : GLOBAL_WINDOW_BITS);
    return (address & (window - 1)) - (is_shared_address(address) ? 0 : window / 2);
}

static inline int64_t global_window(uint64_t number) {
    return (int64_t)((number % (1 << 22) + 1) << GLOBAL_WINDOW_BITS | (uint64_t)1 << (GLOBAL_WINDOW_BITS - 1));
}

// plan.c
void plan_kernel(Simulator *simulator);
void plan_launch(Simulator *simulator, const Launch *launch);
void plan_track_value(Simulator *simulator, const Event *store);
void plan_loops(Simulator *simulator);

// inputs.c
const Setting *find_setting(const SettingList *settings, const Term *term);
void evaluate_input(Simulator *simulator, const Term *input, Lanes *lanes);
int64_t make_up_data(const Simulator *simulator, Shape shape, int64_t address);
int64_t arbitrary_value(Shape shape, uint64_t seed);
// Looks for one value of an input or a load that gives the condition the wanted truth in that thread.
bool find_setting_for(Simulator *simulator, Term *condition, bool wanted, int thread, Setting *found);
// The same for a comparison of each thread's own input data with a bound, which made-up data may never meet.
bool find_rare_datum(Simulator *simulator, Term *condition, bool wanted, int thread, Setting *found);

// shape.c
void settle_launch(Simulator *simulator);

// lanes.c
const Lanes *lanes_of(Simulator *simulator, const Term *term);
void lanes_forget_all(Simulator *simulator);
void lanes_set_uniform(Lanes *lanes, int64_t value, int64_t shadow, Taint taint);
// Makes room for a value and a shadow per thread, with what they held unchanged if `keeps`.
void lanes_spread(Simulator *simulator, Lanes *lanes, bool keeps);
// Gives a result or a carried value its value in the active threads.
void lanes_assign(Simulator *simulator, Lanes *target, const Lanes *source);
// Readies a result to be written thread by thread, and afterwards notices if it is uniform.
Lanes *result_begin(Simulator *simulator, const Event *event, Taint taint);
void result_end(Simulator *simulator, Lanes *result);
void lanes_mark_undefined(Simulator *simulator, Lanes *lanes, int thread, const Event *shuffle);

// run.c
void run_nodes(Simulator *simulator, const Node *first);
void run_block(Simulator *simulator, const int64_t index[3], bool is_last);
bool is_over_budget(const Simulator *simulator);
// detours.c
void note_arms(Simulator *simulator, const Node *branch, const Lanes *condition, const Mask arms[2]);
// frontier.c
// Adds the proposals of the last run.
void frontier_extend(Simulator *simulator, Frontier *frontier);
// Returns about how many events the detour may get to, or 0 if no arm is left to try. `reach` is by event index, over
// all runs so far.
int64_t frontier_plan_detour(Simulator *simulator, Frontier *frontier, const Reach *reach, Scenario *detour);
// Adds to the scenario all that the detours found to work. Returns false if one of them has run that already.
bool frontier_plan_tour(Simulator *simulator, const Frontier *frontier, Scenario *tour);
// rounds.c
void run_loop(Simulator *simulator, const Node *node);

// record.c
Witness make_witness(const Simulator *simulator, const Event *event, int first, int second, Taint taint);
void record_fault(Simulator *simulator, Fault fault);
void record_reach(Simulator *simulator, const Event *event);

// accesses.c, history.c
void run_access(Simulator *simulator, const Event *event);

typedef struct Touch Touch;

struct Word {
    int64_t address; // of its first byte; 0 if the slot is free
    Touch *touches;
    int64_t written_in; // 1 + the block that last wrote it
    // The last value stored that starts in this word.
    const Event *stored_by;
    int64_t value, shadow;
    Taint taint;
    int64_t stored_at;
    int stored_size;
    uint32_t block;
    const Event *undefined_by;
    // The store that a thread would have made here, had it not returned.
    const Event *missed_store;
    int missed_thread;
};

// One access by one thread.
struct Touch {
    Touch *next;
    const Event *event;
    int64_t block, round;
    uint64_t value; // a hash of what was stored
    Taint taint;    // of the address
    uint32_t time, grid_phase, copy_group;
    uint32_t skew; // the shadow address less the address
    int16_t thread;
    uint8_t bytes;
    bool is_guessed;     // whether the thread gets here rests on a guess
    bool is_unused;      // a load, whose value this thread drops
    bool is_by_everyone; // all threads of the block store the same value here
    bool has_value, is_value_guessed;
};

Word *find_word(Simulator *simulator, int64_t address, bool creates);
void history_add(Simulator *simulator, int64_t address, int64_t size, Touch touch);

// uniqueness.c
bool is_guarded_by_search(const Simulator *simulator, const Event *store);

// collectives.c
void run_barrier(Simulator *simulator, const Event *event);
void run_collective(Simulator *simulator, const Event *event);
void run_copy_control(Simulator *simulator, const Event *event);
void synchronize_block(Simulator *simulator);
bool are_synchronized(const Simulator *simulator, int earlier, uint32_t time, int later);
