// A kernel takes its index apart by run-time sizes, and a store leaves one of the parts out:
//
//     int camera = i / points, point = i % points;
//     gradient[point] = weight[camera] * error[i];
//
// Ordinary runs do not show this. The threads that meet are a whole size apart, and the shadows keep any two indices
// distinct. So the sizes are fixed at 2 for one more run, of which only those stores count. Tested by
// global-race/dropped_coordinate.cu.
#include "analyzer/model/search/explorer.h"

enum { SMALL_DIVISOR = 2 };

static bool is_coordinate(const Term *term) {
    return (term_is(term, OP_DIVIDE) || term_is(term, OP_REMAINDER)) && shape_is_integer(term->shape) &&
           term->operands[1]->depends_on == ON_INPUT &&
           term->operands[0]->depends_on & (ON_THREAD | ON_BLOCK | ON_LOOP) &&
           !(term->operands[0]->depends_on & (ON_EVENT | ON_GUESS));
}

static bool has_offset(Term *index) {
    index = term_without_conversions(index);
    if (!term_is(index, OP_ADD))
        return false;
    Term *left = term_without_conversions(index->operands[0]), *right = index->operands[1];
    return left->depends_on == ON_INPUT || right->depends_on == ON_INPUT ||
           has_offset(term_is(left, OP_ADD) ? left : right);
}

static bool passes_by(TermWalk *walk, Term *term) {
    return term != walk->context;
}

// Is the address made of the coordinate's index, other than through the coordinate?
static bool has_whole_index(Arena *arena, Term *address, Term *coordinate) {
    TermWalk rest = {arena, passes_by, coordinate};
    term_walk(&rest, address);
    return map_get_pointer(&rest.seen, term_without_conversions(coordinate->operands[0]));
}

// `sums[i % columns] += matrix[i]`
static bool gathers_from_whole_index(const Trace *trace, Arena *arena, const Event *store, Term *coordinate) {
    TermList loads = read_of_update(trace, store) ? term_collect(arena, store->value, TERM_RESULT) : (TermList){0};
    FOR_EACH (load, loads)
        if (has_whole_index(arena, (*load)->event->address, coordinate))
            return true;
    return false;
}

// A remainder alone may never wrap. If the quotient is worked out too, or the store adds up what the whole index
// picks, the index is expected to pass the size, unless it starts from somewhere, as in a ring buffer.
static bool may_repeat(const Trace *trace, Arena *arena, const Event *store, Term *coordinate) {
    if (has_offset(coordinate->operands[0]))
        return false;
    if (gathers_from_whole_index(trace, arena, store, coordinate))
        return true;
    FOR_EACH (term, trace->terms.all)
        if (term_is(*term, OP_DIVIDE) && (*term)->operands[0] == coordinate->operands[0] &&
            (*term)->operands[1] == coordinate->operands[1])
            return true;
    return false;
}

static bool drops_coordinate(const Trace *trace, Arena *arena, const Event *store) {
    TermList operations = term_collect(arena, store->address, TERM_OPERATION);
    FOR_EACH (part, operations)
        if (is_coordinate(*part) && !has_whole_index(arena, store->address, *part) &&
            may_repeat(trace, arena, store, *part))
            return true;
    return false;
}

typedef struct Divisors {
    Machine *machine;
    SettingList settings;
} Divisors;

static bool fix_input(TermWalk *walk, Term *term) {
    Divisors *divisors = walk->context;
    Machine *machine = divisors->machine;
    Term *argument = map_get_pointer(&machine->plan.binding, term);
    term_walk(walk, argument);
    if (!argument && term->kind == TERM_INPUT && shape_is_integer(term->shape) && !is_warp_size(term))
        PUSH(machine->arena, divisors->settings, (Setting){term, SMALL_DIVISOR, .is_pinned = true});
    return true;
}

static void fix_divisors(TermWalk *fixing, Term *term) {
    TermList parts = term_collect(fixing->arena, term, TERM_OPERATION);
    FOR_EACH (part, parts)
        if (is_coordinate(*part))
            term_walk(fixing, (*part)->operands[1]);
}

void pursue_dropped_coordinates(Explorer *explorer) {
    Machine *machine = explorer->machine;
    const Trace *trace = machine->trace;
    Divisors divisors = {machine};
    TermWalk fixing = {arena_create(), fix_input, &divisors};
    bool *focus = NEW_ARRAY(machine->arena, bool, trace->events.count);
    FOR_EACH (at, trace->events) {
        const Event *store = *at;
        focus[store->index] = store->kind == EVENT_STORE && store->space == SPACE_GLOBAL &&
                              explorer->reached_in[store->index] && drops_coordinate(trace, fixing.arena, store);
        if (!focus[store->index])
            continue;
        fix_divisors(&fixing, store->address);
        // A size that picks the storing threads may be a product of those in the address.
        for (const Guard *guard = store->guard; guard; guard = guard->outer)
            fix_divisors(&fixing, guard->condition);
    }
    arena_destroy(fixing.arena);
    if (!divisors.settings.count)
        return;
    Scenario scenario = explorer->first;
    scenario.settings = join_settings(machine->arena, &scenario.settings, &divisors.settings);
    scenario.focus = focus;
    scenario.has_chosen_block = true;
    scenario.chosen_block[0] = SMALL_DIVISOR;
    take_detour(explorer, &scenario);
}
