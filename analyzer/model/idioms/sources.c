// Data flow: where a value comes from.
#include "analyzer/model/idioms/idioms.h"

typedef struct Tracing {
    const Trace *trace;
    const Loop *loop;
    Sources sources;
    Map relayed;
} Tracing;

// Is the carried value computed from its own past, as a counter is, rather than kept or replaced?
static bool feeds_itself(Arena *arena, const Term *self, Term *next, int depth) {
    if (next->kind == TERM_SELECT && depth > 0)
        return feeds_itself(arena, self, next->operands[1], depth - 1) ||
               feeds_itself(arena, self, next->operands[2], depth - 1);
    if (term_without_conversions(next) == self || next->shape.form == FORM_BOOL || !(next->depends_on & ON_LOOP))
        return false;
    TermList carried = term_collect(arena, next, TERM_CARRIED);
    FOR_EACH (other, carried)
        if (*other == self ||
            (term_without_conversions(next) != *other && (*other)->carried->loop->first_term > self->id))
            return true;
    return false;
}

static bool is_counter(const Tracing *tracing, const Term *term) {
    enum { DEEPEST_SELECT = 6 };
    return tracing->loop && term->kind == TERM_CARRIED && !loop_is_invariant(tracing->loop, term) &&
           feeds_itself(tracing->trace->arena, term, term->carried->next, DEEPEST_SELECT);
}

static bool compares_with_counter(const Tracing *tracing, Term *term) {
    if (!(term->depends_on & ON_LOOP) || (!term_is(term, OP_LESS) && !term_is(term, OP_EQUAL)))
        return false;
    TermList carried = term_collect(tracing->trace->arena, term, TERM_CARRIED);
    FOR_EACH (value, carried)
        if (is_counter(tracing, *value))
            return true;
    return false;
}

static void follow_relay(TermWalk *walk, const Event *load) {
    Tracing *tracing = walk->context;
    if (map_get_pointer(&tracing->relayed, load->address->base))
        return;
    map_put_pointer(walk->arena, &tracing->relayed, load->address->base, load);
    FOR_EACH (at, tracing->trace->events) {
        const Event *store = *at;
        bool is_in_reach = tracing->loop ? loop_contains(tracing->loop, store) : store->index < load->index;
        if (!event_writes(store) || !store->value || !is_in_reach || !same_word(store, load))
            continue;
        Term *value = term_without_conversions(store->value);
        tracing->sources.advances |=
            store->kind != EVENT_STORE || (value->kind == TERM_OPERATION && value->shape.form != FORM_BOOL);
        term_walk(walk, store->value);
        const Guard *outside = tracing->loop ? tracing->loop->guard : guards_common(store->guard, load->guard);
        for (const Guard *guard = store->guard; guard && guard != outside; guard = guard->outer)
            term_walk(walk, guard->condition);
    }
}

static void follow_result(TermWalk *walk, Event *event) {
    Tracing *tracing = walk->context;
    if (!event->address) {
        term_walk(walk, event->value);
        return;
    }
    if (tracing->loop && !stays_in_place(tracing->trace, tracing->loop, event))
        tracing->sources.advances = true;
    else
        PUSH(walk->arena, tracing->sources.reads, event);
    if (event->kind == EVENT_LOAD && event->space == SPACE_SHARED)
        follow_relay(walk, event);
}

static void walk_carried(TermWalk *walk, const Carried *carried) {
    term_walk(walk, carried->initial);
    term_walk(walk, carried->next);
}

static bool follow(TermWalk *walk, Term *term) {
    Tracing *tracing = walk->context;
    tracing->sources.depends_on |= term->depends_on;
    if (tracing->loop &&
        (term->kind == TERM_GUESS || is_counter(tracing, term) || compares_with_counter(tracing, term))) {
        // A clock is read anew in each round, although its term is the same.
        tracing->sources.advances |= term->kind != TERM_GUESS || term->depends_on & (ON_THREAD | ON_EVENT | ON_LOOP);
        return false;
    }
    if (tracing->loop ? loop_is_invariant(tracing->loop, term) && !(term->depends_on & ON_GUESS) : !term->latest)
        return false;
    if (term->kind == TERM_CARRIED)
        walk_carried(walk, term->carried);
    else if (term->kind == TERM_RESULT)
        follow_result(walk, term->event);
    return true;
}

Sources sources_of(const Trace *trace, const Loop *loop, const TermList *conditions) {
    Tracing tracing = {trace, loop};
    TermWalk walk = {trace->arena, follow, &tracing};
    FOR_EACH (condition, *conditions)
        term_walk(&walk, *condition);
    return tracing.sources;
}

static bool follow_scan(TermWalk *walk, Term *term) {
    Tracing *tracing = walk->context;
    tracing->sources.advances |=
        term->kind == TERM_GUESS || (term->kind == TERM_CARRIED && term->carried->loop == tracing->loop);
    if (tracing->sources.advances || (loop_is_invariant(tracing->loop, term) && !(term->depends_on & ON_GUESS)))
        return false;
    if (term->kind == TERM_CARRIED) {
        walk_carried(walk, term->carried);
        FOR_EACH (exit, term->carried->loop->exits)
            term_walk(walk, (*exit)->guard ? (*exit)->guard->condition : NULL);
    } else if (term->kind == TERM_RESULT) {
        PUSH(walk->arena, tracing->sources.reads, term->event);
        term_walk(walk, term->event->address);
    }
    return true;
}

EventList reads_repeated_by(const Trace *trace, const Loop *loop, const TermList *conditions) {
    Tracing tracing = {trace, loop};
    TermWalk walk = {trace->arena, follow_scan, &tracing};
    FOR_EACH (condition, *conditions)
        term_walk(&walk, *condition);
    return tracing.sources.advances ? (EventList){0} : tracing.sources.reads;
}

typedef struct Dependence {
    const Term *wanted;
    bool is_found;
} Dependence;

static bool look_for_result(TermWalk *walk, Term *term) {
    Dependence *dependence = walk->context;
    dependence->is_found |= term == dependence->wanted;
    if (term->kind == TERM_CARRIED)
        walk_carried(walk, term->carried);
    return !dependence->is_found && term->latest &&
           (term->latest->id >= dependence->wanted->id || term->depends_on & ON_LOOP);
}

bool term_depends_on_event(Arena *arena, Term *term, const Event *event) {
    Dependence dependence = {event->result};
    if (event->result)
        term_walk(&(TermWalk){arena, look_for_result, &dependence}, term);
    return dependence.is_found;
}

bool is_guarded_by(const Trace *trace, const Event *event, const Event *read) {
    for (const Guard *guard = event->guard; guard && guard != read->guard; guard = guard->outer)
        if (term_depends_on_event(trace->arena, guard->condition, read))
            return true;
    return false;
}

static bool is_stored_anywhere(const Trace *trace, const Event *read) {
    for (size_t i = read->index + 1; i < trace->events.count; i++)
        if (term_depends_on_event(trace->arena, trace->events.items[i]->value, read))
            return true;
    return false;
}

// A swap whose outcome nobody looks at cannot make up for a lost update. A device function may return the outcome.
static bool is_unchecked_swap(const Trace *trace, const Event *swap) {
    if ((!swap->expected && swap->action != ATOMIC_EXCHANGE) || swap->loop || !trace->function->is_kernel)
        return false;
    FOR_EACH (node, trace->nodes)
        if ((*node)->id > swap->node->id && term_depends_on_event(trace->arena, (*node)->condition, swap))
            return false;
    return !is_stored_anywhere(trace, swap);
}

// *p = atomicAdd(p, 1). A lock differs in that it waits for the result, or tests it.
static bool overwrites_atomic(const Trace *trace, const Event *write, const Event *atomic) {
    return atomic->kind == EVENT_ATOMIC && atomic->loop == write->loop && atomic->guard == write->guard &&
           (write->kind == EVENT_STORE || is_unchecked_swap(trace, write));
}

const Event *read_of_update(const Trace *trace, const Event *write) {
    enum { FARTHEST_READ = 512 };
    if ((write->kind != EVENT_STORE && write->action != ATOMIC_EXCHANGE && !is_unchecked_swap(trace, write)) ||
        !write->value)
        return NULL;
    for (uint32_t distance = 1; distance <= write->index && distance < FARTHEST_READ; distance++) {
        const Event *read = trace->events.items[write->index - distance];
        if (read->place != write->place || !(only_reads(read) || overwrites_atomic(trace, write, read)))
            continue;
        if (term_depends_on_event(trace->arena, write->value, read))
            return read;
        // if (x > *p) *p = x;
        if (write->guard && !write->expected && !term_is_constant(write->value) &&
            term_depends_on_event(trace->arena, write->guard->condition, read))
            return read;
    }
    return NULL;
}

bool is_first_guess_of_cas(const Trace *trace, const Event *load) {
    for (size_t i = load->index + 1; load->kind == EVENT_LOAD && i < trace->events.count; i++) {
        const Event *swap = trace->events.items[i];
        if (swap->expected && swap->place->base == load->place->base &&
            term_depends_on_event(trace->arena, swap->expected, load))
            return !read_of_update(trace, swap);
    }
    return false;
}

bool only_spares_atomic(const Trace *trace, const Event *load, const Event *atomic) {
    bool is_harmless_if_repeated = atomic->action == ATOMIC_MIN || atomic->action == ATOMIC_MAX ||
                                   atomic->action == ATOMIC_OTHER || atomic->action == ATOMIC_OR ||
                                   atomic->action == ATOMIC_AND || atomic->expected ||
                                   (atomic->action == ATOMIC_EXCHANGE && term_is_constant(atomic->value));
    return load->kind == EVENT_LOAD && is_harmless_if_repeated && load->place == atomic->place &&
           is_guarded_by(trace, atomic, load) && !is_stored_anywhere(trace, load);
}
