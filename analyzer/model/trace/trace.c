// Structural questions about a finished trace.
#include "analyzer/model/trace/trace.h"

enum { DEEPEST_CHOICE = 4 };

void trace_destroy(Trace *trace) {
    arena_destroy(trace->arena);
}

// `term` less `self`, if it is a sum in which `self` occurs once.
static Term *difference_from(Terms *terms, Term *term, const Term *self) {
    term = term_without_conversions(term);
    if (term == self)
        return term_constant(terms, SHAPE_LONG, 0);
    if ((!term_is(term, OP_ADD) && !term_is(term, OP_SUBTRACT)) || term->shape.form == FORM_FLOAT)
        return NULL;
    for (int side = 0; side < (term->operation == OP_ADD ? 2 : 1); side++) {
        Term *other = term->operands[1 - side];
        Term *rest =
            loop_is_invariant(self->carried->loop, other) ? difference_from(terms, term->operands[side], self) : NULL;
        if (rest)
            return term_binary(terms, term->operation, SHAPE_LONG, rest, other);
    }
    return NULL;
}

Term *carried_step(Terms *terms, const Carried *carried) {
    return carried->next ? difference_from(terms, carried->next, carried->self) : NULL;
}

const Guard *guards_common(const Guard *first, const Guard *second) {
    while (first && second && first != second) {
        if (first->depth > second->depth)
            first = first->outer;
        else
            second = second->outer;
    }
    return first == second ? first : NULL;
}

bool guard_tests(const Guard *guard, const Term *condition) {
    for (; guard; guard = guard->outer)
        if (guard->condition == condition || term_is_opposite(guard->condition, condition))
            return true;
    return false;
}

static bool conditions_exclude(const Term *first, const Term *second) {
    if (first->shape.form == FORM_BOOL && term_is(first, OP_AND))
        return conditions_exclude(second, first->operands[0]) || conditions_exclude(second, first->operands[1]);
    if (second->shape.form == FORM_BOOL && term_is(second, OP_AND))
        return conditions_exclude(second, first);
    if (term_is(first, OP_EQUAL) && term_is(second, OP_EQUAL))
        return first->operands[0] == second->operands[0] && term_is_constant(first->operands[1]) &&
               term_is_constant(second->operands[1]) && first->operands[1]->value != second->operands[1]->value;
    return term_is_opposite(first, second);
}

// Where paths have joined, the condition is a choice among those of the paths, and each must be ruled out.
static bool guard_refutes(const Guard *given, const Guard *end, const Term *condition, int depth) {
    if (depth > 0 && condition->shape.form == FORM_BOOL && term_is(condition, OP_OR))
        return guard_refutes(given, end, condition->operands[0], depth - 1) &&
               guard_refutes(given, end, condition->operands[1], depth - 1);
    for (; given != end; given = given->outer)
        if (conditions_exclude(given->condition, condition))
            return true;
    return false;
}

static bool refutes_a_join(const Guard *given, const Guard *joined, const Guard *end) {
    for (; joined != end; joined = joined->outer)
        if (term_is(joined->condition, OP_OR) && guard_refutes(given, end, joined->condition, DEEPEST_CHOICE))
            return true;
    return false;
}

bool guards_exclude(const Guard *first, const Guard *second) {
    enum { MOST_COMPARISONS = 1024 };
    const Guard *common = guards_common(first, second);
    int comparisons = 0;
    for (const Guard *a = first; a != common; a = a->outer)
        for (const Guard *b = second; b != common && comparisons < MOST_COMPARISONS; b = b->outer, comparisons++)
            if (conditions_exclude(a->condition, b->condition))
                return true;
    return comparisons < MOST_COMPARISONS &&
           (refutes_a_join(first, second, common) || refutes_a_join(second, first, common));
}

static bool condition_implies(const Term *given, const Term *wanted) {
    return given == wanted ||
           (given->shape.form == FORM_BOOL && term_is(given, OP_AND) &&
            (condition_implies(given->operands[0], wanted) || condition_implies(given->operands[1], wanted)));
}

// Where paths have joined, the condition is a choice among those of the paths.
static bool guard_proves(const Guard *given, const Term *wanted, int depth) {
    for (const Guard *known = given; known; known = known->outer)
        if (condition_implies(known->condition, wanted))
            return true;
    if (depth == 0 || wanted->shape.form != FORM_BOOL || (!term_is(wanted, OP_OR) && !term_is(wanted, OP_AND)))
        return false;
    bool is_first_proved = guard_proves(given, wanted->operands[0], depth - 1);
    return is_first_proved == term_is(wanted, OP_OR) ? is_first_proved
                                                     : guard_proves(given, wanted->operands[1], depth - 1);
}

bool guard_implies(const Guard *given, const Guard *wanted) {
    const Guard *common = guards_common(given, wanted);
    for (; wanted != common; wanted = wanted->outer) {
        bool holds = !(wanted->condition->depends_on & ~(unsigned)(ON_INPUT | ON_GRID_SIZE));
        if (!holds && !guard_proves(given, wanted->condition, DEEPEST_CHOICE))
            return false;
    }
    return true;
}

bool loop_is_tested_at_head(const Loop *loop) {
    return loop->exits.count && loop->exits.items[0]->parent == loop->node->body.first;
}

bool happens_in_every_round(const Loop *loop, const Event *event) {
    for (const Guard *guard = event->guard; guard && guard != loop->guard; guard = guard->outer) {
        bool is_steady = loop_is_invariant(loop, guard->condition);
        FOR_EACH (exit, loop->exits)
            is_steady |= (*exit)->guard && (*exit)->guard->outer == guard->outer &&
                         term_is_opposite((*exit)->guard->condition, guard->condition);
        if (!is_steady)
            return false;
    }
    return true;
}

Loop *events_common_loop(const Event *first, const Event *second) {
    Loop *loop = first->loop;
    while (loop && !loop_contains(loop, second))
        loop = loop->outer;
    return loop;
}

const Event *first_dependency_wait(const Trace *trace) {
    FOR_EACH (event, trace->events)
        if ((*event)->kind == EVENT_DEPENDENCY_WAIT)
            return *event;
    return NULL;
}

const char *event_subject(const Event *event) {
    const Term *address = event->address, *base = address ? address->base : NULL;
    while (base && base->kind == TERM_SELECT)
        base = base->operands[1]->base;
    if (!base)
        return "memory";
    const IrField *field = address->field ? address->field : base->field;
    // The `x` of a float4 says less than the name of its array.
    if (field && field->name[0] && field->owner->position.file->origin == IR_PROJECT && !event->is_in_library &&
        (base->kind != TERM_OBJECT || address->field))
        return field->name;
    return base->name && base->name[0] ? base->name : "memory";
}

const IrVariable *variable_behind(const Trace *trace, const Term *address) {
    const Term *base = address->base;
    if (base && base->kind == TERM_OBJECT)
        return base->object->variable;
    FOR_EACH (parameter, trace->function->parameters)
        if (base && base->kind == TERM_INPUT && base->source == *parameter)
            return *parameter;
    return NULL;
}
