#include "analyzer/model/select/launch.h"

#include "analyzer/base/text.h"
#include "analyzer/model/symbolic/substitute.h"

Term *launch_dimension(Terms *terms, Term *given, int axis) {
    if (given->shape.form == FORM_BYTES)
        return term_extract(terms, given, 4 * axis, SHAPE_UNSIGNED);
    return axis ? term_constant(terms, SHAPE_UNSIGNED, 1) : term_convert(terms, SHAPE_UNSIGNED, given);
}

static void read_dimensions(Terms *terms, Term *given, Term *axes[3]) {
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = launch_dimension(terms, given, axis);
}

static bool has_source(const Term *input, const void *source) {
    return input->source == source;
}

static bool is_tested(const Launch *launch, const Term *input) {
    FOR_EACH (condition, launch->conditions)
        if (term_has_input(*condition, has_source, input->source))
            return true;
    return false;
}

// A shape that the host only passes on says nothing, unless the host tests it first:
//
//     void blur(dim3 grid, dim3 block) { if (block.x == 16) blur_kernel<16><<<grid, block>>>(); }
static void settle_unknown_shape(Trace *kernel, Launch *launch, Term *axes[3], const int64_t given[3]) {
    Terms *terms = &kernel->terms;
    const Term *first = axes[0] ? term_without_conversions(axes[0]) : NULL;
    bool is_dim3 = true, is_count = true;
    for (int axis = 1; first && axis < 3; axis++) {
        is_dim3 &= axes[axis]->kind == TERM_INPUT && axes[axis]->source == first->source;
        is_count &= term_is_constant(axes[axis]) && axes[axis]->value == 1;
    }
    if (first && (first->kind != TERM_INPUT || first->is_compile_time || !(is_dim3 || (is_count && given[0])) ||
                  is_tested(launch, first)))
        return;
    for (int axis = 0; axis < 3; axis++) {
        Term *size = given[0] ? term_constant(terms, SHAPE_LONG, given[axis] ? given[axis] : 1) : NULL;
        // The same number may be one of the kernel's arguments.
        Term *unknown = axes[axis] ? term_without_conversions(axes[axis]) : NULL;
        if (size && unknown && !term_is_constant(unknown))
            PUSH(kernel->arena, launch->conditions,
                 term_binary(terms, OP_EQUAL, SHAPE_BOOL, unknown, term_convert(terms, unknown->shape, size)));
        axes[axis] = size;
    }
}

static bool find_occupancy(TermWalk *walk, Term *term) {
    const char *name = term->kind == TERM_RESULT ? term->event->spelling : NULL;
    bool *found = walk->context;
    *found |= name && (strstr(name, "Occupancy") || string_equals(name, "cudaDeviceGetAttribute") ||
                       string_starts_with(name, "cudaGetDeviceProperties"));
    return !*found;
}

// Pointers that come out of code that was not understood are taken to be distinct, however alike they look.
static Term *import_argument(Terms *terms, Map *imported, Term *const *argument) {
    const Term *base = (*argument)->base;
    if (base && (base->kind == TERM_GUESS || base->kind == TERM_PART || base->kind == TERM_OPAQUE))
        return term_input(terms, SHAPE_POINTER, (const void *)argument, base->name);
    return term_import(terms, imported, *argument);
}

static void note_equation(Terms *terms, Map *value_of, Term *condition) {
    if (condition->shape.form == FORM_BOOL && term_is(condition, OP_AND)) {
        note_equation(terms, value_of, condition->operands[0]);
        note_equation(terms, value_of, condition->operands[1]);
    } else if (term_is(condition, OP_EQUAL) && term_is_constant(condition->operands[1])) {
        // A remainder or some bits say too little of the number that they are taken from.
        Term *known = condition->operands[0];
        if (shape_is_integer(known->shape) && !term_is(known, OP_REMAINDER) && !term_is(known, OP_AND) &&
            !term_is(known, OP_MULTIPLY))
            map_put_pointer(terms->arena, value_of, known, term_convert(terms, known->shape, condition->operands[1]));
    }
}

static Term *known_value(Substitution *substitution, Term *term) {
    Term *value = map_get_pointer(substitution->context, term);
    return value || term->operands[0] ? value : term;
}

// Under `switch (threads) { case 64: k<64><<<blocks, threads>>>(); }` the block has 64 threads, however the host came
// by that number.
static void apply_equations(Arena *scratch, Terms *terms, Launch *launch) {
    Map value_of = {0};
    FOR_EACH (condition, launch->conditions)
        note_equation(terms, &value_of, *condition);
    if (!value_of.count)
        return;
    Substitution substitution = {terms, known_value, &value_of, .scratch = scratch};
    for (int axis = 0; axis < 3; axis++) {
        launch->block[axis] = substitute(&substitution, launch->block[axis]);
        launch->grid[axis] = substitute(&substitution, launch->grid[axis]);
    }
    launch->shared_bytes = substitute(&substitution, launch->shared_bytes);
    FOR_EACH (argument, launch->arguments)
        *argument = substitute(&substitution, *argument);
    size_t kept = 0;
    FOR_EACH (condition, launch->conditions) {
        Term *rest = substitute(&substitution, *condition);
        if (!term_is_constant(rest))
            launch->conditions.items[kept++] = rest;
    }
    launch->conditions.count = kept;
}

static bool mark_input(TermWalk *walk, Term *term) {
    if (term->kind == TERM_INPUT)
        map_put_pointer(walk->arena, walk->context, term->source, term);
    return true;
}

static bool reaches_kernel(const Term *input, const void *is_passed) {
    return input->is_compile_time || map_get_pointer(is_passed, input->source);
}

// Most of what a host tests on its way to a launch, such as its command line, has nothing to do with the kernel.
static void drop_idle_conditions(Arena *arena, Launch *launch) {
    Map is_passed = {0};
    TermWalk walk = {arena, mark_input, &is_passed};
    for (int axis = 0; axis < 3; axis++) {
        term_walk(&walk, launch->block[axis]);
        term_walk(&walk, launch->grid[axis]);
    }
    FOR_EACH (argument, launch->arguments)
        term_walk(&walk, *argument);
    size_t kept = 0;
    FOR_EACH (condition, launch->conditions)
        if (term_has_input(*condition, reaches_kernel, &is_passed))
            launch->conditions.items[kept++] = *condition;
    launch->conditions.count = kept;
}

static Launch import_launch(Trace *kernel, Map *imported, const Event *event) {
    Terms *terms = &kernel->terms;
    Term **given = event->arguments.items;
    Launch launch = {event, .keeps_blocks_resident = event->is_cooperative};
    read_dimensions(terms, term_import(terms, imported, given[IR_LAUNCH_GRID]), launch.grid);
    read_dimensions(terms, term_import(terms, imported, given[IR_LAUNCH_BLOCK]), launch.block);
    launch.shared_bytes = term_import(terms, imported, given[IR_LAUNCH_SHARED]);
    if (event->arguments.count == IR_LAUNCH_ARGUMENTS + kernel->function->parameters.count)
        for (size_t i = IR_LAUNCH_ARGUMENTS; i < event->arguments.count; i++)
            PUSH(kernel->arena, launch.arguments, import_argument(terms, imported, &given[i]));
    for (const Guard *guard = event->guard; guard; guard = guard->outer)
        PUSH(kernel->arena, launch.conditions, term_import(terms, imported, guard->condition));
    Arena *scratch = arena_create();
    apply_equations(scratch, terms, &launch);
    drop_idle_conditions(scratch, &launch);
    term_walk(&(TermWalk){scratch, find_occupancy, &launch.keeps_blocks_resident}, given[IR_LAUNCH_GRID]);
    arena_destroy(scratch);
    return launch;
}

LaunchList launches_of_kernel(Trace *kernel, const EventList *events, const int64_t block[3], const int64_t grid[3]) {
    LaunchList launches = {0};
    Map imported = {0};
    for (size_t i = 0; events && i < events->count; i++)
        PUSH(kernel->arena, launches, import_launch(kernel, &imported, events->items[i]));
    if (!launches.count)
        PUSH(kernel->arena, launches, (Launch){0});
    FOR_EACH (launch, launches) {
        settle_unknown_shape(kernel, launch, launch->block, block);
        settle_unknown_shape(kernel, launch, launch->grid, grid);
    }
    return launches;
}

int64_t launch_block_count(const Launch *launch) {
    int64_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (!term_is_constant(launch->grid[axis]))
            return 0;
        if (__builtin_mul_overflow(count, launch->grid[axis]->value, &count))
            return INT64_MAX;
    }
    return count;
}

int64_t launch_cluster_size(const Term *size) {
    if (size->kind != TERM_SELECT)
        return term_is_constant(size) ? size->value : 0;
    int64_t first = launch_cluster_size(size->operands[1]), second = launch_cluster_size(size->operands[2]);
    return !first || !second ? 0 : first > second ? first : second;
}
