// Tells which word an access means when its address goes through loads, as `table->locks[keys[i]]` does. Each such
// load has a result of its own, so the addresses of a lock and of its unlock would otherwise differ.
#include "analyzer/model/idioms/idioms.h"
#include "analyzer/model/symbolic/substitute.h"

static bool is_lookup(const Term *term) {
    return term->kind == TERM_RESULT && term->event->kind == EVENT_LOAD && term->event->access < ACCESS_VOLATILE;
}

static Term *first_lookup(Substitution *substitution, Term *term) {
    Map *result_at = substitution->context;
    if (!(term->depends_on & ON_EVENT))
        return term;
    if (!is_lookup(term) || !term->event->place)
        return NULL;
    Term *first = map_get_pointer(result_at, term->event->place);
    if (!first)
        map_put_pointer(substitution->terms->arena, result_at, term->event->place, term);
    return first && shape_equals(first->shape, term->shape) ? first : term;
}

void find_places(Trace *trace) {
    Map result_at = {0};
    Substitution substitution = {&trace->terms, first_lookup, &result_at};
    FOR_EACH (event, trace->events)
        (*event)->place = (*event)->address ? substitute(&substitution, (*event)->address) : NULL;
}

static bool is_written_in(const Trace *trace, const Loop *loop, const Event *load) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *event = trace->events.items[i];
        if (event->kind == EVENT_CALL || (event_writes(event) && (!event->address->base || same_word(event, load))))
            return true;
    }
    return false;
}

static bool is_steady(const Trace *trace, const Loop *loop, const Term *term, int *steps) {
    if (loop_is_invariant(loop, term))
        return true;
    if (--*steps < 0)
        return false;
    if (is_lookup(term))
        return is_steady(trace, loop, term->event->address, steps) && !is_written_in(trace, loop, term->event);
    bool is_computed = term->kind == TERM_OPERATION || term->kind == TERM_BOUNDED || term->kind == TERM_PART;
    for (int i = 0; i < 3; i++)
        is_computed = is_computed && is_steady(trace, loop, term->operands[i], steps);
    return is_computed;
}

bool stays_in_place(const Trace *trace, const Loop *loop, const Event *access) {
    enum { MOST_STEPS = 32 };
    return is_steady(trace, loop, access->address, &(int){MOST_STEPS});
}

static bool lies_in_member(int64_t offset, const IrField *member, int64_t start) {
    const IrType *type = member->type;
    if (type->kind != IR_ARRAY || type->count_expr)
        return offset >= start;
    return offset >= start && offset < start + type->size;
}

bool same_word(const Event *first, const Event *second) {
    Term *a = first->place, *b = second->place;
    if (!a || !b || !a->base || a->base != b->base)
        return false;
    int64_t first_offset, second_offset;
    Term *first_root = term_split_offset(a, &first_offset), *second_root = term_split_offset(b, &second_offset);
    bool overlap = first_offset < second_offset + second->size && second_offset < first_offset + first->size;
    if (first_root == second_root)
        return overlap;
    if (lie_apart(first, second))
        return false;
    const IrField *first_field = first->address->field, *second_field = second->address->field;
    if (!first_field || !second_field || first_field == second_field || overlap)
        return true;
    // An index stays inside its member, which begins at the constant offset.
    if (first_root == a->base || second_root == b->base)
        return first_root == a->base ? lies_in_member(first_offset, second_field, second_offset)
                                     : lies_in_member(second_offset, first_field, first_offset);
    return first_field->owner != second_field->owner;
}
