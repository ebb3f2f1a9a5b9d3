// Chooses the scenarios that a kernel is run under, and keeps what the plausible runs saw.
#include "analyzer/model/machine/simulator.h"

// Once this much work is done, only the scenarios that every kernel gets are still run, and for a while longer the
// detours that may get to many events.
enum { GENEROUS_WORK = 6000000, EXTRA_WORK = 12000000, WORTH_OF_EXTRA_WORK = 16 };
enum { MOST_DETOURS = 48, MOST_SHRINKS = 4, MOST_RETRIES = 12, SMALL_BLOCK = 64 };

// What the runs of one launch have shown of a pair of events.
typedef struct Evidence {
    Conflict conflict;
    Witness loose[DISTANCE_COUNT];
    unsigned loose_styles;
    bool is_in_small_block;
} Evidence;

typedef struct Explorer {
    Simulator *simulator;
    Sightings *sightings;
    Map evidence_of;
    VECTOR(Evidence *) evidence;
    VECTOR(Fault) faults;
    Map faulty_events, faults_in_small_block;
    Frontier frontier;
    VECTOR(Scenario) fruitful; // the detours that showed something new
    bool tracks_all_values;
} Explorer;

static void run_grid(Simulator *simulator, bool is_thorough) {
    const int64_t *grid = simulator->grid_dim;
    int64_t last[] = {grid[0] - 1, grid[1] - 1, grid[2] - 1};
    bool has_one_block = !last[0] && !last[1] && !last[2];
    run_block(simulator, (int64_t[]){0, 0, 0}, has_one_block);
    simulator->has_finished_block |= !is_over_budget(simulator);
    for (int axis = 0; axis < 3 && is_thorough && simulator->has_global_writes; axis++) {
        int64_t next[3] = {0};
        next[axis] = 1;
        if (grid[axis] > 1 && memcmp(next, last, sizeof last) != 0)
            run_block(simulator, next, false);
    }
    if (!has_one_block && (is_thorough || simulator->scenario->style == STYLE_RAGGED))
        run_block(simulator, last, true);
}

static void run_scenario(Simulator *simulator, const Scenario *scenario, bool is_thorough) {
    const Trace *trace = simulator->trace;
    arena_destroy(simulator->run.arena);
    simulator->run = (Run){arena_create()};
    simulator->run.reach = NEW_ARRAY(simulator->run.arena, Reach, trace->events.count);
    simulator->scenario = scenario;
    plan_loops(simulator);
    if (simulator->lanes_count < trace->terms.all.count) {
        simulator->lanes_count = trace->terms.all.count + 64;
        simulator->lanes = NEW_ARRAY(simulator->arena, Lanes, simulator->lanes_count);
    }
    for (size_t i = 0; i < trace->events.count; i++)
        simulator->events[i].lowest = simulator->events[i].highest = 0;
    settle_launch(simulator);
    run_grid(simulator, is_thorough);
}

static bool track_wanted_values(Explorer *explorer) {
    Simulator *simulator = explorer->simulator;
    bool wants_all = simulator->run.has_absent_source && !explorer->tracks_all_values;
    explorer->tracks_all_values |= wants_all;
    if (!wants_all && !simulator->run.needs_values)
        return false;
    FOR_EACH (event, simulator->trace->events)
        if (simulator->events[(*event)->index].wants_value || (wants_all && event_writes(*event)))
            plan_track_value(simulator, *event);
    return true;
}

// Changes the scenario after a run that left an array or broke an assertion. Returns false if nothing is left to try.
static bool make_more_plausible(const Simulator *simulator, Scenario *scenario, int *assertion_trials) {
    static const int64_t sizes[] = {1024, 512, 128, 64, 32};
    const Run *run = &simulator->run;
    if (run->has_overrun && run->overrun_taint & TAINT_INPUTS && scenario->shrinks < MOST_SHRINKS) {
        scenario->shrinks++;
        return true;
    }
    for (int axis = 2; axis >= 0 && run->has_overrun; axis--) {
        if (simulator->is_axis_assumed[axis] && simulator->block_dim[axis] > (axis ? 1 : 8) &&
            run->overrun_taint & (Taint)TAINT_AXIS << axis &&
            scenario->axis_limit[axis] != simulator->block_dim[axis] / 2) {
            scenario->axis_limit[axis] = simulator->block_dim[axis] / 2;
            scenario->shrinks = 0;
            return true;
        }
    }
    if (!run->broke_assumption || run->has_overrun)
        return false;
    FOR_EACH (proposal, run->proposals) {
        if (proposal->branch == run->broken_by && !find_setting(&scenario->settings, proposal->setting.term)) {
            SettingList settings = {0};
            FOR_EACH (setting, scenario->settings)
                PUSH(simulator->arena, settings, *setting);
            PUSH(simulator->arena, settings, proposal->setting);
            scenario->settings = settings;
            return true;
        }
    }
    if (!simulator->is_axis_assumed[0] || *assertion_trials > (int)COUNT_OF(sizes))
        return false;
    scenario->block_size = *assertion_trials < (int)COUNT_OF(sizes) ? sizes[*assertion_trials] : 0;
    ++*assertion_trials;
    return true;
}

static void keep_better(Witness *known, const Witness *seen) {
    if (seen->certainty > known->certainty)
        *known = *seen;
}

// Does the block stride over as many elements as a run-time count says that there are?
static bool sweeps_to_a_count(const Simulator *simulator, const Event *access) {
    if (!access->loop || loop_is_invariant(access->loop, access->address))
        return false;
    FOR_EACH (exit, simulator->nodes[access->loop->node->id].counted_exits)
        if ((*exit)->depends_on & (ON_INPUT | ON_EVENT))
            return true;
    return false;
}

// Does the access that is not indexed by data reach every element that the other could?
static bool covers_array(const Simulator *simulator, const Collision *collision, Distance distance) {
    const Event *direct = collision->direct;
    if (!direct)
        return false;
    // The bins of a histogram are all that its atomics can reach, however large the array around them.
    const Event *scattered =
        direct == collision->conflict.first ? collision->conflict.second : collision->conflict.first;
    if (scattered->kind == EVENT_ATOMIC && distance != OTHER_BLOCK && sweeps_to_a_count(simulator, direct))
        return true;
    const Object *object = term_object(direct->address);
    if (!object || object->space != SPACE_SHARED)
        return false;
    const EventPlan *plan = &simulator->events[direct->index];
    int64_t span = plan->highest - plan->lowest + direct->size, size = object->variable->type->size;
    TermList bounds = term_collect(simulator->run.arena, direct->address, TERM_BOUNDED);
    if (bounds.count == 1 && term_is_constant(bounds.items[0]->operands[1]) &&
        object->variable->type->kind == IR_RECORD)
        size = bounds.items[0]->operands[1]->value * direct->size;
    bool is_size_unknown = object->variable->storage == IR_DYNAMIC_SHARED || object->variable->type->count_expr;
    return is_size_unknown ? direct->loop && span > direct->size : span >= size;
}

static void keep_collision(Explorer *explorer, const Collision *collision, bool is_small_block) {
    Simulator *simulator = explorer->simulator;
    const Event *pair[] = {collision->conflict.first, collision->conflict.second};
    if (map_get_pointer(&simulator->run.overrun, pair[0]->address->base) && simulator->run.is_overrun_ours)
        return;
    Evidence **slot = (Evidence **)map_slot(simulator->arena, &explorer->evidence_of, (const void *)pair, sizeof pair);
    if (!*slot) {
        *slot = NEW(simulator->arena, Evidence);
        (*slot)->conflict = (Conflict){pair[0], pair[1]};
        PUSH(simulator->arena, explorer->evidence, *slot);
    }
    Evidence *evidence = *slot;
    evidence->is_in_small_block |= is_small_block;
    for (int distance = 0; distance < DISTANCE_COUNT && !is_small_block; distance++) {
        Witness weak = collision->weak[distance];
        keep_better(&evidence->conflict.at[distance], &collision->conflict.at[distance]);
        if (weak.certainty && !collision->is_data_indexed) {
            keep_better(&evidence->loose[distance], &weak);
            evidence->loose_styles |= 1U << simulator->scenario->style;
        } else if (weak.certainty) {
            if (!covers_array(simulator, collision, (Distance)distance)) {
                weak.certainty = DOUBTFUL;
                weak.doubt = "the index is loaded from memory, and may be unique";
                weak.is_data_indexed = true;
            }
            keep_better(&evidence->conflict.at[distance], &weak);
        }
    }
}

static void keep_reach(Reach *known, const Reach *seen) {
    if (!known->most_in_block) {
        *known = *seen;
        return;
    }
    known->most_in_block = seen->most_in_block > known->most_in_block ? seen->most_in_block : known->most_in_block;
    known->most_in_warp = seen->most_in_warp > known->most_in_warp ? seen->most_in_warp : known->most_in_warp;
    known->is_in_many_blocks |=
        seen->is_in_many_blocks || (seen->most_in_block && seen->first_block != known->first_block);
    known->shares_word_across_blocks |= seen->shares_word_across_blocks;
    known->repeats_value |= seen->repeats_value;
    keep_better(&known->lanes, &seen->lanes);
    keep_better(&known->same_word, &seen->same_word);
}

static void keep_run(Explorer *explorer, bool is_small_block) {
    Simulator *simulator = explorer->simulator;
    Sightings *sightings = explorer->sightings;
    Run *run = &simulator->run;
    // An overrun that our own assumptions may have caused makes that array's conflicts meaningless.
    run->is_overrun_ours =
        run->overrun_taint & TAINT_INPUTS || simulator->is_axis_assumed[0] || simulator->is_axis_assumed[1];
    FOR_EACH (collision, run->collisions)
        keep_collision(explorer, *collision, is_small_block);
    FOR_EACH (fault, run->faults) {
        map_put_pointer(simulator->arena, is_small_block ? &explorer->faults_in_small_block : &explorer->faulty_events,
                        (*fault)->event, explorer);
        if (!is_small_block)
            PUSH(simulator->arena, explorer->faults, **fault);
    }
    if (is_small_block)
        return;
    frontier_extend(simulator, &explorer->frontier);
    for (size_t i = 0; i < simulator->trace->events.count; i++)
        keep_reach(&sightings->reach[i], &run->reach[i]);
    int64_t blocks = simulator->grid_dim[0] * (simulator->grid_dim[1] > 1 || simulator->grid_dim[2] > 1 ? 2 : 1);
    sightings->most_threads =
        simulator->thread_count > sightings->most_threads ? simulator->thread_count : sightings->most_threads;
    sightings->most_blocks = blocks > sightings->most_blocks ? blocks : sightings->most_blocks;
}

// Runs a scenario, adjusting it until it is plausible.
static void explore(Explorer *explorer, Scenario *scenario, bool is_thorough, bool is_small_block) {
    int assertion_trials = scenario->block_size || is_small_block ? INT32_MAX : 0;
    for (int retries = 0;; retries++) {
        run_scenario(explorer->simulator, scenario, is_thorough);
        if (retries == MOST_RETRIES || is_over_budget(explorer->simulator) ||
            !(make_more_plausible(explorer->simulator, scenario, &assertion_trials) || track_wanted_values(explorer)))
            break;
    }
    keep_run(explorer, is_small_block);
}

static void doubt_block_size(Witness *witness) {
    if (witness->certainty == CERTAIN) {
        witness->certainty = DOUBTFUL;
        witness->doubt = "the size of the block is not known, and a small one is safe";
    }
}

static void publish(Explorer *explorer, bool needs_small_block) {
    Arena *arena = explorer->simulator->trace->arena;
    FOR_EACH (at, explorer->evidence) {
        Evidence *evidence = *at;
        bool is_seen = false;
        for (int distance = 0; distance < DISTANCE_COUNT; distance++) {
            if (__builtin_popcount(evidence->loose_styles) > 1)
                keep_better(&evidence->conflict.at[distance], &evidence->loose[distance]);
            if (needs_small_block && !evidence->is_in_small_block)
                doubt_block_size(&evidence->conflict.at[distance]);
            is_seen |= evidence->conflict.at[distance].certainty != UNSEEN;
        }
        if (is_seen)
            PUSH(arena, explorer->sightings->conflicts, evidence->conflict);
    }
    FOR_EACH (fault, explorer->faults) {
        if (needs_small_block && !map_get_pointer(&explorer->faults_in_small_block, fault->event))
            doubt_block_size(&fault->witness);
        PUSH(arena, explorer->sightings->faults, *fault);
    }
}

static void take_detour(Explorer *explorer, Scenario *detour, bool is_thorough) {
    size_t known = explorer->evidence.count + explorer->faulty_events.count;
    explore(explorer, detour, is_thorough, false);
    if (explorer->evidence.count + explorer->faulty_events.count > known)
        PUSH(explorer->simulator->arena, explorer->fruitful, *detour);
}

static void take_detours(Explorer *explorer, int64_t generous_until) {
    Simulator *simulator = explorer->simulator;
    Scenario detour = {0}, next;
    for (int taken = 0; taken < MOST_DETOURS; taken++) {
        int64_t worth = frontier_plan_detour(simulator, &explorer->frontier, explorer->sightings->reach, &next);
        int64_t allowance = worth < WORTH_OF_EXTRA_WORK ? 0 : EXTRA_WORK;
        if (!worth || (taken && simulator->work > generous_until + allowance))
            break;
        detour = next;
        take_detour(explorer, &detour, simulator->work < generous_until);
    }
    if (simulator->work < generous_until && frontier_plan_tour(simulator, &explorer->frontier, &detour))
        take_detour(explorer, &detour, true);
}

// What shows only in a large block may just mean that the kernel is meant for a small one.
static void repeat_in_small_block(Explorer *explorer, Scenario small) {
    small.axis_limit[0] = small.axis_limit[0] && small.axis_limit[0] < SMALL_BLOCK ? small.axis_limit[0] : SMALL_BLOCK;
    small.axis_limit[1] = small.axis_limit[2] = 2;
    explore(explorer, &small, true, true);
}

static void explore_launch(Explorer *explorer, const Launch *launch) {
    Simulator *simulator = explorer->simulator;
    int64_t generous_until = simulator->work + GENEROUS_WORK;
    plan_launch(simulator, launch);
    Scenario scenario = {launch, STYLE_ROUND};
    explore(explorer, &scenario, true, false);
    Scenario first = scenario;
    bool is_size_arbitrary = simulator->is_size_arbitrary;
    for (scenario.style++; scenario.style < STYLE_COUNT; scenario.style++)
        if (scenario.style == STYLE_RAGGED || simulator->work < generous_until)
            explore(explorer, &scenario, simulator->work < generous_until, false);
    take_detours(explorer, generous_until);
    bool needs_small_block = is_size_arbitrary && (explorer->evidence.count || explorer->faults.count);
    for (first.style = 0; needs_small_block && first.style < STYLE_COUNT; first.style++)
        repeat_in_small_block(explorer, first);
    for (size_t i = 0; needs_small_block && i < explorer->fruitful.count; i++)
        repeat_in_small_block(explorer, explorer->fruitful.items[i]);
    publish(explorer, needs_small_block);
}

Sightings simulate(Trace *trace, const LaunchList *launches, const bool *counts_as_plain) {
    Sightings sightings = {.reach = NEW_ARRAY(trace->arena, Reach, trace->events.count)};
    Arena *arena = arena_create();
    Simulator *simulator = NEW(arena, Simulator);
    simulator->trace = trace;
    simulator->arena = arena;
    simulator->counts_as_plain = counts_as_plain;
    plan_kernel(simulator);
    FOR_EACH (launch, *launches)
        if (!is_over_budget(simulator))
            explore_launch(&(Explorer){simulator, &sightings}, launch);
    sightings.is_cut_short = !simulator->has_finished_block;
    arena_destroy(simulator->run.arena);
    arena_destroy(arena);
    return sightings;
}
