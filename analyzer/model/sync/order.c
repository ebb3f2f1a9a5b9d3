// Happens-before, as far as fences, barriers, locks and flags make it.
//
// In the PTX memory model a write is ordered before a read in another thread if a release pattern (a fence, then a
// strong write) is observed by an acquire pattern (a strong read, then a fence), in a scope that holds both threads.
// Order is cumulative, so a barrier may stand between the writing thread and the one that fences.
#include "analyzer/model/kernel.h"

static bool is_block_barrier(const Event *event) {
    return event->kind == EVENT_BARRIER && !event->width;
}

const Event *barrier_between(const Trace *trace, const Event *first, const Event *second) {
    for (uint32_t i = first->index + 1; i < second->index; i++) {
        const Event *event = trace->events.items[i];
        if ((is_block_barrier(event) || event_has_phases(event)) && !event->is_dead &&
            !guards_exclude(event->guard, first->guard) && !guards_exclude(event->guard, second->guard))
            return event;
    }
    return NULL;
}

static void strengthen(Ordering *ordering, const Event *by, Scope scope) {
    if (scope > ordering->scope && !by->is_dead)
        *ordering = (Ordering){scope, by};
}

// What an event between the two contributes, whichever threads run it.
static void add_barrier(Ordering *ordering, const Event *event) {
    if (event->kind == EVENT_CALL)
        strengthen(ordering, event, SCOPE_SYSTEM); // its body may hold a fence
    else if ((event->kind == EVENT_BARRIER || event->kind == EVENT_MBARRIER) && event->scope > SCOPE_CLUSTER)
        strengthen(ordering, event, event->scope);
}

// From beyond the signal, the way to it leads round its loop.
static uint32_t next_toward(const Event *signal, uint32_t index) {
    return index >= signal->index && index + 1 == signal->loop->end_event ? signal->loop->first_event : index + 1;
}

// A fence in each arm of a branch is as good as one outside it.
static const Guard *guard_with_other_arm(const Trace *trace, const Event *fence, const Event *signal) {
    for (uint32_t i = fence->index + 1; fence->guard && i < signal->index; i++) {
        const Event *other = trace->events.items[i];
        if (other->kind == EVENT_FENCE && other->scope >= fence->scope && other->guard &&
            other->guard->outer == fence->guard->outer && guards_exclude(other->guard, fence->guard))
            return fence->guard->outer;
    }
    return fence->guard;
}

Ordering release_ordering(const Trace *trace, const Event *write, const Event *signal) {
    Ordering ordering = {SCOPE_THREAD};
    if (signal->order & ORDER_RELEASE)
        strengthen(&ordering, signal, signal->scope);
    for (uint32_t i = next_toward(signal, write->index); i != signal->index; i = next_toward(signal, i)) {
        const Event *fence = trace->events.items[i];
        add_barrier(&ordering, fence);
        // A release on the flag itself still holds for the writes to it that follow.
        if ((fence->kind != EVENT_FENCE && fence->place != signal->place) || !(fence->order & ORDER_RELEASE) ||
            fence->action == FENCE_MBARRIER_INIT)
            continue;
        // The signalling thread's fence covers the others' writes only if it comes after the barrier that collects
        // them.
        bool is_too_early = barrier_between(trace, fence, signal) && !barrier_between(trace, write, fence);
        const Guard *fenced = guard_with_other_arm(trace, fence, signal);
        if (guard_implies(write->guard, fenced) || (guard_implies(signal->guard, fenced) && !is_too_early) ||
            (fence->guard && !(fence->guard->condition->depends_on & (ON_THREAD | ON_EVENT)) &&
             !guards_exclude(fence->guard, signal->guard) && !is_too_early))
            strengthen(&ordering, fence, fence->scope);
    }
    return ordering;
}

// In `while (!*flag) __threadfence();` the read that ends the loop has no fence after it.
static bool is_skipped_on_exit(const Event *fence, const Event *read, const Event *access) {
    const Loop *loop = read->loop;
    if (!loop || !loop_contains(loop, fence) || loop_contains(loop, access))
        return false;
    FOR_EACH (exit, loop->exits)
        if ((*exit)->id > fence->node->id)
            return false;
    return true;
}

Ordering acquire_ordering(const Trace *trace, const Event *read, const Event *access) {
    Ordering ordering = {SCOPE_THREAD};
    if (read->order & ORDER_ACQUIRE)
        strengthen(&ordering, read, read->scope);
    for (uint32_t i = read->index + 1; i < access->index; i++) {
        const Event *fence = trace->events.items[i];
        add_barrier(&ordering, fence);
        bool acquires = fence->order & ORDER_ACQUIRE && (fence->kind == EVENT_FENCE || fence->place == read->place);
        if (acquires && !is_skipped_on_exit(fence, read, access) &&
            (!guards_exclude(fence->guard, access->guard) || barrier_between(trace, fence, access)))
            strengthen(&ordering, fence, fence->scope);
    }
    return ordering;
}

bool is_sync_word(const Kernel *kernel, const Event *event) {
    FOR_EACH (lock, kernel->sync.locks)
        if (same_word(lock->acquire, event) &&
            (event->access >= ACCESS_VOLATILE || event->place == lock->acquire->place))
            return true;
    FOR_EACH (observation, kernel->sync.observations) {
        const Event *read = observation->read;
        bool is_poll = observation->wait && wait_polls(kernel, observation->wait);
        if (same_word(read, event) &&
            (is_poll ? event->access >= read->access || event->place == read->place
                     : observation->kind == OBSERVED_BY_TICKET && event->place == read->place))
            return true;
    }
    return false;
}

static bool is_part_of_protocol(const Kernel *kernel, const Event *event) {
    FOR_EACH (handoff, kernel->handoffs)
        if (handoff->signal == event ||
            (handoff->observation && handoff->observation->read == event && handoff->writes.count))
            return true;
    return (event->access >= ACCESS_VOLATILE || event->kind == EVENT_LOAD) && is_sync_word(kernel, event);
}

// One thread waits for its block, and the others get to the access with nothing to hold them back.
static bool overtakes_leader(const Kernel *kernel, const Event *read, const Event *access) {
    int leaders = reach_of(kernel, read)->most_in_block;
    if (!is_for_one_thread(read) || is_for_one_thread(access) || access->index < read->index ||
        reach_of(kernel, access)->most_in_block <= (leaders ? leaders : 1))
        return false;
    for (uint32_t i = read->loop ? read->loop->first_event : read->index; i < access->index; i++) {
        const Event *event = kernel->trace->events.items[i];
        bool may_poll = event->loop && event->access >= ACCESS_VOLATILE && !is_for_one_thread(event);
        if (may_poll || event_has_phases(event) || (!event->address && event->kind != EVENT_FENCE))
            return false;
    }
    return true;
}

// A thread that takes a lock for its block protects the block's accesses from other blocks only.
static bool is_under(const Kernel *kernel, const Lock *lock, const Event *event, Distance distance) {
    const Guard *takers = lock->wait ? lock->wait->loop->guard : lock->acquire->guard;
    return lock_is_held(lock, event) && (distance == OTHER_BLOCK ? !overtakes_leader(kernel, lock->acquire, event)
                                                                 : guard_implies(event->guard, takers));
}

// A lock that follows from the block's number, and that no two blocks were seen to share, keeps no other block out.
static bool excludes_other_blocks(const Kernel *kernel, const Lock *lock) {
    unsigned depends_on = lock->acquire->address->depends_on;
    return lock->acquire->space == SPACE_GLOBAL &&
           (!(depends_on & ON_BLOCK) || depends_on & (ON_EVENT | ON_LOOP | ON_GUESS) ||
            lock_crosses_blocks(kernel, lock));
}

static bool share_lock(const Kernel *kernel, const Event *first, const Event *second, Distance distance) {
    FOR_EACH (lock, kernel->sync.locks)
        if (is_under(kernel, lock, first, distance) && (distance != OTHER_BLOCK || excludes_other_blocks(kernel, lock)))
            FOR_EACH (other, kernel->sync.locks)
                if (same_word(lock->acquire, other->acquire) && is_under(kernel, other, second, distance))
                    return true;
    return false;
}

// Can the order of the two in the text be reversed by going round a loop? A block that does so together, through a
// barrier, hands nothing over from one round to the next that the barrier does not.
static bool may_come_round(const Kernel *kernel, const Event *first, const Event *second, Distance distance) {
    const Loop *loop = events_common_loop(first, second);
    for (uint32_t i = loop ? loop->first_event : 0; loop && distance != OTHER_BLOCK && i < loop->end_event; i++)
        if (is_block_barrier(kernel->trace->events.items[i]))
            return false;
    return loop;
}

// Is `before` followed by a signal that, perhaps through a chain of threads, is observed ahead of `after`?
static bool is_handed_over(const Kernel *kernel, const Event *before, const Event *after, Distance distance, int hops) {
    FOR_EACH (handoff, kernel->handoffs) {
        const Event *signal = handoff->signal;
        if (!handoff->observation || handoff->observer != kernel ||
            (distance != OTHER_BLOCK && signal->space != after->space) ||
            (distance == OTHER_BLOCK && signal->space == SPACE_SHARED))
            continue;
        const Event *read = handoff->observation->read;
        bool is_signalled =
            (before->index <= signal->index || events_common_loop(before, signal)) &&
            (!guards_exclude(before->guard, signal->guard) || barrier_between(kernel->trace, before, signal));
        // With a barrier between, every thread of the block is past the wait before any makes the signal.
        bool comes_too_late = distance != OTHER_BLOCK && !events_common_loop(read, signal) &&
                              barrier_between(kernel->trace, read, signal);
        if (!is_signalled || comes_too_late)
            continue;
        bool is_observed = (follows_observation(handoff->observation, after) ||
                            (may_come_round(kernel, read, after, distance) && read->loop != after->loop)) &&
                           (!guards_exclude(read->guard, after->guard) || barrier_between(kernel->trace, read, after));
        if ((is_observed && !overtakes_leader(kernel, read, after)) ||
            (hops > 0 && read != before && read != signal && is_handed_over(kernel, read, after, distance, hops - 1)))
            return true;
    }
    return false;
}

bool is_validated(const Kernel *kernel, const Event *load) {
    FOR_EACH (before, kernel->sync.waits)
        if (load->kind == EVENT_LOAD && before->read->access >= ACCESS_VOLATILE && before->read->index < load->index)
            FOR_EACH (after, kernel->sync.waits)
                if (after->loop == before->loop && after->read->place == before->read->place &&
                    after->read->index > load->index)
                    return true;
    return false;
}

// Two accesses that touch the same word in every round need a grid barrier on the way from each to the other. Tested by
// global-race/steps_with_own_barrier.cu.
static bool lacks_grid_barrier_one_way(const Kernel *kernel, const Event *first, const Event *second) {
    const Loop *loop = events_common_loop(first, second);
    if (!loop || !loop_is_invariant(loop, first->address) || !loop_is_invariant(loop, second->address) ||
        !happens_in_every_round(loop, first) || !happens_in_every_round(loop, second))
        return false;
    const Event *earlier = first->index < second->index ? first : second, *later = earlier == first ? second : first;
    bool has_any = false, is_parted[2] = {false}; // within a round, and from one round to the next
    FOR_EACH (wait, kernel->sync.waits) {
        const Event *read = wait->read;
        if (!loop_contains(loop, read) || read->access < ACCESS_VOLATILE)
            continue;
        if (!arrival_of_grid_barrier(kernel, wait))
            return false;
        bool is_between = earlier->index < read->index && read->index < later->index;
        is_parted[!is_between] |= !is_between || !overtakes_leader(kernel, read, later);
        has_any = true;
    }
    return has_any && !(is_parted[0] && is_parted[1]) &&
           !first_in_loop(kernel->trace, loop, EVENT_BARRIER, SCOPE_DEVICE);
}

Doubts protection_of(const Kernel *kernel, const Conflict *conflict, Distance distance) {
    const Event *first = conflict->first, *second = conflict->second;
    const Witness *witness = &conflict->at[distance];
    int hops = kernel->handoffs.count <= 16 ? 2 : 0;
    bool are_atomics = first->access == ACCESS_ATOMIC && second->access == ACCESS_ATOMIC;
    if (is_part_of_protocol(kernel, first) && is_part_of_protocol(kernel, second))
        return doubt_if(!are_atomics, EXEMPT_SYNC_WORD);
    if (!witness->shares_no_lock && share_lock(kernel, first, second, distance))
        return doubts_of(EXEMPT_LOCKED);
    if (distance == OTHER_BLOCK && lacks_grid_barrier_one_way(kernel, first, second))
        return 0;
    return doubt_if(!witness->lacks_signal && (is_handed_over(kernel, first, second, distance, hops) ||
                                               is_handed_over(kernel, second, first, distance, hops)),
                    EXEMPT_HANDED_OVER);
}

static int weakness(const GuardedAccess *guarded) {
    const Event *access = guarded->access;
    bool is_plain_read = access && access->kind == EVENT_LOAD && access->access < ACCESS_VOLATILE;
    return access ? 2 * (SCOPE_SYSTEM - (int)guarded->ordering.scope) + is_plain_read : -1;
}

static void keep_weaker(GuardedAccess *weakest, const Event *access, Ordering ordering) {
    GuardedAccess candidate = {access, ordering, weakest->crosses_blocks};
    if (weakness(&candidate) > weakness(weakest))
        *weakest = candidate;
}

// Volatile and atomic reads go to the point of coherence every time, and need no fence to be fresh.
static bool needs_acquire(const Kernel *kernel, const Event *access) {
    return access->space == SPACE_GLOBAL && !access->is_dead && !is_sync_word(kernel, access) &&
           access->access < (access->kind == EVENT_LOAD ? ACCESS_VOLATILE : ACCESS_ATOMIC);
}

static bool is_written_under(const Kernel *kernel, const Lock *lock, const Event *access) {
    FOR_EACH (handoff, kernel->handoffs)
        if (handoff->lock && same_word(handoff->lock->acquire, lock->acquire))
            FOR_EACH (write, handoff->writes)
                if (same_word(*write, access))
                    return true;
    return false;
}

GuardedAccess weakest_after_lock(const Kernel *kernel, const Lock *lock) {
    GuardedAccess weakest = {.crosses_blocks = lock_crosses_blocks(kernel, lock)};
    FOR_EACH (access, kernel->trace->events)
        if (needs_acquire(kernel, *access) && lock_is_held(lock, *access) && is_written_under(kernel, lock, *access))
            keep_weaker(&weakest, *access, acquire_ordering(kernel->trace, lock->acquire, *access));
    return weakest;
}

bool is_fenced_elsewhere(const Kernel *kernel, const Lock *lock) {
    FOR_EACH (other, kernel->sync.locks) {
        GuardedAccess guarded = other != lock && other->acquire->place == lock->acquire->place
                                    ? weakest_after_lock(kernel, other)
                                    : (GuardedAccess){0};
        if (guarded.access && guarded.ordering.scope >= SCOPE_BLOCK && guarded.ordering.by->kind != EVENT_CALL)
            return true;
    }
    return false;
}

// Returns the handoff that publishes what the access touches. `is_signalled` says whether any signal is in sight.
static const Handoff *find_publisher(const Kernel *kernel, const Observation *observation, const Event *access,
                                     bool *is_signalled) {
    const KernelList *signallers = map_get_pointer(&kernel->program->signallers_of, observation);
    FOR_EACH (signaller, *(signallers ? signallers : &(KernelList){0})) {
        FOR_EACH (handoff, (*signaller)->handoffs) {
            if (handoff->observation != observation)
                continue;
            *is_signalled = true;
            FOR_EACH (write, handoff->writes)
                if (touches_published(*signaller, handoff, *write, access))
                    return handoff;
        }
    }
    return NULL;
}

// In `while (!ready) if (aborted) break;` the second word is a way out, and publishes nothing.
static bool is_way_out(const Kernel *kernel, const Wait *wait) {
    FOR_EACH (other, kernel->sync.waits)
        if (other->loop == wait->loop && other->read != wait->read &&
            (other->read->order > wait->read->order ||
             (other->read->order == wait->read->order && other->read->index < wait->read->index)))
            return true;
    return false;
}

GuardedAccess weakest_after_observation(const Kernel *kernel, const Observation *observation) {
    GuardedAccess weakest = {0};
    const Event *read = observation->read;
    bool has_read_since = false;
    FOR_EACH (at, kernel->trace->events) {
        const Event *access = *at;
        has_read_since |= access->kind == EVENT_LOAD && access->access >= ACCESS_VOLATILE &&
                          access->space == SPACE_GLOBAL && !is_sync_word(kernel, access) &&
                          follows_observation(observation, access);
        if (read->is_dead || !needs_acquire(kernel, access) || !follows_observation(observation, access) ||
            (guards_exclude(read->guard, access->guard) && !barrier_between(kernel->trace, read, access)))
            continue;
        bool is_signalled = false;
        const Handoff *publisher = find_publisher(kernel, observation, access, &is_signalled);
        // With the other side out of sight, a wait is there for whatever is read next, unless it polls a vector, which
        // brings its data beside its flag.
        bool is_awaited = !is_signalled && observation->wait && observation->wait->is_idle &&
                          read->access >= ACCESS_VOLATILE && read->space == SPACE_GLOBAL &&
                          read->result->shape.form != FORM_BYTES && access->kind == EVENT_LOAD && !has_read_since &&
                          !is_way_out(kernel, observation->wait) && !store_that_fills(kernel->trace, observation->wait);
        has_read_since |= access->kind == EVENT_LOAD;
        if (!publisher && !is_awaited)
            continue;
        weakest.crosses_blocks |= !publisher || publisher->crosses_blocks;
        Ordering ordering = acquire_ordering(kernel->trace, read, access);
        if (publisher && !publisher->crosses_blocks && barrier_between(kernel->trace, read, access))
            strengthen(&ordering, read, SCOPE_SYSTEM);
        keep_weaker(&weakest, access, ordering);
    }
    return weakest;
}

GuardedAccess weakest_before_signal(const Kernel *kernel, const Handoff *handoff) {
    GuardedAccess weakest = {.crosses_blocks = handoff->crosses_blocks};
    for (size_t i = handoff->writes.count; i-- > 0;) {
        const Event *write = handoff->writes.items[i];
        if (!write->is_dead && !handoff->signal->is_dead &&
            (handoff->crosses_blocks || !barrier_between(kernel->trace, write, handoff->signal)))
            keep_weaker(&weakest, write, release_ordering(kernel->trace, write, handoff->signal));
    }
    return weakest;
}

GuardedAccess write_before_system_flag(const Kernel *kernel, const Event *flag) {
    // The scope of cuda::atomic is the system by default, which says nothing of who reads it.
    bool is_spelled_out = flag->spelling && (strstr(flag->spelling, ".sys") || strstr(flag->spelling, "_system"));
    if (!event_writes(flag) || only_reads(flag) || flag->access != ACCESS_ATOMIC || flag->scope != SCOPE_SYSTEM ||
        !is_spelled_out)
        return (GuardedAccess){0};
    for (uint32_t i = flag->index; i-- > 0;) {
        const Event *write = kernel->trace->events.items[i];
        if (write->kind == EVENT_STORE && write->space == SPACE_GLOBAL && write->access < ACCESS_VOLATILE &&
            !guards_exclude(write->guard, flag->guard))
            return (GuardedAccess){write, release_ordering(kernel->trace, write, flag), true};
    }
    return (GuardedAccess){0};
}
