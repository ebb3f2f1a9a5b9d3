// Runs one scenario: picks the blocks, and repeats the run until it is plausible and has computed all that it needs.
#include "analyzer/model/search/explorer.h"

enum { MOST_RETRIES = 16, MOST_BLOCKS = 10 };

typedef struct Grid {
    Machine *machine;
    int64_t clusters[MOST_BLOCKS][3]; // the first block of each that has run
    int count;
} Grid;

static void run_once(Grid *grid, const int64_t index[3]) {
    Machine *machine = grid->machine;
    int64_t first[3];
    bool is_last = true;
    for (int axis = 0; axis < 3; axis++) {
        if (index[axis] < 0 || index[axis] >= machine->grid_dim[axis])
            return;
        first[axis] = index[axis] - index[axis] % machine->cluster_dim[axis];
        is_last &= first[axis] + machine->cluster_dim[axis] >= machine->grid_dim[axis];
    }
    for (int i = 0; i < grid->count; i++)
        if (!memcmp(grid->clusters[i], first, sizeof first))
            return;
    if (grid->count == MOST_BLOCKS)
        return;
    memcpy(grid->clusters[grid->count++], first, sizeof first);
    machine->run.started_at_work = machine->work;
    run_cluster(machine, first, is_last);
}

// In `a[blockIdx.x * 256 + threadIdx.x] = x; if (blockIdx.x >= 2) a[(blockIdx.x - 2) * 256] = y;` neither neighbour of
// a block collides with it. So where an access moves evenly from block to block, the block that takes it to another
// access's address is run too. Tested by global-race/distant_blocks.cu.
static void run_colliding_blocks(Grid *grid) {
    enum { MOST_EVENTS = 200, MOST_EXTRA_BLOCKS = 2 };
    Machine *machine = grid->machine;
    const EventList *events = &machine->trace->events;
    int most = grid->count + MOST_EXTRA_BLOCKS;
    for (size_t i = 0; i < events->count && events->count < MOST_EVENTS; i++) {
        const Event *moving = events->items[i];
        int64_t start = machine->plan.events[i].starts[0], stride = machine->plan.events[i].starts[1] - start;
        if (moving->space != SPACE_GLOBAL || !start || stride <= 0 ||
            moving->address->depends_on & (ON_EVENT | ON_LOOP))
            continue;
        for (size_t j = 0; j < events->count && grid->count < most; j++) {
            const Event *other = events->items[j];
            int64_t target = machine->plan.events[j].lowest;
            if (target > start && other->place != moving->place && other->place->base == moving->place->base &&
                (event_writes(moving) || event_writes(other)) && !(other->address->depends_on & ON_EVENT))
                run_once(grid, (int64_t[]){(target - start) / stride, 0, 0});
        }
    }
}

static void run_grid(Explorer *explorer, bool is_thorough) {
    Machine *machine = explorer->machine;
    const Scenario *scenario = machine->scenario;
    const int64_t *size = machine->grid_dim;
    int64_t last[] = {size[0] - 1, size[1] - 1, size[2] - 1};
    Grid grid = {machine};
    run_once(&grid, (int64_t[]){0, 0, 0});
    // The last block comes last, since it draws the last ticket.
    for (int axis = 0; axis < 3 && is_thorough && machine->plan.has_global_writes; axis++) {
        int64_t next[3] = {0};
        next[axis] = machine->cluster_dim[axis];
        if (memcmp(next, last, sizeof last) != 0)
            run_once(&grid, next);
    }
    explorer->has_finished_block |= !is_over_budget(machine);
    if (scenario->has_chosen_block)
        run_once(&grid, scenario->chosen_block);
    if (is_thorough || scenario->style == STYLE_RAGGED)
        run_once(&grid, last);
    if (is_thorough && scenario->style == STYLE_ROUND && !machine->sync->observations.count)
        run_colliding_blocks(&grid);
}

// Has the scenario set an input to a value with which the host would not have made this launch?
static bool is_ruled_out_by_host(const Explorer *explorer, const Scenario *scenario) {
    Machine *machine = explorer->machine;
    FOR_EACH (condition, explorer->met_conditions) {
        // No style of inputs may give a block that the host has ruled out.
        FOR_EACH (of_shape, explorer->shape_conditions)
            if (*of_shape == *condition && !lanes_of(machine, *condition)->value[0])
                return true;
        TermList inputs = lanes_of(machine, *condition)->value[0]
                              ? (TermList){0}
                              : term_collect(machine->run.arena, *condition, TERM_INPUT);
        FOR_EACH (input, inputs)
            if (find_setting(&scenario->settings, *input) && !find_setting(&explorer->first.settings, *input))
                return true;
    }
    return false;
}

void begin_run(Machine *machine, const Scenario *scenario) {
    const Trace *trace = machine->trace;
    arena_destroy(machine->run.arena);
    machine->run = (Run){arena_create()};
    machine->cluster = (Cluster){0};
    machine->run.reach = NEW_ARRAY(machine->run.arena, Reach, trace->events.count);
    machine->scenario = scenario;
    machine->run_started_at = ++machine->clock;
    plan_loops(machine);
    for (size_t i = 0; i < trace->events.count; i++) {
        EventPlan *plan = &machine->plan.events[i];
        plan->lowest = plan->highest = plan->starts[0] = plan->starts[1] = plan->last_time = 0;
    }
    settle_launch(machine);
}

static void run_scenario(Explorer *explorer, const Scenario *scenario, bool is_thorough) {
    Machine *machine = explorer->machine;
    explorer->frontier.proposals.count = 0;
    begin_run(machine, scenario);
    if (!is_ruled_out_by_host(explorer, scenario))
        run_grid(explorer, is_thorough);
    check_signals(machine);
}

static bool track_wanted_values(Explorer *explorer) {
    Machine *machine = explorer->machine;
    bool wants_all = machine->run.has_absent_source && !explorer->tracks_all_values;
    explorer->tracks_all_values |= wants_all;
    if (!wants_all && !machine->run.needs_values)
        return false;
    FOR_EACH (event, machine->trace->events)
        if (machine->plan.events[(*event)->index].wants_value || (wants_all && event_writes(*event)))
            plan_track_value(machine, *event);
    return true;
}

void explore(Explorer *explorer, Scenario *scenario, Effort effort) {
    Trials trials = {.block_sizes = scenario->block_dim[0] || effort == EFFORT_SMALL_BLOCK ? INT32_MAX : 0};
    for (int retries = 0;; retries++) {
        run_scenario(explorer, scenario, effort != EFFORT_FIRST_BLOCK);
        bool has_new_sizes = learn_box_sizes(explorer->machine);
        if (retries == MOST_RETRIES || is_over_budget(explorer->machine) ||
            !(make_more_plausible(explorer, scenario, &trials) || track_wanted_values(explorer) || has_new_sizes))
            break;
    }
    keep_run(explorer, effort == EFFORT_SMALL_BLOCK);
}

void take_long_shot(Explorer *explorer, Scenario *scenario) {
    // Most end at once, and cost only the planning, which a run does not count.
    enum { WORK_PER_NODE = 50 };
    explorer->machine->work += WORK_PER_NODE * (int64_t)explorer->machine->trace->nodes.count;
    scenario->is_long_shot = true;
    explore(explorer, scenario, EFFORT_FIRST_BLOCK);
}

void take_detour(Explorer *explorer, Scenario *detour) {
    size_t known = explorer->evidence.count + explorer->faulty_events.count;
    explore(explorer, detour,
            explorer->machine->work < explorer->generous_until ? EFFORT_THOROUGH : EFFORT_FIRST_BLOCK);
    if (explorer->evidence.count + explorer->faulty_events.count > known)
        PUSH(explorer->machine->arena, explorer->fruitful, *detour);
}

SettingList join_settings(Arena *arena, const SettingList *first, const SettingList *second) {
    SettingList all = {0};
    FOR_EACH (setting, *first)
        PUSH(arena, all, *setting);
    FOR_EACH (setting, *second)
        if (!find_setting(first, setting->term))
            PUSH(arena, all, *setting);
    return all;
}
