// Cheap guesses at an input that turns a condition round: one value is changed at a time, to a few likely numbers.
#include "analyzer/model/search/guesses.h"

enum { SEARCH_DEPTH = 7, MOST_CANDIDATES = 6 };

typedef struct Search {
    Machine *machine;
    int thread;
    const Term *leaves[MOST_CANDIDATES];
    int64_t values[MOST_CANDIDATES];
    int leaf_count, value_count;
    Setting trial;
} Search;

static const Term *unbound(const Machine *machine, const Term *term) {
    const Term *argument = term->kind == TERM_INPUT ? map_get_pointer(&machine->plan.binding, term) : NULL;
    return argument ? argument : term;
}

static bool is_computed(const Term *term) {
    return term->kind == TERM_OPERATION || term->kind == TERM_SELECT;
}

static void gather_candidates(Search *search, const Term *term, int depth) {
    Machine *machine = search->machine;
    term = unbound(machine, term);
    for (int i = 0; is_computed(term) && depth > 0 && i < 3 && term->operands[i]; i++)
        gather_candidates(search, term->operands[i], depth - 1);
    const Lanes *lanes = lanes_of(machine, term);
    bool is_load = term->kind == TERM_RESULT && term->event->kind == EVENT_LOAD && !lanes->spread &&
                   (lanes->taint & (TAINT_DATA | TAINT_DRAWN)) == TAINT_DATA && term->event->space != SPACE_SHARED &&
                   !machine->plan.events[term->event->index].is_watched;
    bool is_free = (is_load || (term->kind == TERM_INPUT && !is_warp_size(term))) && term->shape.form != FORM_BYTES &&
                   !find_setting(&machine->settings, term);
    if (is_free && search->leaf_count < MOST_CANDIDATES)
        search->leaves[search->leaf_count++] = term;
    for (int i = 0; (term_is(term, OP_EQUAL) || term_is(term, OP_LESS)) && i < 2; i++)
        if (search->value_count < MOST_CANDIDATES && term->operands[i]->shape.form != FORM_FLOAT)
            search->values[search->value_count++] = lane_value(lanes_of(machine, term->operands[i]), search->thread);
}

static int64_t value_on_trial(Search *search, const Term *term, int depth) {
    term = unbound(search->machine, term);
    if (term == search->trial.term)
        return search->trial.value;
    if (!is_computed(term) || depth == 0)
        return lane_value(lanes_of(search->machine, term), search->thread);
    int64_t left = value_on_trial(search, term->operands[0], depth - 1);
    if (term->kind == TERM_SELECT)
        return value_on_trial(search, term->operands[left ? 1 : 2], depth - 1);
    int64_t right = term->operands[1] ? value_on_trial(search, term->operands[1], depth - 1) : 0;
    return arithmetic_apply(term->operation, term->shape, term->operands[0]->shape, left, right);
}

static bool try_value(Search *search, const Term *condition, bool wanted, uint64_t value) {
    Shape shape = search->trial.term->shape;
    if (shape.form == FORM_POINTER && value)
        return false;
    search->trial.value = shape.form == FORM_FLOAT ? bits_of_real((double)(int64_t)value) : wrap_to_shape(shape, value);
    return (value_on_trial(search, condition, SEARCH_DEPTH) != 0) == wanted;
}

bool find_setting_for(Machine *machine, Term *condition, bool wanted, int thread, Setting *found) {
    Search search = {machine, thread};
    gather_candidates(&search, condition, SEARCH_DEPTH);
    // A null pointer turns code off, so pointers are tried last.
    for (int turn = 0; turn < 2 * search.leaf_count; turn++) {
        search.trial.term = search.leaves[turn % search.leaf_count];
        if ((search.trial.term->shape.form == FORM_POINTER) != (turn >= search.leaf_count))
            continue;
        // Values that stay large come first.
        uint64_t now = (uint64_t)lane_value(lanes_of(machine, search.trial.term), thread);
        uint64_t large[] = {(now + 31) & ~31U, (now + 1023) & ~1023U, now + 1, now * 16, now * 1024};
        bool holds = false;
        for (size_t i = 0; i < COUNT_OF(large) && !holds && shape_is_integer(search.trial.term->shape); i++)
            holds = try_value(&search, condition, wanted, large[i]);
        search.trial.is_unlucky = !holds;
        for (int i = 0; i < search.value_count && !holds; i++) {
            uint64_t value = (uint64_t)search.values[i];
            uint64_t near[] = {value, value > 64 ? value / 2 : value - 1, value - 1, value + 1};
            for (size_t j = 0; j < COUNT_OF(near) && !holds; j++)
                holds = try_value(&search, condition, wanted, near[j]);
        }
        if (holds || try_value(&search, condition, wanted, 1) || try_value(&search, condition, wanted, 0)) {
            *found = search.trial;
            return true;
        }
    }
    return false;
}

static bool try_datum(Search *search, const Term *condition, bool wanted, Term *datum, const Term *bound) {
    Machine *machine = search->machine;
    datum = term_without_conversions(datum);
    if (datum->kind != TERM_RESULT || datum->event->kind != EVENT_LOAD || datum->event->space != SPACE_GLOBAL ||
        machine->plan.events[datum->event->index].is_watched || find_setting(&machine->settings, datum) ||
        !lanes_of(machine, datum->event->address)->spread || lanes_of(machine, bound)->spread ||
        (!shape_is_integer(datum->shape) && datum->shape.form != FORM_FLOAT))
        return false;
    search->trial = (Setting){datum, .is_partial = true};
    uint64_t value = (uint64_t)lane_value(lanes_of(machine, bound), search->thread), huge = (uint64_t)1 << 60;
    bool is_real = datum->shape.form == FORM_FLOAT;
    uint64_t trials[] = {is_real ? 0 : value, is_real ? huge : value + 1, is_real ? -huge : value - 1};
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        if (try_value(search, condition, wanted, trials[i]))
            return true;
    return false;
}

// What a thread computes from real data can fall on either side of a bound, though no one datum is known to put it
// there.
static bool try_outcome(Search *search, const Term *condition, bool wanted, const Term *test) {
    const Lanes *outcome = lanes_of(search->machine, test);
    if (!term_is(test, OP_LESS) || test->operands[0]->shape.form != FORM_FLOAT ||
        (outcome->taint & (TAINT_DATA | TAINT_DRAWN)) != TAINT_DATA || find_setting(&search->machine->settings, test))
        return false;
    search->trial = (Setting){test, .is_partial = true, .is_outcome = true};
    return try_value(search, condition, wanted, !lane_value(outcome, search->thread));
}

static bool try_comparisons(Search *search, const Term *condition, bool wanted, const Term *part, int depth) {
    Term *const *operands = part->operands;
    if (term_is(part, OP_EQUAL) || term_is(part, OP_LESS))
        return try_datum(search, condition, wanted, operands[0], operands[1]) ||
               try_datum(search, condition, wanted, operands[1], operands[0]) ||
               try_outcome(search, condition, wanted, part);
    for (int i = 0; is_computed(part) && part->shape.form == FORM_BOOL && depth > 0 && i < 3 && operands[i]; i++)
        if (try_comparisons(search, condition, wanted, operands[i], depth - 1))
            return true;
    return false;
}

bool find_rare_datum(Machine *machine, Term *condition, bool wanted, int thread, Setting *found) {
    enum { DEEPEST_COMPARISON = 5 };
    Search search = {machine, thread};
    bool is_found = try_comparisons(&search, condition, wanted, condition, DEEPEST_COMPARISON);
    *found = search.trial;
    return is_found;
}
