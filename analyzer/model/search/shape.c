// Fixes the block and the grid of a scenario: from the launch where that says, else from what the kernel suggests.
#include "analyzer/model/search/explorer.h"

enum { USUAL_BLOCK = 256, SMALL_FACTOR = 4 };

// What a kernel suggests for one axis of its block.
typedef struct Hint {
    int64_t size;  // 0 if nothing does
    int64_t limit; // above which the threads of two blocks would have the same index; 0 if none
    TermList ties; // template parameters and missing macros that must equal the size
} Hint;

static void suggest(Hint *hint, int64_t size) {
    if (size > 0 && (!hint->size || size < hint->size))
        hint->size = size;
}

static void take_hint(Machine *machine, Hint *hint, Term *size) {
    if (term_is_constant(size))
        suggest(hint, size->value);
    TermList inputs = term_collect(machine->run.arena, size, TERM_INPUT);
    if (inputs.count != 1 || !inputs.items[0]->is_compile_time || size->depends_on != ON_INPUT)
        return;
    const Setting *settled = find_setting(&machine->settings, inputs.items[0]);
    if (settled && settled->is_pinned && term_without_conversions(size) == inputs.items[0])
        suggest(hint, settled->value);
    PUSH(machine->run.arena, hint->ties, inputs.items[0]);
}

static void take_loop_hints(Machine *machine, Hint *hint, const Loop *loop, int axis) {
    FOR_EACH (at, loop->carried) {
        const Carried *carried = *at;
        const NodePlan *plan = &machine->plan.nodes[loop->node->id];
        Term *step = plan->steps.count ? plan->steps.items[at - loop->carried.items] : NULL;
        // Threads that stride from their own index do so by the size of the block.
        if (step && term_is_thread_index(carried->initial, axis) && (!term_is_constant(step) || step->value > 1))
            take_hint(machine, hint, step);
        Term *next = term_without_conversions(carried->next);
        bool halves = (term_is(next, OP_SHIFT_RIGHT) || term_is(next, OP_DIVIDE)) && plan->has_sync;
        if (halves && axis == 0 && !term_is_constant(carried->initial))
            take_hint(machine, hint, carried->initial);
    }
}

// Under `if (threadIdx.x < 4)`, an array of four says nothing of the block.
static bool limits_thread_index(const Guard *guard, int axis) {
    for (; guard; guard = guard->outer) {
        const Term *test = term_without_not(guard->condition);
        while (test->shape.form == FORM_BOOL && (term_is(test, OP_AND) || term_is(test, OP_OR)))
            test = test->operands[!(test->operands[0]->depends_on & ON_THREAD)];
        for (int side = 0; side < 2 && (term_is(test, OP_LESS) || term_is(test, OP_EQUAL)); side++) {
            Term *other = test->operands[!side], *index = term_without_conversions(test->operands[side]);
            // The number of the warp limits it too.
            if (term_is(index, OP_DIVIDE) || term_is(index, OP_SHIFT_RIGHT))
                index = index->operands[0];
            if (term_is_thread_index(index, axis) &&
                (term_is_constant(other) || term_without_conversions(other)->is_compile_time))
                return true;
        }
    }
    return false;
}

typedef struct ArrayHints {
    Machine *machine;
    Hint *hint;
    int axis;
} ArrayHints;

// The 16 of `blockIdx.x * 16 + threadIdx.x`, or 0. Tested by non-atomic-update/tiles_of_unknown_block.cu.
static int64_t pitch_of_blocks(Term *sum, int axis) {
    for (int side = 0; side < 2 && term_is(sum, OP_ADD); side++) {
        Term *product = term_without_conversions(sum->operands[!side]);
        const Term *block = term_is(product, OP_MULTIPLY) ? term_without_conversions(product->operands[0]) : NULL;
        if (term_is_thread_index(sum->operands[side], axis) && block && block->kind == TERM_BUILTIN &&
            block->value / 3 == IR_BLOCK_INDEX && term_is_constant(product->operands[1]))
            return product->operands[1]->value;
    }
    return 0;
}

static bool take_array_hint(TermWalk *walk, Term *term) {
    const ArrayHints *hints = walk->context;
    if (term->kind == TERM_BOUNDED && term_is_thread_index(term->operands[0], hints->axis))
        take_hint(hints->machine, hints->hint, term->operands[1]);
    int64_t pitch = pitch_of_blocks(term, hints->axis), *limit = &hints->hint->limit;
    // A block of one row has at least a warp.
    if (pitch >= (hints->machine->plan.reads_thread_axis[1] ? 2 : WARP) && (!*limit || pitch < *limit))
        *limit = pitch;
    return term->depends_on & ON_THREAD;
}

static Hint hint_for_axis(Machine *machine, int axis) {
    const Trace *trace = machine->trace;
    Hint hint = {0};
    TermWalk walk = {machine->run.arena, take_array_hint, &(ArrayHints){machine, &hint, axis}};
    FOR_EACH (event, trace->events)
        if (!limits_thread_index((*event)->guard, axis))
            term_walk(&walk, (*event)->address);
    FOR_EACH (loop, trace->loops)
        take_loop_hints(machine, &hint, *loop, axis);
    if (trace->max_threads && axis == 0 && !machine->plan.reads_thread_axis[1])
        take_hint(machine, &hint, trace->max_threads);
    // An array padded against bank conflicts is one wider than the block.
    hint.size -= hint.size > 2 && !((hint.size - 1) & (hint.size - 2));
    return hint;
}

static void set_input(Machine *machine, Setting setting) {
    Setting *known = (Setting *)find_setting(&machine->settings, setting.term);
    if (known)
        *known = setting;
    else
        PUSH(machine->run.arena, machine->settings, setting);
    lanes_forget_all(machine);
}

static int64_t value_of(Machine *machine, const Term *term) {
    return lane_value(lanes_of(machine, term), 0);
}

static int64_t assumed_size(Machine *machine, int axis, int64_t room, const Hint *hint) {
    static const int64_t usual[3][3] = {{USUAL_BLOCK}, {WARP, 8}, {8, 8, 4}};
    int axes = machine->plan.reads_thread_axis[2] ? 3 : machine->plan.reads_thread_axis[1] ? 2 : 1;
    if (!machine->plan.reads_thread_axis[axis])
        return axis == 0 && axes == 1 && machine->scenario->launch->block[0] ? WARP : 1;
    int64_t size = hint->size ? hint->size : usual[axes - 1][axis], limit = machine->scenario->axis_limit[axis];
    while (!hint->size && hint->limit && size > hint->limit)
        size /= 2;
    const Term *bound = machine->trace->max_threads;
    // Warps with different jobs stride by the size of their own group, and the bound is what the kernel is launched
    // with.
    bool is_bound_exact = axes == 1 && term_is_constant(bound) && bound->value > 0 &&
                          machine->plan.nodes[machine->trace->root->id].has_phases;
    if (machine->scenario->block_dim[axis])
        size = machine->scenario->block_dim[axis];
    else if (is_bound_exact)
        size = bound->value;
    machine->is_size_arbitrary |= !machine->scenario->block_dim[axis] && !hint->size && !hint->ties.count;
    for (int later = axis + 1; later < 3; later++)
        room /= machine->plan.reads_thread_axis[later] && machine->is_axis_assumed[later] ? 2 : 1;
    while (size > 1 && (size > room || (limit && size > limit)))
        size /= 2;
    return size;
}

static bool is_ordinary_size(int64_t size, int64_t room) {
    return size >= 1 && size <= room && !(size & (size - 1));
}

// A block of one thread shows no race, and `room / row_bytes` gives one when all unknowns are alike. This looks for
// some to keep small, so that the size comes out as `wanted`. Tested by shared-race/computed_block.cu.
static bool widen_lone_thread(Machine *machine, Term *size, const TermList *free, int64_t wanted) {
    enum { MOST_INPUTS = 6 };
    size_t settled = machine->settings.count;
    for (unsigned large = 1; free->count <= MOST_INPUTS && large < 1U << free->count; large++) {
        for (size_t i = 0; i < free->count; i++)
            set_input(machine, (Setting){free->items[i], large >> i & 1 ? wanted : SMALL_FACTOR, .is_pinned = true});
        if (value_of(machine, size) == wanted)
            return true;
    }
    machine->settings.count = settled;
    lanes_forget_all(machine);
    return false;
}

// Chooses the unknowns in a size so that it comes out as `wanted`, or at least as something ordinary.
static int64_t solve_for_size(Machine *machine, Term *size, int64_t wanted, int64_t room) {
    TermList inputs = term_collect(machine->run.arena, size, TERM_INPUT), free = {0};
    FOR_EACH (input, inputs)
        if (!find_setting(&machine->settings, *input) && shape_is_integer((*input)->shape))
            PUSH(machine->run.arena, free, *input);
    int64_t now = value_of(machine, size);
    if (now == 1 && wanted > 1 && widen_lone_thread(machine, size, &free, wanted))
        return wanted;
    bool is_bare = term_without_conversions(size)->kind == TERM_INPUT;
    if (now >= 1 && now <= room && (!free.count || (!is_bare && (is_ordinary_size(now, room) || now % WARP == 0)))) {
        FOR_EACH (input, free)
            if ((*input)->is_compile_time)
                set_input(machine, (Setting){*input, value_of(machine, *input), .is_pinned = true});
        return now;
    }
    size_t settled = machine->settings.count;
    // The size may be a fraction of the unknown, as a number of warps is. It may also be the ratio of two, so after all
    // have been tried alike, each is tried with the others small.
    for (size_t alone = 0; free.count && alone <= (free.count > 1 ? free.count : 0); alone++) {
        for (int64_t value = is_bare ? wanted : MOST_THREADS; value >= 1; value /= 2) {
            for (size_t i = 0; i < free.count; i++)
                set_input(machine,
                          (Setting){free.items[i], !alone || alone == i + 1 ? value : SMALL_FACTOR, .is_pinned = true});
            now = value_of(machine, size);
            if (now == wanted || (is_ordinary_size(now, room) && now < wanted && now > 1))
                return now;
        }
    }
    machine->settings.count = settled;
    lanes_forget_all(machine);
    return wanted;
}

// What __launch_bounds__ allows, once the scenario has chosen every template argument in it.
static int64_t room_in_block(Machine *machine) {
    Term *bound = machine->trace->max_threads;
    if (!bound || bound->depends_on & ~(unsigned)ON_INPUT)
        return MOST_THREADS;
    TermList inputs = term_collect(machine->run.arena, bound, TERM_INPUT);
    FOR_EACH (input, inputs)
        if (!find_setting(&machine->settings, *input))
            return MOST_THREADS;
    int64_t most = value_of(machine, bound);
    return most > 0 && most < MOST_THREADS ? most : MOST_THREADS;
}

static void settle_block(Machine *machine) {
    Term *const *given = machine->scenario->launch->block;
    const Term *bound = machine->trace->max_threads;
    int64_t room = room_in_block(machine);
    for (int axis = 0; axis < 3; axis++) {
        machine->is_axis_assumed[axis] = !term_is_constant(given[axis]) || given[axis]->value < 1;
        machine->block_dim[axis] = machine->is_axis_assumed[axis] ? 1 : given[axis]->value;
        room = room / machine->block_dim[axis] ? room / machine->block_dim[axis] : 1;
    }
    for (int axis = 0; axis < 3; axis++) {
        Hint hint = hint_for_axis(machine, axis);
        if (machine->is_axis_assumed[axis]) {
            int64_t size = assumed_size(machine, axis, room, &hint);
            machine->block_dim[axis] = given[axis] ? solve_for_size(machine, given[axis], size, room) : size;
            room /= machine->block_dim[axis];
        }
        FOR_EACH (tie, hint.ties)
            if (!find_setting(&machine->settings, *tie))
                set_input(machine, (Setting){*tie, machine->block_dim[axis], .is_pinned = true});
    }
    const int64_t *sizes = machine->block_dim;
    Term *most = bound ? term_without_conversions(machine->trace->max_threads) : NULL;
    if (most && most->is_compile_time && !find_setting(&machine->settings, most))
        set_input(machine, (Setting){most, sizes[0] * sizes[1] * sizes[2], .is_pinned = true});
}

// An input that picks an element of a small array, as the number of an axis does, stays inside it.
static void settle_selectors(Machine *machine) {
    enum { LARGEST_CHOICE = 16 };
    FOR_EACH (at, machine->plan.delicate) {
        const Term *term = *at;
        if (term->kind != TERM_BOUNDED || !term_is_constant(term->operands[1]) || term->operands[1]->value < 1 ||
            term->operands[1]->value > LARGEST_CHOICE)
            continue;
        Term *input = term_without_conversions(term->operands[0]),
             *argument = map_get_pointer(&machine->plan.binding, input);
        input = argument ? term_without_conversions(argument) : input;
        if (input->kind == TERM_INPUT && !find_setting(&machine->settings, input))
            set_input(machine,
                      (Setting){input, (1 + machine->scenario->style) % term->operands[1]->value, .is_pinned = true});
    }
}

static void give_odd_value(Machine *machine, Term *operand, int64_t value) {
    TermList inputs = term_collect(machine->run.arena, operand, TERM_INPUT);
    FOR_EACH (input, inputs) {
        Term *argument = map_get_pointer(&machine->plan.binding, *input);
        const Setting *known = find_setting(&machine->settings, *input);
        if (argument)
            give_odd_value(machine, argument, value);
        else if (shape_is_integer((*input)->shape) &&
                 (!known || (!known->is_pinned && !find_setting(&machine->scenario->settings, *input))))
            set_input(machine, (Setting){*input, known && known->is_unlucky ? known->value : value, .is_pinned = true,
                                         .is_odd = true});
    }
}

// A made-up size is no sensible number of bits, and no mask.
static void settle_bit_operands(Machine *machine) {
    enum { BITS_OF_GROUP = 5, BITS_OF_SIZE = 10, MASK = 1023 };
    FOR_EACH (at, machine->plan.delicate) {
        const Term *term = *at;
        bool matters = map_get_pointer(&machine->plan.term_matters, term);
        if (term_is(term, OP_SHIFT_LEFT) && term_is_constant(term->operands[0]) && term->depends_on == ON_INPUT)
            give_odd_value(machine, term->operands[1], BITS_OF_SIZE);
        else if ((term_is(term, OP_SHIFT_LEFT) || term_is(term, OP_SHIFT_RIGHT)) && matters &&
                 term->operands[1]->depends_on == ON_INPUT)
            give_odd_value(machine, term->operands[1], BITS_OF_GROUP);
        for (int side = 0; side < 2 && matters && term_is(term, OP_AND) && term->shape.form != FORM_BOOL && !term->base;
             side++) {
            Term *mask = term_without_conversions(term->operands[side]),
                 *argument = map_get_pointer(&machine->plan.binding, mask);
            if (term_without_conversions(argument ? argument : mask)->kind == TERM_INPUT &&
                term->operands[!side]->depends_on & ~(unsigned)ON_INPUT)
                give_odd_value(machine, mask, MASK);
        }
    }
}

// `32 / GROUP` is meant to be a count, so the template parameter is no larger than what it divides.
static void settle_divisors(Machine *machine) {
    FOR_EACH (at, machine->plan.delicate) {
        const Term *quotient = *at;
        if (!term_is(quotient, OP_DIVIDE) || !shape_is_integer(quotient->shape) ||
            !term_is_constant(quotient->operands[0]))
            continue;
        Term *divisor = term_without_conversions(quotient->operands[1]);
        int64_t dividend = quotient->operands[0]->value;
        if (divisor->is_compile_time && dividend > 0 && !find_setting(&machine->settings, divisor) &&
            !value_of(machine, quotient))
            set_input(machine, (Setting){divisor, dividend % 4 ? dividend : dividend / 4, .is_pinned = true});
    }
}

static bool enter_truths(TermWalk *walk, Term *term) {
    (void)walk;
    return term->shape.form == FORM_BOOL || term_is(term, OP_CONVERT);
}

static bool asks_about(Arena *arena, Term *condition, const Term *input) {
    TermWalk walk = {arena, enter_truths};
    term_walk(&walk, condition);
    return map_get_pointer(&walk.seen, input);
}

// Gives the unknowns values under which the host would have got to the launch.
static void satisfy(Machine *machine, Term *condition) {
    Setting setting;
    if (condition->shape.form == FORM_BOOL && term_is(condition, OP_AND)) {
        satisfy(machine, condition->operands[0]);
        satisfy(machine, condition->operands[1]);
    } else if (!value_of(machine, condition) && find_setting_for(machine, condition, true, 0, &setting)) {
        // A limit on `rows * (tensor ? tensor->columns : 0)` is not meant to be met with no rows or no tensor.
        if (!setting.value && !asks_about(machine->run.arena, condition, setting.term))
            return;
        setting.is_pinned = term_is(condition, OP_EQUAL) && setting.is_unlucky;
        set_input(machine, setting);
    }
}

// Returns whether a grid that is computed at run time came out smaller than such grids are.
static bool settle_grid(Machine *machine) {
    enum { FEW_BLOCKS = 3, LARGEST_AXIS = 1 << 20 };
    bool is_too_small = false;
    for (int axis = 0; axis < 3; axis++) {
        Term *given = machine->scenario->launch->grid[axis];
        bool is_known = given && term_without_conversions(given)->kind != TERM_INPUT;
        Term *width = given || axis ? given : machine->plan.grid_width;
        int64_t size = width ? value_of(machine, width) : machine->scenario->grid_dim[axis];
        if (!is_known && !machine->scenario->grid_dim[axis] && !machine->plan.reads_block_axis[axis] &&
            (axis || !given))
            size = 1;
        else if (size < 1 || size > INT32_MAX) {
            // Enough blocks to cover the unknown sizes, the last of them only in part.
            size = (3 * machine->magnitude + 30 + machine->block_dim[axis] - 1) / machine->block_dim[axis];
            size = size < FEW_BLOCKS ? FEW_BLOCKS : size;
        }
        is_too_small |= axis == 0 && is_known && !term_is_constant(given) && size < FEW_BLOCKS;
        size = axis && size > LARGEST_AXIS ? LARGEST_AXIS : size;
        machine->grid_dim[axis] =
            size + (machine->cluster_dim[axis] - size % machine->cluster_dim[axis]) % machine->cluster_dim[axis];
    }
    return is_too_small;
}

// How many of the axes that the kernel reads are computed by the host to be longer than 1; -1 for an impossible block.
static int count_long_axes(Machine *machine) {
    const Launch *launch = machine->scenario->launch;
    int count = 0;
    int64_t threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        int64_t size = value_of(machine, launch->block[axis]);
        if (size < 1 || size > MOST_THREADS / threads)
            return -1;
        threads *= size;
        count += machine->plan.reads_thread_axis[axis] && size > 1;
        count += machine->plan.reads_block_axis[axis] && value_of(machine, launch->grid[axis]) > 1;
    }
    return threads % WARP ? -1 : count;
}

// A host that fits the block to the data gives it one row when all sizes are alike. This tries uneven sizes.
static void seek_more_axes(Machine *machine) {
    enum { MOST_INPUTS = 3, CHOICES = 3 };
    static const int64_t choices[CHOICES] = {1 << 16, 64, 1 << 10};
    const Launch *launch = machine->scenario->launch;
    if (!launch->block[0] || !launch->grid[0] || (!launch->block[1]->depends_on && !launch->grid[1]->depends_on))
        return;
    TermList free = {0};
    Term *sizes[] = {launch->block[1], launch->grid[1], launch->block[0]};
    size_t settled = machine->settings.count;
    int best = count_long_axes(machine), best_trial = -1, trials = 1;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        TermList inputs = term_collect(machine->run.arena, sizes[i], TERM_INPUT);
        FOR_EACH (input, inputs) {
            if (free.count == MOST_INPUTS || (*input)->is_compile_time || !shape_is_integer((*input)->shape) ||
                find_setting(&machine->settings, *input))
                continue;
            PUSH(machine->run.arena, free, *input);
            set_input(machine, (Setting){*input});
            trials *= CHOICES;
        }
    }
    for (int trial = 0; trial <= trials; trial++) {
        int rest = trial < trials ? trial : best_trial;
        for (size_t i = 0; i < free.count && rest >= 0; i++, rest /= CHOICES)
            set_input(machine, (Setting){free.items[i], choices[rest % CHOICES]});
        int count = trial < trials ? count_long_axes(machine) : -1;
        best_trial = count > best && best >= 0 ? trial : best_trial;
        best = count > best && best >= 0 ? count : best;
    }
    if (best_trial < 0)
        machine->settings.count = settled;
    lanes_forget_all(machine);
}

static bool is_grid_too_large(const Machine *machine, int64_t threads) {
    const int64_t *grid = machine->grid_dim;
    return (double)grid[0] * (double)grid[1] * (double)grid[2] * (double)threads > (double)(1 << 26);
}

Map inputs_of_block(Machine *machine) {
    Term *const *block = machine->scenario->launch->block;
    Map all = {0};
    for (int axis = 0; axis < 3 && block[axis]; axis++) {
        TermList inputs = term_collect(machine->run.arena, block[axis], TERM_INPUT);
        FOR_EACH (input, inputs)
            map_put_pointer(machine->run.arena, &all, *input, *input);
    }
    return all;
}

// Sizes that suit one axis make a grid of three so large that its 32-bit indices overflow, and meet.
static void shorten_grid(Machine *machine, int64_t threads) {
    enum { SHORT_AXIS = 12, MOST_STEPS = 12 };
    Term *const *given = machine->scenario->launch->grid;
    if (!given[0] || !is_grid_too_large(machine, threads))
        return;
    Map in_block = inputs_of_block(machine);
    for (int step = 0; step < MOST_STEPS && is_grid_too_large(machine, threads); step++) {
        int axis = 2 - step % 3;
        if (machine->grid_dim[axis] <= SHORT_AXIS)
            continue;
        TermList inputs = term_collect(machine->run.arena, given[axis], TERM_INPUT);
        FOR_EACH (input, inputs) {
            const Setting *known = find_setting(&machine->settings, *input);
            int64_t value = value_of(machine, *input);
            if ((!known || known->is_shortened) && !map_get_pointer(&in_block, *input) && !(*input)->is_compile_time &&
                shape_is_integer((*input)->shape) && value > 4 * SHORT_AXIS)
                set_input(machine, (Setting){*input, value / 4 | (value & 1), .is_shortened = true});
        }
        settle_grid(machine);
    }
}

static void set_magnitude(Machine *machine, int64_t threads, int growths) {
    static const int64_t small[] = {WARP, 8, 3};
    int shrinks = machine->scenario->shrinks;
    int64_t unit = threads < 2 * WARP ? 2 * WARP : threads;
    machine->magnitude = shrinks > 1 ? small[shrinks - 2] : shrinks ? threads : unit << (4 * growths);
    lanes_forget_all(machine);
}

// `(count / stride + 255) / 256` stays one block however large both are, so one unknown at a time is made small.
// Tested by global-race/grid_from_ratio.cu.
static void widen_grid(Machine *machine) {
    TermList inputs = term_collect(machine->run.arena, machine->scenario->launch->grid[0], TERM_INPUT);
    Map in_block = inputs_of_block(machine);
    size_t settled = machine->settings.count;
    FOR_EACH (input, inputs) {
        if (find_setting(&machine->settings, *input) || map_get_pointer(&in_block, *input) ||
            !shape_is_integer((*input)->shape))
            continue;
        set_input(machine, (Setting){*input, SMALL_FACTOR, .is_shortened = true});
        if (!settle_grid(machine))
            return;
        machine->settings.count = settled;
    }
    lanes_forget_all(machine);
    settle_grid(machine);
}

static void settle_cluster(Machine *machine) {
    const Event *launch = machine->scenario->launch->event;
    Term *const *given =
        machine->trace->cluster_dims[0] || !launch ? machine->trace->cluster_dims : launch->cluster_dims;
    int64_t *size = machine->cluster_dim, blocks = 1;
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = given[axis] && machine->plan.uses_cluster ? launch_cluster_size(given[axis]) : 1;
        blocks *= size[axis] > 0 && size[axis] <= MOST_CLUSTER_BLOCKS ? size[axis] : 0;
    }
    machine->is_cluster_assumed =
        machine->plan.uses_cluster && (!given[0] || blocks < 1 || blocks > MOST_CLUSTER_BLOCKS);
    // The counts of mbarriers are mostly compiled for one size, and one block is the commonest.
    for (int axis = 0; axis < 3 && machine->is_cluster_assumed; axis++)
        size[axis] = machine->scenario->cluster_dim[0] ? machine->scenario->cluster_dim[axis]
                                                       : 1 + (axis == 0 && !machine->plan.has_mbarriers);
}

void settle_launch(Machine *machine) {
    enum { MOST_GROWTHS = 2 };
    const Scenario *scenario = machine->scenario;
    const Launch *launch = scenario->launch;
    machine->thread_count = 1;
    reset_strands(machine);
    settle_cluster(machine);
    machine->is_size_arbitrary = false;
    machine->settings = (SettingList){0};
    FOR_EACH (setting, scenario->settings)
        PUSH(machine->run.arena, machine->settings, *setting);
    set_magnitude(machine, USUAL_BLOCK, 0);
    FOR_EACH (condition, launch->conditions)
        satisfy(machine, *condition);
    settle_selectors(machine);
    settle_divisors(machine);
    settle_bit_operands(machine);
    if (scenario->style == STYLE_MIXED && !scenario->shrinks)
        seek_more_axes(machine);
    settle_block(machine);

    int64_t threads = 1;
    for (int axis = 0; axis < 3; axis++)
        threads = machine->block_dim[axis] > MOST_THREADS / threads ? MOST_THREADS : threads * machine->block_dim[axis];
    for (int growths = 0; growths <= MOST_GROWTHS; growths++) {
        // A size that the block was computed from must stay as it was.
        bool is_block_computed = launch->block[0] && (launch->block[0]->depends_on | launch->block[1]->depends_on);
        set_magnitude(machine, is_block_computed && threads < USUAL_BLOCK ? USUAL_BLOCK : threads, growths);
        FOR_EACH (condition, launch->conditions)
            satisfy(machine, *condition);
        if (!settle_grid(machine) || scenario->shrinks)
            break;
        if (growths == MOST_GROWTHS)
            widen_grid(machine);
    }
    shorten_grid(machine, threads);
    machine->shared_bytes = term_is_constant(launch->shared_bytes) ? launch->shared_bytes->value : 0;
    machine->thread_count = (int)threads;
    reset_strands(machine);
}
