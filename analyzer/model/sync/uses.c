// Works out under which conditions each value is used. A load is often written ahead of the branch that needs it, and
// what the other threads read then does no harm.
#include "analyzer/model/sync/sync.h"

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
