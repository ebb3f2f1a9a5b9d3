#include "analyzer/model/verdict/exemptions.h"

#include "analyzer/model/kernel.h"

// In `*p = x; y = *p;` every reader has itself just stored there. If the values differ, the stores' own race says so.
static bool rereads_own_store(const Event *first, const Event *second) {
    return first->kind == EVENT_STORE && second->kind == EVENT_LOAD && first->place == second->place &&
           first->index < second->index && guard_implies(second->guard, first->guard);
}

// Does the store, when another thread or round makes it, only put back what the load would find anyway? Tested by
// shared-race/reset_by_all.cu.
static bool restores_value(const Trace *trace, const Event *store, const Event *load) {
    if (!rereads_own_store(store, load) || store->value->depends_on & (ON_THREAD | ON_BLOCK | ON_LOOP) ||
        (store->loop && !loop_is_invariant(store->loop, store->value)))
        return false;
    for (size_t i = store->index + 1; i < load->index; i++)
        if (event_writes(trace->events.items[i]) && trace->events.items[i]->place == store->place)
            return false;
    return !read_of_update(trace, store);
}

static bool guards_store_to_own_word(const Trace *trace, const Event *load) {
    FOR_EACH (store, trace->events)
        if ((*store)->kind == EVENT_STORE && (*store)->place == load->place && is_guarded_by(trace, *store, load))
            return true;
    return false;
}

// A barrier after the store shows that the reader counts on seeing it.
static bool is_same_value_flag(const Kernel *kernel, const Event *store, const Event *other) {
    return store->kind == EVENT_STORE && store->space == SPACE_GLOBAL && other->kind == EVENT_LOAD &&
           term_is_constant(store->value) && reach_of(kernel, store)->repeats_value &&
           (!barrier_between(kernel->trace, store, other) || guards_store_to_own_word(kernel->trace, other));
}

static bool sets_constant(const Event *event) {
    return (event->kind == EVENT_STORE || event->action == ATOMIC_EXCHANGE) && term_is_constant(event->value);
}

// `flags |= OVERFLOW` in many threads leaves the same word however they interleave.
static bool sets_same_bits(const Trace *trace, const Event *write, const Event *other) {
    const Term *value = write->kind == EVENT_STORE ? term_without_conversions(write->value) : NULL;
    if (!value || (!term_is(value, OP_OR) && !term_is(value, OP_AND)) || !term_is_constant(value->operands[1]))
        return false;
    const Event *read = read_of_update(trace, write);
    return read && term_without_conversions(value->operands[0]) == read->result && (other == write || other == read);
}

static bool gives_same_result(const Kernel *kernel, const Event *first, const Event *second) {
    return sets_same_bits(kernel->trace, first, second) || sets_same_bits(kernel->trace, second, first) ||
           (rereads_own_store(first, second) && !read_of_update(kernel->trace, first)) ||
           restores_value(kernel->trace, second, first) ||
           (sets_constant(first) && sets_constant(second) && first->value->value == second->value->value) ||
           is_same_value_flag(kernel, first, second) || is_same_value_flag(kernel, second, first);
}

static bool survives_stale_read(const Kernel *kernel, const Event *load, const Event *write) {
    return only_spares_atomic(kernel->trace, load, write) || is_validated(kernel, load) ||
           (write->kind == EVENT_ATOMIC && is_first_guess_of_cas(kernel->trace, load));
}

// Older GPUs do run a warp in lockstep, and volatile keeps the compiler from reordering.
static bool is_safe_in_lockstep(const Kernel *kernel, const Event *first, const Event *second) {
    return runs_warps_in_lockstep(kernel) && first != second && first->space == SPACE_SHARED &&
           first->access >= ACCESS_VOLATILE && second->access >= ACCESS_VOLATILE;
}

// A butterfly leaves all lanes with one value, which is lost from sight in a local array of real numbers.
// Tested by implicit-warp-sync/reduced_arrays.cu.
static bool stores_reduced_element(const Trace *trace, const Event *store) {
    if (store->kind != EVENT_STORE || !term_collect(trace->arena, store->value, TERM_OPAQUE).count)
        return false;
    for (size_t i = 0; i < store->index; i++) {
        const Event *event = trace->events.items[i];
        if (event->action == SHUFFLE_XOR && term_depends_on_event(trace->arena, store->value, event))
            return true;
    }
    return false;
}

static void weigh_conflict(const Kernel *kernel, Conflict *conflict) {
    const Event *first = conflict->first, *second = conflict->second;
    if (first->kind == EVENT_MBARRIER)
        return;
    Doubts doubts = doubt_if(gives_same_result(kernel, first, second), EXEMPT_SAME_RESULT) |
                    doubt_if(survives_stale_read(kernel, first, second) || survives_stale_read(kernel, second, first),
                             EXEMPT_STALE_READ_IS_SAFE) |
                    doubt_if(rests_on_caller(kernel, first) && rests_on_caller(kernel, second), EXEMPT_CALLERS_MEMORY);
    for (int distance = 0; distance < DISTANCE_COUNT; distance++)
        if (conflict->at[distance].is_seen)
            conflict->at[distance].doubts |= doubts ? doubts : protection_of(kernel, conflict, (Distance)distance);
    Witness *in_warp = &conflict->at[SAME_WARP];
    if (in_warp->is_seen)
        in_warp->doubts |=
            doubt_if(first->is_by_warp != second->is_by_warp, DOUBT_ONLY_FORMAL) |
            doubt_if(first == second && stores_reduced_element(kernel->trace, first), DOUBT_MAY_STORE_SAME) |
            doubt_if(is_safe_in_lockstep(kernel, first, second), EXEMPT_LOCKSTEP_TARGET) |
            doubt_if(awaits_loads_of_warp(kernel->trace, second, first), EXEMPT_STORE_AWAITS_LOADS);
}

// A device function's parameter, or a member of an object that it is given.
static bool takes_mask_from_caller(const Kernel *kernel, const Event *collective) {
    if (kernel->trace->function->is_kernel || collective->kind != EVENT_COLLECTIVE || !collective->mask)
        return false;
    TermList results = term_collect(kernel->trace->arena, collective->mask, TERM_RESULT);
    FOR_EACH (result, results)
        if ((*result)->event->address)
            return true;
    return collective->mask->depends_on & ON_INPUT;
}

static Doubts doubts_of_fault(const Kernel *kernel, const Fault *fault) {
    switch (fault->kind) {
    case FAULT_BARRIER_AFTER_RETURN:
        return doubts_of(DOUBT_THREADS_RETURNED);
    case FAULT_MASK_NAMES_ABSENT:
        return doubt_if(meets_in_other_arm(kernel->trace, fault), EXEMPT_MEETS_IN_OTHER_ARM) |
               doubt_if(!stays_live(kernel->trace, fault), DOUBT_LANES_EXIT);
    case FAULT_MASK_BY_CHANCE:
        return doubts_of(is_taken_for_whole_warp(kernel->trace, fault->event) ? DOUBT_USUALLY_CONVERGED
                                                                              : EXEMPT_ANY_GROUPING);
    case FAULT_PEER_NOT_STARTED:
    case FAULT_PEER_EXITED:
        // The cluster's barriers are the caller's business.
        return doubt_if(!kernel->trace->function->is_kernel, EXEMPT_CALLERS_MEMORY);
    case FAULT_READ_UNFENCED:
        return doubt_if(!fault->is_handback_early, DOUBT_ONLY_FORMAL);
    default:
        return 0;
    }
}

void weigh_sightings(Kernel *kernel) {
    FOR_EACH (conflict, kernel->seen.conflicts)
        weigh_conflict(kernel, conflict);
    FOR_EACH (fault, kernel->seen.faults)
        fault->witness.doubts |= doubts_of_fault(kernel, fault) |
                                 doubt_if(takes_mask_from_caller(kernel, fault->event), EXEMPT_CALLERS_MEMORY);
    FOR_EACH (lock, kernel->sync.locks) {
        Reach *reach = &kernel->seen.reach[lock->acquire->index];
        // PTX has had orders on atomics only since sm_70.
        bool needs_new_target = lock->acquire->order && lock->acquire->spelling &&
                                strchr(lock->acquire->spelling, '.') && !meeting_while_held(kernel->trace, lock);
        Doubts doubts = doubt_if(!kernel->trace->function->is_kernel, DOUBT_CALLER_UNSEEN) |
                        doubt_if(needs_new_target, DOUBT_NEEDS_OLD_TARGET);
        reach->lanes.doubts |= doubts;
        reach->same_word.doubts |= doubts;
    }
}
