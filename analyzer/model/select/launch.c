#include "analyzer/model/select/launch.h"

#include "analyzer/base/text.h"

// Launches beyond these differ from an earlier one in their arguments or conditions at most, or there are too many.
enum { MOST_LAUNCHES = 6, MOST_LAUNCHES_OF_ONE_SHAPE = 2, MOST_CONDITIONS = 32 };

static void read_dimensions(Terms *terms, Term *given, Term *axes[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (given->shape.form == FORM_BYTES || given->kind == TERM_RECORD)
            axes[axis] = term_extract(terms, given, 4 * axis, SHAPE_UNSIGNED);
        else
            axes[axis] = axis ? term_constant(terms, SHAPE_UNSIGNED, 1) : term_convert(terms, SHAPE_UNSIGNED, given);
    }
    // A dim3 that a wrapper only passes on says nothing.
    bool is_passed_on = true;
    for (int axis = 0; axis < 3; axis++)
        is_passed_on &= axes[axis]->kind == TERM_INPUT && axes[axis]->source == axes[0]->source;
    if (is_passed_on)
        axes[0] = axes[1] = axes[2] = NULL;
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
    for (const Guard *guard = event->guard; guard && launch.conditions.count < MOST_CONDITIONS; guard = guard->outer)
        PUSH(kernel->arena, launch.conditions, term_import(terms, imported, guard->condition));
    term_walk(&(TermWalk){kernel->arena, find_occupancy, &launch.keeps_blocks_resident}, given[IR_LAUNCH_GRID]);
    return launch;
}

// Sizes that are worked out at run time count as alike.
static bool are_alike(const Term *first, const Term *second) {
    return first == second || (!term_is_constant(first) && !term_is_constant(second));
}

static bool have_same_shape(const Launch *first, const Launch *second) {
    for (int axis = 0; axis < 3; axis++)
        if (!are_alike(first->block[axis], second->block[axis]) || !are_alike(first->grid[axis], second->grid[axis]))
            return false;
    return first->keeps_blocks_resident == second->keeps_blocks_resident;
}

static bool have_same_arguments(const Launch *first, const Launch *second) {
    Term **a = first->arguments.items, **b = second->arguments.items;
    if (first->arguments.count != second->arguments.count)
        return false;
    for (size_t i = 0; i < first->arguments.count; i++) {
        if (!are_alike(a[i], b[i]))
            return false;
        for (size_t j = 0; j < i && a[i]->base && b[i]->base; j++)
            if ((a[i]->base == a[j]->base) != (b[i]->base == b[j]->base))
                return false;
    }
    return true;
}

static bool adds_something(const LaunchList *known, const Launch *launch) {
    int of_this_shape = 0;
    FOR_EACH (other, *known) {
        if (!have_same_shape(other, launch))
            continue;
        if (have_same_arguments(other, launch) || ++of_this_shape == MOST_LAUNCHES_OF_ONE_SHAPE)
            return false;
    }
    return known->count < MOST_LAUNCHES;
}

LaunchList launches_of_kernel(Trace *kernel, const EventList *events, const int64_t block[3], const int64_t grid[3]) {
    LaunchList launches = {0};
    Map imported = {0};
    for (size_t i = 0; events && i < events->count; i++) {
        Launch launch = import_launch(kernel, &imported, events->items[i]);
        if (adds_something(&launches, &launch))
            PUSH(kernel->arena, launches, launch);
    }
    if (launches.count)
        return launches;
    Launch assumed = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (block[0])
            assumed.block[axis] = term_constant(&kernel->terms, SHAPE_LONG, block[axis] ? block[axis] : 1);
        if (grid[0])
            assumed.grid[axis] = term_constant(&kernel->terms, SHAPE_LONG, grid[axis] ? grid[axis] : 1);
    }
    PUSH(kernel->arena, launches, assumed);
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
