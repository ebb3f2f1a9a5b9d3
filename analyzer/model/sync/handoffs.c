// Pairs each signal with whoever observes it, in this kernel, in another or on the host, and finds what it publishes.
#include "analyzer/base/text.h"
#include "analyzer/model/kernel.h"
#include "analyzer/model/machine/mask.h"

// Instantiations of one template do not run against each other.
static bool are_siblings(const Kernel *first, const Kernel *second) {
    return first != second && ir_start_together(first->trace->function->position, second->trace->function->position);
}

static const Term *stream_of(const Launch *launch) {
    return launch->event ? term_without_conversions(launch->event->arguments.items[IR_LAUNCH_STREAM]) : NULL;
}

// Constants of two host functions, or of two types, are different terms.
static bool are_same(const Term *first, const Term *second) {
    return first == second || (term_is_constant(first) && term_is_constant(second) && first->value == second->value);
}

// Kernels in one stream run one after the other, and need no flag between them. Each device has its own stream 0.
static bool run_in_turn(const Kernel *first, const Kernel *second) {
    FOR_EACH (a, first->launches)
        FOR_EACH (b, second->launches)
            if (!stream_of(a) || !are_same(stream_of(a), stream_of(b)) || stream_of(a)->depends_on & ON_LOOP ||
                (term_is_constant(stream_of(a)) && !are_same(a->event->device, b->event->device)))
                return false;
    return true;
}

const Event *find_writer(const Kernel *kernel, const Event *read, const Kernel **writer) {
    *writer = kernel;
    FOR_EACH (write, kernel->trace->events)
        if (*write != read && event_writes(*write) && !only_reads(*write) && same_word(read, *write))
            return *write;
    WordUses writes = uses_elsewhere(kernel, read, WORD_WRITTEN);
    FOR_EACH (write, writes)
        if (!write->kernel || !are_siblings(kernel, write->kernel)) {
            *writer = write->kernel;
            return write->event;
        }
    *writer = NULL;
    return NULL;
}

static bool stay_in_one_block(const Kernel *kernel, const Event *first, const Event *second) {
    const Reach *a = reach_of(kernel, first), *b = reach_of(kernel, second);
    if (first->space == SPACE_SHARED || kernel->seen.most_blocks <= 1)
        return true;
    if (a->most_in_block && b->most_in_block && !a->is_in_many_blocks && !b->is_in_many_blocks)
        return a->first_block == b->first_block;
    // Each block has a word of its own, unless the simulation saw blocks meet there.
    if (first->address->depends_on & second->address->depends_on & ON_BLOCK && a->most_in_block && b->most_in_block)
        return !a->shares_word_across_blocks && !b->shares_word_across_blocks;
    return false;
}

bool lock_crosses_blocks(const Kernel *kernel, const Lock *lock) {
    FOR_EACH (other, kernel->sync.locks)
        if (same_word(lock->acquire, other->acquire) && !stay_in_one_block(kernel, lock->acquire, other->acquire))
            return true;
    return false;
}

// An array that a device function takes by reference is its caller's registers.
static bool is_callers_array(const Kernel *kernel, const Event *event) {
    const IrVariable *parameter = variable_behind(kernel->trace, event->address);
    return parameter && parameter->type->is_reference && parameter->type->element->kind == IR_ARRAY;
}

static bool is_data_write(const Kernel *kernel, const Event *write, const Event *signal) {
    return event_writes(write) && !only_reads(write) && write->space == SPACE_GLOBAL &&
           !is_callers_array(kernel, write) && write->place != signal->place && write->kind != EVENT_ASYNC_COPY &&
           !is_sync_word(kernel, write) &&
           (!guards_exclude(write->guard, signal->guard) || barrier_between(kernel->trace, write, signal));
}

// What follows a later wait relies on that one.
static bool follows_later_wait(const Handoff *handoff, const Event *access) {
    FOR_EACH (other, handoff->observer->sync.observations)
        if (other->wait && other->read->index > handoff->observation->read->index &&
            other->read->access >= ACCESS_VOLATILE && handoff->observation->wait &&
            other->wait->loop != handoff->observation->wait->loop &&
            !guards_exclude(other->read->guard, handoff->observation->read->guard) &&
            other->read->index > handoff->signal->index && follows_observation(other, access))
            return true;
    return false;
}

bool touches_published(const Kernel *signaller, const Handoff *handoff, const Event *write, const Event *access) {
    const Term *pointer = term_without_conversions(handoff->signal->value)->base;
    return same_word_across(signaller, write, handoff->observer, access) ||
           (pointer && pointer == write->address->base &&
            term_depends_on_event(handoff->observer->trace->arena, access->address, handoff->observation->read));
}

// The host gets at the device's own memory only through the runtime, which orders that itself.
static bool is_hidden_from_host(const Kernel *kernel, const Event *write) {
    const Term *pointer = write->address->base ? host_pointer(kernel, write->address->base) : NULL;
    return pointer && pointer->kind == TERM_RESULT && pointer->event->kind == EVENT_CALL &&
           string_equals(pointer->event->spelling, "cudaMalloc");
}

static bool is_consumed(const Kernel *kernel, const Event *write, const Handoff *handoff) {
    if (!handoff->observer)
        return !is_hidden_from_host(kernel, write);
    FOR_EACH (at, handoff->observer->trace->events) {
        const Event *access = *at;
        if (access->space != SPACE_GLOBAL || !follows_observation(handoff->observation, access) || access == write ||
            (handoff->observer == kernel && follows_later_wait(handoff, access)))
            continue;
        if (handoff->observer != kernel) {
            if (event_reads(access) && !is_sync_word(handoff->observer, access) &&
                touches_published(kernel, handoff, write, access))
                return true;
            continue;
        }
        bool is_own = access->place == write->place && (write->address->depends_on & ON_BLOCK) &&
                      (write->address->depends_on & ON_THREAD) && !reach_of(kernel, write)->shares_word_across_blocks;
        if (touches_published(kernel, handoff, write, access) && !is_own &&
            (event_reads(access) || access->place == write->place))
            return true;
    }
    return false;
}

// Blocks that each wait for their own number leave the counter at 0 for the next launch, and that hands nothing over.
// Tested by missing-release-fence/turns.cu.
static bool only_resets_turns(const Handoff *handoff) {
    const Event *signal = handoff->signal;
    const Wait *wait = handoff->observation ? handoff->observation->wait : NULL;
    return wait && wait->exit->guard && wait->exit->guard->condition->depends_on & (ON_BLOCK | ON_INPUT | ON_LOOP) &&
           signal->kind == EVENT_STORE && signal->access < ACCESS_VOLATILE && term_is_constant(signal->value) &&
           !signal->value->value;
}

static void add_handoff(Kernel *kernel, Handoff handoff) {
    const Trace *trace = kernel->trace;
    // A ticket that is drawn in every round also publishes what the round before wrote.
    const Loop *loop = handoff.signal->loop;
    bool comes_round = loop && handoff.observation && handoff.observation->kind == OBSERVED_BY_TICKET &&
                       !loop_is_invariant(loop, handoff.signal->address) &&
                       reach_of(kernel, handoff.signal)->most_in_warp > 1;
    uint32_t end = comes_round ? loop->end_event : only_resets_turns(&handoff) ? 0 : handoff.signal->index;
    for (uint32_t i = handoff.lock ? handoff.lock->acquire->index : 0; i < end; i++) {
        Event *write = trace->events.items[i];
        if (is_data_write(kernel, write, handoff.signal) &&
            (handoff.lock ? lock_is_held(handoff.lock, write) && write->access != ACCESS_ATOMIC
                          : is_consumed(kernel, write, &handoff)))
            PUSH(trace->arena, handoff.writes, write);
    }
    PUSH(trace->arena, kernel->handoffs, handoff);
}

// A count that many threads of a block hold against a bound other than the grid's size is a budget, not a ticket.
static bool rations_work(const Kernel *kernel, const Observation *ticket) {
    if (reach_of(kernel, ticket->read)->most_in_block <= 1 || ticket->condition->depends_on & ON_GRID_SIZE)
        return false;
    TermList operations = term_collect(kernel->trace->arena, ticket->condition, TERM_OPERATION);
    FOR_EACH (operation, operations)
        if (term_is(*operation, OP_LESS) && term_depends_on_event(kernel->trace->arena, *operation, ticket->read))
            return true;
    return false;
}

// A payload is often carved from the same allocation as its flags. A plain write there is a signal only if it names the
// polled word itself, or a run saw it hit that word.
static bool hits_polled_word(const Kernel *kernel, const Event *write, const Event *read) {
    if (write->access >= ACCESS_VOLATILE || read->access < ACCESS_VOLATILE || write->place == read->place)
        return true;
    FOR_EACH (conflict, kernel->seen.conflicts)
        for (int distance = 0; distance < DISTANCE_COUNT; distance++)
            if (((conflict->first == write && conflict->second == read) ||
                 (conflict->first == read && conflict->second == write)) &&
                witness_is_sure(&conflict->at[distance]))
                return true;
    return false;
}

// Two kernels that carve a buffer of one name find the same flags at the same offset, give or take an index.
static bool are_carved_apart(const Event *write, const Event *read) {
    enum { FEW_FLAGS = 256 };
    int64_t first, second;
    term_split_offset(write->address, &first);
    term_split_offset(read->address, &second);
    return write->address->base->kind == TERM_INPUT && read->address->base->kind == TERM_INPUT &&
           (uint64_t)first - (uint64_t)second + FEW_FLAGS > 2 * (uint64_t)FEW_FLAGS;
}

static bool signals_to(const Kernel *kernel, const Event *write, const Kernel *observer,
                       const Observation *observation) {
    if (observation->kind == OBSERVED_BY_TICKET)
        return write == observation->read && !rations_work(kernel, observation);
    if (!event_writes(write) || only_reads(write) || !same_word_across(kernel, write, observer, observation->read) ||
        (observer == kernel
             ? !hits_polled_word(kernel, write, observation->read)
             : !host_pointer(kernel, write->address->base) && are_carved_apart(write, observation->read)))
        return false;
    // A member that is polled is written by its name, and not through a pointer into the arrays beside it.
    const IrField *member = observation->read->address->field;
    if (member && member->type->kind != IR_ARRAY &&
        (!write->address->field || !string_equals(write->address->field->name, member->name)) &&
        write->place != observation->read->place)
        return false;
    if (observation->wait)
        return may_end_wait(observation->wait, write) && wait_polls(observer, observation->wait) &&
               write != store_that_fills(observer->trace, observation->wait);
    // A flag that is merely tested is set with care, and to something other than zero; otherwise it is just data.
    return write->access >= ACCESS_VOLATILE && term_is_constant(write->value) && write->value->value != 0;
}

static void try_handoff(Kernel *kernel, const Event *write, const Kernel *observer, const Observation *observation) {
    Program *program = (Program *)kernel->program;
    if (!signals_to(kernel, write, observer, observation))
        return;
    add_handoff(kernel, (Handoff){write, NULL, observation, observer, observation->read->site,
                                  observer != kernel || !stay_in_one_block(kernel, write, observation->read)});
    KernelList *signallers = map_get_pointer(&program->signallers_of, observation);
    if (!signallers)
        map_put_pointer(program->arena, &program->signallers_of, observation,
                        signallers = NEW(program->arena, KernelList));
    if (!signallers->count || signallers->items[signallers->count - 1] != kernel)
        PUSH(program->arena, *signallers, kernel);
}

static void find_handoffs_elsewhere(Kernel *kernel, const Event *write, bool has_strong_write) {
    WordUses reads = uses_elsewhere(kernel, write, WORD_OBSERVED);
    bool is_seen_by_host = false;
    FOR_EACH (read, reads) {
        const Kernel *observer = read->kernel;
        if (!observer && write->access >= ACCESS_VOLATILE && !is_seen_by_host) {
            is_seen_by_host = true;
            add_handoff(kernel, (Handoff){write, .observed_at = read->event->site, .crosses_blocks = true});
        }
        if (!observer || are_siblings(kernel, observer) || run_in_turn(kernel, observer) ||
            (!has_strong_write && read->event->access < ACCESS_VOLATILE))
            continue;
        FOR_EACH (observation, observer->sync.observations)
            if (observation->read == read->event)
                try_handoff(kernel, write, observer, observation);
    }
}

void find_handoffs(Kernel *kernel) {
    bool has_strong_write = false;
    FOR_EACH (lock, kernel->sync.locks)
        FOR_EACH (release, lock->releases)
            add_handoff(kernel, (Handoff){*release, lock, .observer = kernel, .observed_at = lock->acquire->site,
                                          .crosses_blocks = lock_crosses_blocks(kernel, lock)});
    FOR_EACH (observation, kernel->sync.observations)
        FOR_EACH (write, kernel->trace->events)
            try_handoff(kernel, *write, kernel, observation);
    FOR_EACH (write, kernel->trace->events)
        has_strong_write |=
            event_writes(*write) && (*write)->space == SPACE_GLOBAL && (*write)->access >= ACCESS_VOLATILE;
    FOR_EACH (write, kernel->trace->events)
        if (event_writes(*write) && (*write)->space == SPACE_GLOBAL)
            find_handoffs_elsewhere(kernel, *write, has_strong_write);
}

// out[t] = x; __threadfence_system(); if (t == 0) *(volatile int *)ready = 1;    // early-signal/reader_unseen.cu
Handoff handoff_known_by_fence(const Kernel *kernel, const Event *signal) {
    const EventList *events = &kernel->trace->events;
    Handoff handoff = {signal, .crosses_blocks = true};
    bool sets_flag = signal->kind == EVENT_STORE || signal->action == ATOMIC_EXCHANGE;
    if (!sets_flag || signal->access < ACCESS_VOLATILE || !shape_is_integer(signal->value->shape) ||
        signal->value->depends_on & ON_EVENT)
        return handoff;
    const Event *fence = NULL;
    for (uint32_t i = signal->index; i-- > 0;) {
        Event *event = events->items[i];
        if (fence && is_data_write(kernel, event, signal) && event->access < ACCESS_VOLATILE)
            PUSH(kernel->trace->arena, handoff.writes, event);
        else if (!fence && event_writes(event))
            break;
        else if (!fence && event->kind == EVENT_FENCE && event->scope >= SCOPE_DEVICE &&
                 reach_of(kernel, event)->most_in_block > 1)
            handoff.observed_at = (fence = event)->site;
    }
    return handoff;
}

// peer[t] = x; if (t < peers) flags[t].store(1, release);                        // early-signal/semaphores.cu
Handoff handoff_known_by_release(const Kernel *kernel, const Event *signal) {
    Handoff handoff = {signal, .observed_at = signal->site, .crosses_blocks = true};
    if (signal->kind != EVENT_STORE || !(signal->order & ORDER_RELEASE) || signal->scope != SCOPE_SYSTEM)
        return handoff;
    for (uint32_t i = 0; i < signal->index; i++) {
        Event *write = kernel->trace->events.items[i];
        const Reach *writers = reach_of(kernel, write);
        bool is_by_several_warps = writers->is_unforced ? writers->most_in_block > writers->most_in_warp
                                                        : !writers->is_dead && kernel->seen.most_threads > WARP;
        if (write->access < ACCESS_VOLATILE && is_data_write(kernel, write, signal) && is_by_several_warps)
            PUSH(kernel->trace->arena, handoff.writes, write);
    }
    return handoff;
}
