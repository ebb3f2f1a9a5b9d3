// The order of the search. Under each launch: three styles of made-up inputs; detours that a cheap guess suggests; the
// solver, for what is still unreached. After the last launch, what remains is forced.
#include "analyzer/model/search/search.h"

#include "analyzer/model/search/explorer.h"

// Once this much work is done, only the scenarios that every kernel gets are still run, and for a while longer the
// detours that may get to many events.
enum { GENEROUS_WORK = 6000000, EXTRA_WORK = 12000000, WORTH_OF_EXTRA_WORK = 16 };
enum { MOST_DETOURS = 48, SMALL_BLOCK = 64 };

static void follow_guesses(Explorer *explorer) {
    Machine *machine = explorer->machine;
    Scenario detour = {0}, next;
    for (int taken = 0; taken < MOST_DETOURS; taken++) {
        int64_t worth = frontier_plan_detour(machine, &explorer->frontier, explorer->sightings->reach, &next);
        int64_t allowance = worth < WORTH_OF_EXTRA_WORK ? 0 : EXTRA_WORK;
        if (!worth || (taken && machine->work > explorer->generous_until + allowance))
            break;
        detour = next;
        take_detour(explorer, &detour);
    }
    if (machine->work < explorer->generous_until && frontier_plan_tour(machine, &explorer->frontier, &detour))
        take_detour(explorer, &detour);
}

// What shows only in a large block may just mean that the kernel is meant for a small one.
static void repeat_in_small_block(Explorer *explorer, Scenario small) {
    small.axis_limit[0] = small.axis_limit[0] && small.axis_limit[0] < SMALL_BLOCK ? small.axis_limit[0] : SMALL_BLOCK;
    small.axis_limit[1] = small.axis_limit[2] = 2;
    explore(explorer, &small, EFFORT_SMALL_BLOCK);
}

static bool needs_checking(const Machine *machine, const Event *event) {
    if (event->kind == EVENT_STOP || event->kind == EVENT_FENCE || event->kind == EVENT_CALL)
        return false;
    return !event->address || event->kind == EVENT_MBARRIER || machine->plan.events[event->index].is_watched ||
           is_stray_access(event);
}

static void take_up_launch(Explorer *explorer) {
    Machine *machine = explorer->machine;
    machine->watcher_context = explorer;
    plan_launch(machine, explorer->launch);
    FOR_EACH (event, machine->trace->events)
        explorer->sightings->reach[(*event)->index].needs_checking |= needs_checking(machine, *event);
}

// The cheap guesses change one input at a time, which does not do for `if (block.x * block.y != 256) return;`.
static void meet_conditions_of_host(Explorer *explorer, Scenario *scenario) {
    Machine *machine = explorer->machine;
    begin_run(machine, scenario);
    Map in_block = inputs_of_block(machine);
    bool is_asked = false;
    FOR_EACH (condition, explorer->launch->conditions) {
        const Lanes *truth = lanes_of(machine, *condition);
        if (truth->taint & (TAINT_GUESS | TAINT_DATA) || !has_input_among(*condition, &in_block))
            continue;
        PUSH(machine->arena, explorer->shape_conditions, *condition);
        if (!truth->value[0] && !is_asked && is_simple_condition(machine->run.arena, *condition)) {
            is_asked = true;
            solver_ask(explorer->solver, &(Question){&(Guard){NULL, *condition}}, scenario);
        }
    }
}

static void explore_launch(Explorer *explorer) {
    Machine *machine = explorer->machine;
    explorer->generous_until = machine->work + GENEROUS_WORK;
    explorer->branches = NEW_ARRAY(machine->arena, BranchRecord, machine->trace->nodes.count);
    explorer->reached_in = (const Scenario **)NEW_ARRAY(machine->arena, const Scenario *, machine->trace->events.count);
    take_up_launch(explorer);
    Scenario scenario = {explorer->launch, STYLE_ROUND};
    if (explorer->launch->conditions.count)
        meet_conditions_of_host(explorer, &scenario);
    explore(explorer, &scenario, EFFORT_THOROUGH);
    Scenario first = explorer->first = scenario;
    bool is_size_arbitrary = machine->is_size_arbitrary;
    FOR_EACH (condition, explorer->launch->conditions)
        if (lanes_of(machine, *condition)->value[0] && !(lanes_of(machine, *condition)->taint & TAINT_GUESS))
            PUSH(machine->arena, explorer->met_conditions, *condition);
    // Ragged sizes fall just short of the block, and may fit where `tile[t + 1]` overran with round ones. Tested by
    // shared-race/one_past_the_end.cu.
    scenario.shrinks = scenario.shrinks > 0;
    for (scenario.style++; scenario.style < STYLE_COUNT; scenario.style++)
        if (scenario.style == STYLE_RAGGED || machine->work < explorer->generous_until)
            explore(explorer, &scenario,
                    machine->work < explorer->generous_until ? EFFORT_THOROUGH : EFFORT_FIRST_BLOCK);
    follow_guesses(explorer);
    pursue_goals(explorer);
    pursue_dropped_coordinates(explorer);
    bool needs_small_block = is_size_arbitrary && (explorer->evidence.count || explorer->faults.count);
    if (needs_small_block)
        explorer->in_small_block = NEW_ARRAY(machine->arena, Reach, machine->trace->events.count);
    for (first.style = 0; needs_small_block && first.style < STYLE_COUNT; first.style++)
        repeat_in_small_block(explorer, first);
    for (size_t i = 0; needs_small_block && i < explorer->fruitful.count; i++)
        repeat_in_small_block(explorer, explorer->fruitful.items[i]);
    publish_evidence(explorer, needs_small_block);
}

static bool has_goal(const Explorer *explorer) {
    FOR_EACH (event, explorer->machine->trace->events)
        if (is_goal(explorer, *event))
            return true;
    return false;
}

// It grows with the kernel and with its launches, so that neither length nor number alone exhausts it.
static int64_t budget_for(const Trace *trace, const LaunchList *launches) {
    enum { PER_LAUNCH = 150000000, PER_NODE = 20000, MOST = 500000000 };
    int64_t budget = (int64_t)PER_LAUNCH * (int64_t)launches->count + (int64_t)PER_NODE * (int64_t)trace->nodes.count;
    return budget < MOST ? budget : MOST;
}

Sightings search_kernel(Trace *trace, const LaunchList *launches, const Sync *sync) {
    Sightings sightings = {.reach = NEW_ARRAY(trace->arena, Reach, trace->events.count)};
    Arena *arena = arena_create();
    Machine *machine = NEW(arena, Machine);
    *machine = (Machine){trace, arena, sync, .watcher = note_arms, .budget = budget_for(trace, launches)};
    Solver *solver = solver_create(machine);
    Explorer *explorers = NEW_ARRAY(arena, Explorer, launches->count), *end = explorers + launches->count;
    plan_kernel(machine);
    for (Explorer *explorer = explorers; explorer < end; explorer++) {
        *explorer = (Explorer){machine, solver, &sightings, &launches->items[explorer - explorers],
                               .is_dead = NEW_ARRAY(arena, bool, trace->events.count)};
        if (!is_over_budget(machine))
            explore_launch(explorer);
        sightings.is_cut_short |= !explorer->has_finished_block;
    }
    for (Explorer *explorer = explorers; explorer < end && !sightings.is_cut_short; explorer++) {
        if (!has_goal(explorer))
            continue;
        take_up_launch(explorer);
        force_remaining_arms(explorer);
        publish_evidence(explorer, false);
    }
    for (size_t i = 0; i < trace->events.count; i++) {
        sightings.reach[i].is_dead = !sightings.reach[i].is_reached;
        for (const Explorer *explorer = explorers; explorer < end; explorer++)
            sightings.reach[i].is_dead &= explorer->is_dead[i];
    }
    sightings.work = machine->work;
    solver_destroy(solver);
    arena_destroy(machine->run.arena);
    arena_destroy(arena);
    return sightings;
}
