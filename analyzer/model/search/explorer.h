// The state of the search under one launch. Private to this folder.
#pragma once

#include "analyzer/model/search/guesses.h"
#include "analyzer/model/search/solver.h"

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
    VECTOR(Proposal) proposals; // of the last run
    VECTOR(Lead) leads;
    Proposal last;      // that was followed, until the next run has shown where it led
    SettingList proven; // the settings that did lead into their arms, and on from there
} Frontier;

// What the runs of this launch have shown of a branch.
typedef struct BranchRecord {
    bool is_reached;
    bool skips_sync[2]; // threads in that arm miss a barrier that the others pass
    bool is_taken_in_later_round[2];
    bool is_possible[2]; // false if no inputs can send a thread into that arm
} BranchRecord;

typedef struct Evidence Evidence;

typedef struct Explorer {
    Machine *machine;
    Solver *solver;
    Sightings *sightings;
    const Launch *launch;
    Scenario first;         // the first plausible one
    int64_t generous_until; // once this much work is done, only the runs that matter most are still made
    int64_t asks_until;     // the same for the solver's goals
    int questions;
    Map evidence_of;
    VECTOR(Evidence *) evidence;
    VECTOR(Fault) faults;
    Map faulty_events, faults_in_small_block;
    Reach *in_small_block; // by event index; NULL unless a small block is run
    Frontier frontier;
    VECTOR(Scenario) fruitful;   // the detours that showed something new
    BranchRecord *branches;      // by node id
    TermList met_conditions;     // those of the host that the first scenario meets, and that so every detour must
    TermList shape_conditions;   // those that test what the block's shape is made of
    const Scenario **reached_in; // by event index: the first that got there under this launch
    bool *is_dead;               // under this launch, by event index
    bool tracks_all_values, has_finished_block;
} Explorer;

typedef enum Effort {
    EFFORT_FIRST_BLOCK,
    EFFORT_THOROUGH,    // also the blocks that may collide with it
    EFFORT_SMALL_BLOCK, // only to see which findings remain in a small block
} Effort;

// runs.c: runs a scenario, adjusting it until it is plausible, and keeps what it saw.
void explore(Explorer *explorer, Scenario *scenario, Effort effort);
// Forgets the last run, and settles the launch for the next.
void begin_run(Machine *machine, const Scenario *scenario);
// Explores one more scenario, which is remembered if it shows something new.
void take_detour(Explorer *explorer, Scenario *detour);
// Explores the first block under one of many scenarios that are each unlikely to get anywhere.
void take_long_shot(Explorer *explorer, Scenario *scenario);
// The first list, and those of the second that set another term.
SettingList join_settings(Arena *arena, const SettingList *first, const SettingList *second);

// plausible.c
typedef struct Trials {
    int block_sizes, cluster_sizes, assertions, shortenings;
    int usable_cluster; // 1 + the first size tried that held every block that was addressed
} Trials;
// Changes the scenario after a run that cannot be a real one. Returns false if nothing is left to try.
bool make_more_plausible(Explorer *explorer, Scenario *scenario, Trials *trials);

// shape.c
void settle_launch(Machine *machine);
// Those that the host computes the block from.
Map inputs_of_block(Machine *machine);

// evidence.c
void keep_run(Explorer *explorer, bool is_small_block);
void publish_evidence(Explorer *explorer, bool needs_small_block);

// detours.c; a BranchWatcher.
void note_arms(void *explorer, const Node *branch, const Lanes *condition, const Mask arms[2]);

// frontier.c
void frontier_extend(Machine *machine, Frontier *frontier, const Scenario *origin);
// Returns about how many events the detour may get to, or 0 if no arm is left to try.
int64_t frontier_plan_detour(Machine *machine, Frontier *frontier, const Reach *reach, Scenario *detour);
// Adds to the scenario all that the detours found to work. Returns false if one of them has run that already.
bool frontier_plan_tour(Machine *machine, const Frontier *frontier, Scenario *tour);

// goals.c: asks the solver for the events and rounds that no run has reached.
void pursue_goals(Explorer *explorer);
bool is_goal(const Explorer *explorer, const Event *event);
bool may_take_arm(const Explorer *explorer, const Node *branch, int arm);
// Of a run that got as near to the guard as any.
const Scenario *nearest_scenario(const Explorer *explorer, const Guard *guard);
// The answer stays close to the nearest scenario. ANSWER_NONE once the budget for goals is spent.
Answer ask_and_run(Explorer *explorer, Question *question);

// combinations.c
void pursue_combinations(Explorer *explorer);
const Loop *loop_around(const Node *node);

// coordinates.c: one more run, for the stores whose address leaves out a part of the index.
void pursue_dropped_coordinates(Explorer *explorer);

// variations.c
void vary_nearest_runs(Explorer *explorer);

// forcing.c: enters the arms that no answer has reached. What rests on that is only a note.
void force_remaining_arms(Explorer *explorer);

static inline bool arm_ends_path(const NodeList *arm) {
    return arm->last && (arm->last->target || (arm->last->event && arm->last->event->kind == EVENT_STOP));
}

// Which arm of the branch holds the node.
static inline int arm_holding(const Node *branch, const Node *node) {
    return branch->otherwise.first && node->id >= branch->otherwise.first->id;
}
