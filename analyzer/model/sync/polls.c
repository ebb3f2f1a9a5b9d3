// Whom a wait is waiting for.
#include "analyzer/model/kernel.h"

const Event *first_in_loop(const Trace *trace, const Loop *loop, EventKind kind, Scope scope) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *event = trace->events.items[i];
        if (event->kind == kind && event->scope >= scope)
            return event;
    }
    return NULL;
}

bool rests_on_caller(const Kernel *kernel, const Event *event) {
    return !kernel->trace->function->is_kernel && !term_object(event->address) && event->access < ACCESS_ATOMIC;
}

static bool meets_writer(const Kernel *kernel, const Event *read, Distance nearest) {
    FOR_EACH (conflict, kernel->seen.conflicts)
        for (int distance = (int)nearest; distance < DISTANCE_COUNT; distance++)
            if ((conflict->first == read || conflict->second == read) && conflict->at[distance].is_seen &&
                !(conflict->at[distance].doubts & (doubts_of(EXEMPT_SAME_RESULT) - 1)))
                return true;
    return false;
}

static bool has_warp_sync(const Trace *trace, const Loop *loop) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++)
        if (trace->events.items[i]->action == WARP_SYNC)
            return true;
    return false;
}

// In `while (*flag != expected)`, a volatile or atomic flag is what is waited for, and the other word stays as it is.
static bool is_compared_with_poll(const Kernel *kernel, const Wait *wait) {
    FOR_EACH (other, kernel->sync.waits)
        if (other->exit == wait->exit && other->read->access >= ACCESS_VOLATILE)
            return true;
    return false;
}

static bool has_barrier_inside(const Trace *trace, const Loop *loop) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *event = trace->events.items[i];
        if (event->kind == EVENT_BARRIER || event_has_phases(event))
            return true;
    }
    return false;
}

// Does the block go round the loop together, steered by a shared word?
static bool runs_in_rounds(const Kernel *kernel, const Wait *wait) {
    return wait->read->space == SPACE_SHARED &&
           (has_barrier_inside(kernel->trace, wait->loop) || has_warp_sync(kernel->trace, wait->loop) ||
            (wait->has_other_exit && first_in_loop(kernel->trace, wait->loop, EVENT_COLLECTIVE, SCOPE_THREAD)));
}

const Event *store_that_fills(const Trace *trace, const Wait *wait) {
    const Event *next = wait->loop->end_event < trace->events.count ? trace->events.items[wait->loop->end_event] : NULL;
    bool fills = next && next->kind == EVENT_STORE && next->place == wait->read->place &&
                 next->value->depends_on & (ON_EVENT | ON_LOOP) &&
                 !term_depends_on_event(trace->arena, next->value, wait->read);
    return fills ? next : NULL;
}

bool wait_polls(const Kernel *kernel, const Wait *wait) {
    return wait->read->access >= ACCESS_VOLATILE || (!wait->has_other_exit && !runs_in_rounds(kernel, wait));
}

bool waits_for_another_thread(const Kernel *kernel, const Wait *wait) {
    const Trace *trace = kernel->trace;
    const Event *read = wait->read;
    const Kernel *writer;
    bool has_barrier = has_barrier_inside(trace, wait->loop);
    if (first_in_loop(trace, wait->loop, EVENT_BARRIER, SCOPE_CLUSTER) ||
        first_in_loop(trace, wait->loop, EVENT_CLUSTER_WAIT, SCOPE_THREAD) || runs_in_rounds(kernel, wait))
        return false;
    // A word that is read anew under a lock in each round is no poll: the lock's atomics keep the load in place.
    FOR_EACH (lock, kernel->sync.locks)
        if (loop_contains(wait->loop, lock->acquire) && lock->acquire->loop != wait->loop)
            return false;
    if (!rests_on_caller(kernel, read) && meets_writer(kernel, read, has_barrier ? OTHER_BLOCK : SAME_WARP))
        return true;
    const Event *write = find_writer(kernel, read, &writer);
    if ((has_barrier && write && writer == kernel) || is_compared_with_poll(kernel, wait))
        return false;
    // Whoever is done first tells the others to stop.
    bool is_stop_signal = write && writer == kernel && write->access >= ACCESS_VOLATILE &&
                          write->place == read->place && loop_contains(wait->loop, write) &&
                          !(read->address->depends_on & ON_THREAD) && kernel_has_many_threads(kernel) &&
                          !rests_on_caller(kernel, read);
    return !wait->has_other_exit || (wait->is_idle && write) || is_stop_signal;
}

// The last block to arrive opens the gate for the rest.
static const Event *ticket_that_opens(const Kernel *kernel, const Handoff *handoff, const Wait *wait) {
    FOR_EACH (observation, kernel->sync.observations)
        if (observation->kind == OBSERVED_BY_TICKET && observation->read->index < wait->read->index &&
            follows_observation(observation, handoff->signal))
            return observation->read;
    return NULL;
}

static bool may_differ_between_blocks(const Trace *trace, Term *address) {
    TermList results = term_collect(trace->arena, address, TERM_RESULT);
    FOR_EACH (result, results) {
        const Event *load = (*result)->event;
        if (load->kind != EVENT_LOAD || load->space != SPACE_GLOBAL || (*result)->shape.form != FORM_POINTER ||
            load->address->depends_on & ON_LOOP || may_differ_between_blocks(trace, load->address))
            return true;
    }
    return address->depends_on & ON_BLOCK;
}

// A look-back walks from the block's own flag over the earlier ones only. Tested by grid-barrier/look_back_good.cu.
static bool walks_from_own_flag(const Trace *trace, const Event *read) {
    TermList counters = term_collect(trace->arena, read->address, TERM_CARRIED);
    FOR_EACH (counter, counters)
        if (may_differ_between_blocks(trace, (*counter)->carried->initial))
            return true;
    return false;
}

// A single block that waits leaves room for all the others to run.
static bool is_for_one_block(const Kernel *kernel, const Event *read) {
    bool is_picked = false;
    for (const Guard *guard = read->guard; guard; guard = guard->outer)
        is_picked |= (guard->condition->depends_on & (ON_BLOCK | ON_EVENT | ON_INPUT)) == ON_BLOCK;
    const Reach *reach = reach_of(kernel, read);
    return is_picked && reach->most_in_block && !reach->is_in_many_blocks_of_one_run && kernel->seen.most_blocks > 2;
}

const Event *arrival_of_grid_barrier(const Kernel *kernel, const Wait *wait) {
    const Event *read = wait->read;
    // A wait whose word follows from the block's number or its ticket is a wait for that one block.
    if (read->space != SPACE_GLOBAL || may_differ_between_blocks(kernel->trace, read->address) || !only_reads(read) ||
        is_for_one_block(kernel, read))
        return NULL;
    TermList test = {0};
    if (wait->exit->guard)
        PUSH(kernel->trace->arena, test, wait->exit->guard->condition);
    Sources sources = sources_of(kernel->trace, wait->loop, &test);
    if (sources.depends_on & ON_BLOCK)
        return NULL;
    // Two words that are compared with each other measure a queue.
    FOR_EACH (other, sources.reads)
        if ((*other)->access >= ACCESS_VOLATILE && (*other)->address->base == read->address->base &&
            !same_word(*other, read))
            return NULL;
    FOR_EACH (handoff, kernel->handoffs) {
        if (handoff->observer != kernel || !handoff->observation || handoff->observation->wait != wait)
            continue;
        const Event *arrival = ticket_that_opens(kernel, handoff, wait), *signal = handoff->signal;
        bool counts = signal->kind == EVENT_ATOMIC && signal->action != ATOMIC_EXCHANGE &&
                      signal->action != ATOMIC_COMPARE_EXCHANGE;
        bool has_own_flag = signal->address->depends_on & ON_BLOCK &&
                            read->address->depends_on & (ON_THREAD | ON_LOOP) &&
                            !walks_from_own_flag(kernel->trace, read);
        if (!arrival && (counts || has_own_flag) && signal->index < read->index)
            arrival = signal;
        const Reach *arriving = arrival ? reach_of(kernel, arrival) : NULL;
        if (arriving && (arriving->is_in_many_blocks || !arriving->most_in_block || !kernel->launches.items[0].grid[0]))
            return arrival;
    }
    return NULL;
}

// How many different words the claim can try; 0 if that is not known.
static int64_t count_of_words(const Trace *trace, const Event *claim) {
    if (!(claim->address->depends_on & ~(unsigned)ON_INPUT))
        return 1;
    TermList carried = term_collect(trace->arena, claim->address, TERM_CARRIED);
    const Term *next = carried.count == 1 ? term_without_conversions(carried.items[0]->carried->next) : NULL;
    bool wraps = next && (term_is(next, OP_REMAINDER) || term_is(next, OP_AND)) && term_is_constant(next->operands[1]);
    return wraps && !(claim->address->depends_on & (ON_THREAD | ON_BLOCK | ON_EVENT))
               ? next->operands[1]->value + term_is(next, OP_AND)
               : 0;
}

bool is_never_given_back(const Kernel *kernel, const Event *claim) {
    const Trace *trace = kernel->trace;
    const Loop *loop = claim->loop;
    bool sets_mark = claim->action == ATOMIC_EXCHANGE ||
                     (claim->expected && term_is_constant(claim->expected) && claim->expected != claim->value);
    if (!sets_mark || !term_is_constant(claim->value) || !loop || loop->exits.count != 1 ||
        claim->space != SPACE_GLOBAL || !trace->function->is_kernel || trace->gaps.count ||
        !loop->exits.items[0]->guard || loop->exits.items[0]->guard->outer != loop->guard ||
        loop->exits.items[0]->guard->condition->latest != claim->result ||
        loop->exits.items[0]->guard->condition->depends_on != ON_EVENT)
        return false;
    // Another kernel, or the host, may be the one to free it.
    const Kernel *writer;
    if (find_writer(kernel, claim, &writer))
        return false;
    const Reach *reach = reach_of(kernel, claim);
    int64_t words = count_of_words(trace, claim),
            blocks = reach->is_in_many_blocks ? launch_block_count(kernel->launches.items) : 1;
    return words && (blocks > words || reach->most_in_block > words || (words == 1 && reach->is_in_many_blocks));
}
