// Advice for flags and locks: fences, and the barrier before a signal.
#include "analyzer/model/host/host.h"
#include "rules/advice/barriers.h"

// A fence must reach the other side, or it silences the finding and leaves the bug. Only the scope of an atomic, and
// what the host does with the word, tell where that is.
static const char *fence_for(const Kernel *kernel, const Event *word, bool is_other_side_a_kernel) {
    if (word->space == SPACE_SHARED)
        return "__threadfence_block()";
    bool is_wide = !is_other_side_a_kernel || (word->access == ACCESS_ATOMIC && word->scope == SCOPE_SYSTEM) ||
                   outside_reach_of((Program *)kernel->program, word) & ~REACHED_BY_HOST;
    return is_wide ? "__threadfence_system()" : "__threadfence()";
}

static const char *fence_after(const Kernel *kernel, const Event *acquire) {
    const Kernel *writer = NULL;
    return fence_for(kernel, acquire, !only_reads(acquire) || (find_writer(kernel, acquire, &writer) && writer));
}

void advise_release(Reporter *reporter, Finding *finding, const Kernel *kernel, const Handoff *handoff,
                    const Event *write) {
    Adviser adviser = {reporter, finding, kernel};
    const Event *signal = handoff->signal;
    const char *fence = fence_for(kernel, signal, handoff->observer);
    finding->fix = say(reporter, "call %s between the write and %s, or give that access release order", fence,
                       name_line(&adviser, signal->site.position));
    propose_addition(&adviser, write, signal, signal, call_of(reporter, fence));
}

void advise_acquire(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *acquire,
                    const Event *access) {
    Adviser adviser = {reporter, finding, kernel};
    const char *fence = fence_after(kernel, acquire);
    finding->fix = say(reporter, "call %s after '%s' is seen on %s, or read it with acquire order", fence,
                       event_subject(acquire), name_line(&adviser, acquire->site.position));
    propose_addition(&adviser, acquire, access, acquire, call_of(reporter, fence));
}

void advise_acquire_too(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *acquire,
                        const Event *access) {
    Adviser adviser = {reporter, finding, kernel};
    const char *fence = fence_after(kernel, acquire);
    finding->fix = say(reporter, "%s; also call %s after the %s on %s", finding->fix, fence,
                       lock_acquired_by(&kernel->sync, acquire) ? "lock is taken" : "signal is seen",
                       name_line(&adviser, acquire->site.position));
    SlotList slots = finding->proposals.count ? slots_between(&adviser, acquire, access, acquire) : (SlotList){0};
    if (!slots.count)
        return;
    Rewrite rewrite = {reporter->arena};
    slot_insert(&rewrite, slots.items, call_of(reporter, fence).code);
    EditList edits = rewrite_edits(&rewrite);
    FOR_EACH (proposal, finding->proposals) {
        proposal->fix = say(reporter, "%s, and %s %s", proposal->fix, fence, name_slot(&adviser, slots.items));
        proposal->is_confined &= !slots.items->frame->caller;
        FOR_EACH (edit, edits)
            PUSH(reporter->arena, proposal->edits, *edit);
    }
}

void advise_early_signal(Reporter *reporter, Finding *finding, const Kernel *kernel, const Handoff *handoff,
                         const Event *write) {
    const Witness *lanes = &reach_of(kernel, write)->lanes;
    Adviser adviser = {reporter, finding, kernel, lanes->is_seen ? lanes : NULL};
    const Event *signal = handoff->signal;
    bool is_fenced = weakest_before_signal(kernel, handoff).ordering.scope > SCOPE_BLOCK;
    const char *fence = is_fenced ? NULL : fence_for(kernel, signal, handoff->observer);
    finding->fix =
        say(reporter,
            "have the writers %smeet the signalling thread at a barrier before %s; a __syncthreads() must "
            "stand outside every branch that only some threads take",
            fence ? say(reporter, "call %s and then ", fence) : "", name_line(&adviser, signal->site.position));
    if (wants_proposals(&adviser))
        propose_barrier_between(&adviser, write, signal, fence ? call_of(reporter, fence) : (Addition){0});
}

void advise_local_atomic(Finding *finding) {
    finding->fix = "keep the word in global or shared memory, and pass a pointer or a reference to it";
}

void advise_spin_lock(Finding *finding) {
    finding->fix = "let one lane per warp take the lock, or do the work and the release inside the branch where the "
                   "attempt succeeds";
}
