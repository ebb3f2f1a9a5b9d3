// A run that leaves an array, breaks an assertion or deadlocks under assumed sizes most likely shows that something was
// made up badly. This changes the scenario until the run could be a real one.
#include "analyzer/model/search/explorer.h"

enum { MOST_SHRINKS = 4, MOST_SOLVED_ASSERTIONS = 3, MOST_SHORTENINGS = 3, SMALL_SIZE = 4 };

static bool stay_in_bounds(const Machine *machine, Scenario *scenario) {
    const Run *run = &machine->run;
    if (run->overrun_taint & TAINT_INPUTS && scenario->shrinks < MOST_SHRINKS) {
        scenario->shrinks++;
        return true;
    }
    for (int axis = 2; axis >= 0; axis--) {
        if (machine->is_axis_assumed[axis] && machine->block_dim[axis] > (axis ? 1 : 8) &&
            run->overrun_taint & (Taint)TAINT_AXIS << axis &&
            scenario->axis_limit[axis] != machine->block_dim[axis] / 2) {
            scenario->axis_limit[axis] = machine->block_dim[axis] / 2;
            scenario->shrinks = 0;
            return true;
        }
    }
    return false;
}

// After the last size it goes back to the one that the kernel suggests.
static bool try_block_size(const Machine *machine, Scenario *scenario, Trials *trials) {
    static const int64_t sizes[] = {1024, 512, 128, 64, 32};
    if (!machine->is_axis_assumed[0] || trials->block_sizes > (int)COUNT_OF(sizes))
        return false;
    scenario->block_dim[0] = trials->block_sizes < (int)COUNT_OF(sizes) ? sizes[trials->block_sizes] : 0;
    trials->block_sizes++;
    return true;
}

static bool keep_assertion(Explorer *explorer, Scenario *scenario, Trials *trials) {
    Machine *machine = explorer->machine;
    const Run *run = &machine->run;
    FOR_EACH (proposal, explorer->frontier.proposals)
        if (proposal->branch == run->broken_by && !find_setting(&scenario->settings, proposal->setting.term)) {
            scenario->settings =
                join_settings(machine->arena, &scenario->settings, &(SettingList){&proposal->setting, 1, 1});
            return true;
        }
    // A scenario that is made to reach some code may well reach a trap, and that is all there is to it.
    if (explorer->first.launch || !run->broken_by || scenario->ignores_assertions)
        return try_block_size(machine, scenario, trials);
    Question question = {.asserter = &run->breaker, .asserter_block = run->breaker_block};
    if (trials->assertions++ < MOST_SOLVED_ASSERTIONS &&
        solver_ask(explorer->solver, &question, scenario) == ANSWER_PERHAPS) {
        scenario->has_chosen_block = false;
        return true;
    }
    trials->assertions = MOST_SOLVED_ASSERTIONS;
    if (try_block_size(machine, scenario, trials))
        return true;
    // What the host really passes may stop the kernel. That is not for us to overrule.
    const NodePlan *plan = &machine->plan.nodes[run->broken_by->id];
    return scenario->ignores_assertions = plan->seen_taint & (TAINT_INPUTS | TAINT_CHOSEN) && !run->breaker.block;
}

// Loops with phases cannot skip rounds, so the inputs that count them are made smaller.
static bool shorten_loops(Machine *machine, Scenario *scenario, Trials *trials) {
    enum { SHORTEST = 64 };
    SettingList settings = {0};
    for (size_t number = 0; number < machine->inputs.count && trials->shortenings < MOST_SHORTENINGS; number++) {
        const Term *input = machine->inputs.items[number];
        const Setting *known = find_setting(&machine->settings, input);
        if (!(machine->run.long_loop_taint & taint_of_input((int64_t)number)) || !shape_is_integer(input->shape) ||
            input->is_compile_time || (known && (known->is_pinned || known->is_unlucky)))
            continue;
        int64_t value = lane_value(lanes_of(machine, input), 0);
        if (value > SHORTEST)
            PUSH(machine->arena, settings, (Setting){input, value / 4, .is_shortened = true});
    }
    trials->shortenings++;
    scenario->settings = join_settings(machine->arena, &settings, &scenario->settings);
    return settings.count;
}

typedef struct Lightening {
    Machine *machine;
    SettingList settings;
} Lightening;

static void lighten(Lightening *lightening, Term *term, int64_t size) {
    Machine *machine = lightening->machine;
    TermList inputs = term_collect(machine->run.arena, term, TERM_INPUT);
    FOR_EACH (input, inputs) {
        const Setting *known = find_setting(&machine->settings, *input);
        if (shape_is_integer((*input)->shape) && (!known || (known->is_shortened && known->value > size)))
            PUSH(machine->arena, lightening->settings, (Setting){*input, size, .is_shortened = true});
    }
}

static bool lighten_causes_of_zero(TermWalk *walk, Term *term) {
    enum { MODEST_FACTOR = 64 };
    Lightening *lightening = walk->context;
    Machine *machine = lightening->machine;
    term_walk(walk, map_get_pointer(&machine->plan.binding, term));
    if (term->depends_on != ON_INPUT || lanes_of(machine, term)->value[0])
        return true;
    if (term_is(term, OP_DIVIDE))
        lighten(lightening, term->operands[1], SMALL_SIZE);
    else if (term_is(term, OP_MULTIPLY) && lanes_of(machine, term->operands[0])->value[0] &&
             lanes_of(machine, term->operands[1])->value[0])
        lighten(lightening, term, MODEST_FACTOR);
    return true;
}

// `row / (height / groups)` needs sizes that differ, and `row / (batch * height * width)` sizes whose product does not
// overflow. Tested by global-race/grid_from_ratio.cu and sizes_of_a_tensor.cu.
static bool avoid_zero_divisor(Machine *machine, Scenario *scenario) {
    Lightening lightening = {machine};
    TermWalk walk = {machine->run.arena, lighten_causes_of_zero, &lightening};
    // By index, since the walk evaluates terms, and may come upon more.
    for (size_t i = 0; i < machine->run.zero_divisors.count; i++)
        term_walk(&walk, machine->run.zero_divisors.items[i]);
    scenario->settings = join_settings(machine->arena, &lightening.settings, &scenario->settings);
    return lightening.settings.count;
}

// If the kernel goes wrong in a cluster of every size, the fault is its own, and the first size that held all the
// blocks that it addressed shows it.
static bool try_cluster_size(const Machine *machine, Scenario *scenario, Trials *trials) {
    static const int64_t sizes[][3] = {{1, 1, 1}, {2, 1, 1}, {1, 2, 1}, {4, 1, 1}, {2, 2, 1}, {4, 4, 1}};
    if (trials->cluster_sizes > (int)COUNT_OF(sizes))
        return false;
    for (int i = 0; i < (int)COUNT_OF(sizes) && !trials->usable_cluster; i++)
        if (!machine->run.reaches_beyond_cluster && !memcmp(sizes[i], machine->cluster_dim, sizeof *sizes))
            trials->usable_cluster = i + 1;
    if (trials->cluster_sizes < (int)COUNT_OF(sizes) &&
        !memcmp(sizes[trials->cluster_sizes], machine->cluster_dim, sizeof *sizes))
        trials->cluster_sizes++;
    int next = trials->cluster_sizes++;
    next = next < (int)COUNT_OF(sizes) ? next : trials->usable_cluster ? trials->usable_cluster - 1 : 1;
    memcpy(scenario->cluster_dim, sizes[next], sizeof *sizes);
    return true;
}

bool make_more_plausible(Explorer *explorer, Scenario *scenario, Trials *trials) {
    Machine *machine = explorer->machine;
    const Run *run = &machine->run;
    if (scenario->forced_arms)
        return false;
    if (run->has_overrun && stay_in_bounds(machine, scenario))
        return true;
    if (run->broken_assertion && !run->has_overrun && keep_assertion(explorer, scenario, trials))
        return true;
    if (run->long_loop_taint && shorten_loops(machine, scenario, trials))
        return true;
    if (run->zero_divisors.count && avoid_zero_divisor(machine, scenario))
        return true;
    // Roles that each made up their own quotient disagree in a cluster of any size.
    bool is_explained = run->zero_divisors.count && scenario->launch->event && !trials->cluster_sizes;
    bool is_misfit = (run->has_protocol_fault && !is_explained) || run->reaches_beyond_cluster;
    return is_misfit && !explorer->first.launch && machine->is_cluster_assumed &&
           try_cluster_size(machine, scenario, trials);
}
