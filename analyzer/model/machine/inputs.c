// Makes up what the code does not say: parameters, missing constants and the contents of memory.
#include "analyzer/model/machine/simulator.h"

const Setting *find_setting(const SettingList *settings, const Term *term) {
    FOR_EACH (setting, *settings)
        if (setting->term == term)
            return setting;
    return NULL;
}

int64_t arbitrary_value(Shape shape, uint64_t seed) {
    uint64_t hash = hash_pair(seed, 0);
    if (shape.form == FORM_FLOAT)
        return bits_of_real(((double)(hash % 40001) - 15000) / (hash >> 32 & 3 ? 10000 : 10));
    if (shape.form == FORM_POINTER)
        return global_window(hash | 1 << 21);
    if (shape.form == FORM_BOOL)
        return (int64_t)(hash >> 20 & 1);
    return shape.form == FORM_BYTES ? (int64_t)(hash >> 2) : wrap_to_shape(shape, (hash >> 37) + (1 << 27));
}

int64_t make_up_data(const Simulator *simulator, Shape shape, int64_t address) {
    enum { RISE = 45 };
    uint64_t seed = hash_pair((uint64_t)address, simulator->scenario->style);
    if (shape.form == FORM_BYTES)
        return address;
    if (!shape_is_integer(shape))
        return arbitrary_value(shape, seed);
    if (simulator->scenario->style == STYLE_ROUND)
        return (int64_t)(seed % 4);
    int64_t element = (int64_t)((uint64_t)offset_in_window(address) / (uint64_t)shape.size % (1 << 20));
    // Some warps find nothing but zeros, so that a vote on data comes out both ways.
    if (simulator->scenario->style == STYLE_MIXED && element / WARP % 4 == 1)
        return 0;
    int64_t choices[] = {simulator->magnitude * 3 + RISE * (element + 1),
                         -1,
                         0,
                         1,
                         (int64_t)(seed >> 8 & 63),
                         (int64_t)(seed >> 8 & 1023)};
    return wrap_to_shape(shape,
                         (uint64_t)choices[simulator->scenario->style == STYLE_RAGGED ? 0 : seed % COUNT_OF(choices)]);
}

// Inputs are numbered as they are first needed.
static int64_t number_of_input(Simulator *simulator, const Term *input) {
    void **slot = map_slot(simulator->arena, &simulator->input_numbers, (const void *)&input, sizeof input);
    if (!*slot) {
        int64_t number = (int64_t)simulator->input_numbers.count - 1;
        *slot = arena_copy(simulator->arena, &number, sizeof number);
    }
    return *(int64_t *)*slot;
}

static int64_t plausible_size(const Simulator *simulator, const Term *input, int64_t number) {
    Style style = simulator->scenario->style;
    int64_t unit = simulator->magnitude;
    if (simulator->scenario->shrinks)
        return unit;
    if (input->is_compile_time)
        return style == STYLE_ROUND ? unit : 2 * unit;
    if (style == STYLE_RAGGED)
        return 3 * unit + 5 + 2 * (input->id % 13);
    return style == STYLE_ROUND ? 4 * unit : 2 * unit + (int64_t)WARP * (24 - number % 24);
}

// Every project has its own name for the one constant that is never anything else.
static bool names_warp_size(const Term *input) {
    const char *warp = input->is_compile_time ? strcasestr(input->name, "warp") : NULL;
    return warp && (!strcasecmp(warp + 4 + (warp[4] == '_'), "size") ||
                    (strcasestr(input->name, "threads") == input->name && !warp[4]));
}

void evaluate_input(Simulator *simulator, const Term *input, Lanes *lanes) {
    const Setting *setting = find_setting(&simulator->settings, input);
    int64_t number = number_of_input(simulator, input), value = arbitrary_value(input->shape, input->id);
    Taint taint = (Taint)1 << (FIRST_INPUT_BIT + number % (64 - FIRST_INPUT_BIT));
    int64_t shadow = value;
    if ((setting && setting->is_pinned) || names_warp_size(input)) {
        value = shadow = setting ? setting->value : WARP;
        taint = setting && setting->is_unlucky && value <= 1 ? TAINT_UNLUCKY : 0;
    } else if (setting) {
        value = setting->value;
        shadow = shape_is_integer(input->shape) ? shadow : value;
        taint |= setting->is_unlucky ? TAINT_UNLUCKY : 0;
    } else if (input->shape.form == FORM_POINTER) {
        value = shadow = global_window(input->id % (1 << 20));
        taint = 0;
    } else if (input->shape.form == FORM_BOOL)
        value = shadow = simulator->scenario->style != STYLE_RAGGED;
    else if (input->shape.form == FORM_FLOAT)
        value = bits_of_real(0.5 + (double)number);
    else if (input->shape.form != FORM_BYTES) {
        value = wrap_to_shape(input->shape, (uint64_t)plausible_size(simulator, input, number));
        value = input->shape.size == 1 ? 1 + number % 2 : value;
        taint |= simulator->scenario->shrinks ? TAINT_UNLUCKY : 0;
    }
    lanes_set_uniform(lanes, value, shadow, taint);
}

enum { SEARCH_DEPTH = 7, MOST_CANDIDATES = 6 };

typedef struct Search {
    Simulator *simulator;
    int thread;
    const Term *leaves[MOST_CANDIDATES];
    int64_t values[MOST_CANDIDATES];
    int leaf_count, value_count;
    Setting trial;
} Search;

static const Term *unbound(const Simulator *simulator, const Term *term) {
    const Term *argument = term->kind == TERM_INPUT ? map_get_pointer(&simulator->binding, term) : NULL;
    return argument ? argument : term;
}

static bool is_computed(const Term *term) {
    return term->kind == TERM_OPERATION || term->kind == TERM_SELECT;
}

static void gather_candidates(Search *search, const Term *term, int depth) {
    Simulator *simulator = search->simulator;
    term = unbound(simulator, term);
    for (int i = 0; is_computed(term) && depth > 0 && i < 3 && term->operands[i]; i++)
        gather_candidates(search, term->operands[i], depth - 1);
    const Lanes *lanes = lanes_of(simulator, term);
    bool is_load = term->kind == TERM_RESULT && term->event->kind == EVENT_LOAD && term->event->space != SPACE_SHARED &&
                   !lanes->spread && !simulator->events[term->event->index].is_watched;
    bool is_free = (is_load || (term->kind == TERM_INPUT && !names_warp_size(term))) &&
                   term->shape.form != FORM_BYTES && !find_setting(&simulator->settings, term);
    if (is_free && search->leaf_count < MOST_CANDIDATES)
        search->leaves[search->leaf_count++] = term;
    for (int i = 0; (term_is(term, OP_EQUAL) || term_is(term, OP_LESS)) && i < 2; i++)
        if (search->value_count < MOST_CANDIDATES && term->operands[i]->shape.form != FORM_FLOAT)
            search->values[search->value_count++] = lane_value(lanes_of(simulator, term->operands[i]), search->thread);
}

static int64_t value_on_trial(Search *search, const Term *term, int depth) {
    term = unbound(search->simulator, term);
    if (term == search->trial.term)
        return search->trial.value;
    if (!is_computed(term) || depth == 0)
        return lane_value(lanes_of(search->simulator, term), search->thread);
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

bool find_setting_for(Simulator *simulator, Term *condition, bool wanted, int thread, Setting *found) {
    Search search = {simulator, thread};
    gather_candidates(&search, condition, SEARCH_DEPTH);
    // A null pointer turns code off, so pointers are tried last.
    for (int turn = 0; turn < 2 * search.leaf_count; turn++) {
        search.trial.term = search.leaves[turn % search.leaf_count];
        if ((search.trial.term->shape.form == FORM_POINTER) != (turn >= search.leaf_count))
            continue;
        // Values that stay large come first.
        uint64_t now = (uint64_t)lane_value(lanes_of(simulator, search.trial.term), thread);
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
    Simulator *simulator = search->simulator;
    datum = term_without_conversions(datum);
    if (datum->kind != TERM_RESULT || datum->event->kind != EVENT_LOAD || datum->event->space != SPACE_GLOBAL ||
        simulator->events[datum->event->index].is_watched || find_setting(&simulator->settings, datum) ||
        !lanes_of(simulator, datum->event->address)->spread || lanes_of(simulator, bound)->spread ||
        (!shape_is_integer(datum->shape) && datum->shape.form != FORM_FLOAT))
        return false;
    search->trial = (Setting){datum, .is_partial = true};
    uint64_t value = (uint64_t)lane_value(lanes_of(simulator, bound), search->thread), huge = (uint64_t)1 << 60;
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
    const Lanes *outcome = lanes_of(search->simulator, test);
    if (!term_is(test, OP_LESS) || test->operands[0]->shape.form != FORM_FLOAT ||
        (outcome->taint & (TAINT_DATA | TAINT_DRAWN)) != TAINT_DATA || find_setting(&search->simulator->settings, test))
        return false;
    search->trial = (Setting){test, .is_partial = true, .is_forced = true};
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

bool find_rare_datum(Simulator *simulator, Term *condition, bool wanted, int thread, Setting *found) {
    enum { DEEPEST_COMPARISON = 5 };
    Search search = {simulator, thread};
    bool is_found = try_comparisons(&search, condition, wanted, condition, DEEPEST_COMPARISON);
    *found = search.trial;
    return is_found;
}
