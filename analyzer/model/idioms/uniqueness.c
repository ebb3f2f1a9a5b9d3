// Recognises stores that a search guards. Made-up data lets many threads find what real data holds only once.
#include "analyzer/model/idioms/idioms.h"

enum { DEEPEST_TEST = 6, MOST_BOUNDS = 8 };

// Does it rest on `keys[i] == wanted`, where the threads search for something that is not a constant?
static bool rests_on_match(Term *term, int depth) {
    term = term_without_conversions(term);
    if (!(term->depends_on & (ON_EVENT | ON_LOOP)) || depth == 0)
        return false;
    if (term_is(term, OP_EQUAL) && term->depends_on & ON_EVENT && !term_is_constant(term->operands[1]))
        return term->operands[0]->shape.form != FORM_BOOL;
    if (term->kind == TERM_CARRIED)
        return rests_on_match(term->carried->next, depth - 1);
    return (term->kind == TERM_SELECT || term_is(term, OP_NOT) || term_is(term, OP_EQUAL)) &&
           rests_on_match(term->operands[0], depth - 1);
}

// The comparisons that a guard makes, each as low <= high.
typedef struct Bounds {
    Term *low[MOST_BOUNDS], *high[MOST_BOUNDS];
    int count;
} Bounds;

static void collect_bounds(Bounds *bounds, const Term *test, bool truth, int depth) {
    if (term_is(test, OP_LESS) && bounds->count < MOST_BOUNDS) {
        bounds->low[bounds->count] = term_without_conversions(test->operands[!truth]);
        bounds->high[bounds->count++] = term_without_conversions(test->operands[truth]);
    } else if (test->kind == TERM_OPERATION && test->shape.form == FORM_BOOL && !term_is(test, OP_EQUAL))
        for (int i = 0; i < 2 && test->operands[i] && depth > 0; i++)
            collect_bounds(bounds, test->operands[i], truth != term_is(test, OP_NOT), depth - 1);
}

// A library's scan gives a value that the model does not compute.
static bool is_datum(const Term *term) {
    return term->depends_on & ON_EVENT || term->kind == TERM_OPAQUE;
}

static bool are_same_value(const Term *first, const Term *second) {
    return first == second ||
           (first->kind == TERM_RESULT && second->kind == TERM_RESULT && first->event->kind == EVENT_LOAD &&
            second->event->kind == EVENT_LOAD && first->event->place == second->event->place);
}

// `sums[i - 1] <= rank && rank < sums[i]` holds at one place of a rising sequence.
static bool brackets_a_value(const Guard *guard) {
    enum { MOST_LEVELS = 2 };
    Bounds bounds = {0};
    for (int level = 0; guard && level < MOST_LEVELS; guard = guard->outer, level++)
        collect_bounds(&bounds, guard->condition, true, DEEPEST_TEST);
    for (int below = 0; below < bounds.count; below++)
        for (int above = 0; above < bounds.count; above++) {
            const Term *low = bounds.low[below], *value = bounds.high[below], *high = bounds.high[above];
            if (are_same_value(value, bounds.low[above]) && low != high && is_datum(low) && is_datum(high) &&
                !(value->depends_on & ON_THREAD))
                return true;
        }
    return false;
}

bool is_guarded_by_search(const Event *store) {
    return store->guard && (rests_on_match(store->guard->condition, DEEPEST_TEST) || brackets_a_value(store->guard));
}
