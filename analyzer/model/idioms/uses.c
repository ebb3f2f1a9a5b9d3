// Works out under which conditions each value is used. A load is often written ahead of the branch that needs it, and
// what the other threads read then does no harm.
#include "analyzer/model/idioms/idioms.h"

typedef struct Uses {
    const Guard **guard; // by term id: what all its uses have in common
    bool *is_used;
} Uses;

static void note_use(Uses *uses, const Term *term, const Guard *guard) {
    if (!term)
        return;
    uses->guard[term->id] = uses->is_used[term->id] ? guards_common(uses->guard[term->id], guard) : guard;
    uses->is_used[term->id] = true;
}

static void note_conditions(Uses *uses, Map *seen, Arena *arena, const Guard *guard) {
    for (; guard && !map_get_pointer(seen, guard); guard = guard->outer) {
        map_put_pointer(arena, seen, guard, guard);
        note_use(uses, guard->condition, guard->outer);
    }
}

static Uses find_uses(const Trace *trace) {
    size_t count = trace->terms.all.count;
    Uses uses = {(const Guard **)NEW_ARRAY(trace->arena, const Guard *, count), NEW_ARRAY(trace->arena, bool, count)};
    Map seen = {0};
    FOR_EACH (at, trace->events) {
        const Event *event = *at;
        const Term *terms[] = {event->address, event->value, event->expected, event->mask, event->lane, event->width};
        for (size_t i = 0; i < COUNT_OF(terms); i++)
            note_use(&uses, terms[i], event->guard);
        FOR_EACH (argument, event->arguments)
            note_use(&uses, *argument, event->guard);
        note_conditions(&uses, &seen, trace->arena, event->guard);
    }
    FOR_EACH (node, trace->nodes)
        note_conditions(&uses, &seen, trace->arena, (*node)->guard);
    FOR_EACH (loop, trace->loops)
        FOR_EACH (carried, (*loop)->carried) {
            note_use(&uses, (*carried)->initial, (*loop)->guard);
            note_use(&uses, (*carried)->next, (*loop)->guard);
        }
    for (size_t id = count; id-- > 0;) {
        const Term *term = trace->terms.all.items[id];
        for (int i = 0; i < 3 && uses.is_used[id]; i++)
            note_use(&uses, term->operands[i], uses.guard[id]);
        for (uint32_t i = 0; i < term->cell_count && uses.is_used[id]; i++)
            note_use(&uses, term->cells[i].value, uses.guard[id]);
    }
    return uses;
}

void find_users_of_loads(Trace *trace) {
    Uses uses = find_uses(trace);
    FOR_EACH (at, trace->events) {
        Event *load = *at;
        if (load->kind != EVENT_LOAD || load->space != SPACE_GLOBAL || load->access >= ACCESS_VOLATILE || !load->result)
            continue;
        const Guard *used = uses.guard[load->result->id];
        if (guards_common(used, load->guard) != load->guard)
            continue;
        // Only a test of the thread's place can be made as early as the load.
        for (; used != load->guard; used = used->outer)
            if (!used->condition->latest && used->condition->depends_on & (ON_THREAD | ON_BLOCK) &&
                !(used->condition->depends_on & ON_GUESS))
                load->users = load->users ? term_and(&trace->terms, load->users, used->condition) : used->condition;
    }
}

// Taking a value apart, or giving it another type, needs no instruction, and so does not wait for the load.
static bool only_renames(const Term *term) {
    return term->kind == TERM_PART || term->kind == TERM_RECORD ||
           (term_is(term, OP_CONVERT) && term->shape.size == term->operands[0]->shape.size);
}

bool is_unused_until(const Trace *trace, const Event *load, const Event *later) {
    if (!load->result || load->index >= later->index)
        return false;
    // Terms are numbered as they are made, which is in the order of the program.
    for (uint32_t id = load->result->id + 1; id < later->first_term; id++) {
        Term *term = trace->terms.all.items[id];
        if (!only_renames(term) && term_depends_on_event(trace->arena, term, load))
            return false;
    }
    for (uint32_t i = load->index + 1; i <= later->index; i++)
        if (term_depends_on_event(trace->arena, trace->events.items[i]->value, load))
            return false;
    return true;
}

bool awaits_loads_of_warp(const Trace *trace, const Event *store, const Event *load) {
    if (store->kind != EVENT_STORE || load->kind != EVENT_LOAD || load->index > store->index)
        return false;
    for (uint32_t i = load->index + 1; i < store->index; i++) {
        const Event *meeting = trace->events.items[i];
        // One shuffle brings one lane's value. Only a loop of them, or a reduction, brings every lane's.
        bool gathers = meeting->action >= VOTE_ALL || (meeting->loop && !loop_contains(meeting->loop, load));
        if (meeting->kind == EVENT_COLLECTIVE && meeting->value && gathers &&
            guard_implies(load->guard, meeting->loop == load->loop ? meeting->guard : NULL) &&
            term_depends_on_event(trace->arena, meeting->value, load) &&
            (term_depends_on_event(trace->arena, store->value, meeting) ||
             term_depends_on_event(trace->arena, store->address, meeting)))
            return true;
    }
    return false;
}
