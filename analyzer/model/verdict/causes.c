#include "analyzer/model/verdict/causes.h"

#include "analyzer/model/kernel.h"

int turn_of_rule(const char *id) {
    // The most specific come first. A rule that is not listed shares its events with no other.
    static const char *const order[] = {"atomic-on-local",
                                        "warp-spin-lock",
                                        "stale-poll",
                                        "narrow-scope",
                                        "early-signal",
                                        "missing-release-fence",
                                        "missing-acquire-fence",
                                        "grid-barrier",
                                        "divergent-barrier",
                                        "warp-mask",
                                        "barrier-deadlock",
                                        "cluster-lifetime",
                                        "missing-proxy-fence",
                                        "async-copy-wait",
                                        "non-atomic-update",
                                        "shared-race",
                                        "implicit-warp-sync",
                                        "global-race"};
    int turn = 0;
    while (turn < (int)COUNT_OF(order) && strcmp(order[turn], id) != 0)
        turn++;
    return turn;
}

static bool has_verdict(const Conflict *conflict, Verdict verdict) {
    for (int distance = 0; distance < DISTANCE_COUNT; distance++)
        if (verdict_of_witness(&conflict->at[distance]) >= verdict)
            return true;
    return false;
}

bool are_racing(const Kernel *kernel, const Event *first, const Event *second, Verdict verdict) {
    FOR_EACH (conflict, kernel->seen.conflicts)
        if (conflict->first == first && conflict->second == second && has_verdict(conflict, verdict))
            return true;
    return false;
}

// Is memory that a barrier is meant to guard, or a barrier itself, touched too early?
static bool exposes_memory(const Kernel *kernel, Verdict verdict) {
    FOR_EACH (fault, kernel->seen.faults)
        if ((fault->kind == FAULT_COPY_PENDING || fault->kind == FAULT_COPY_UNPUBLISHED) &&
            (fault->other->barrier || fault->event->barrier) && verdict_of_witness(&fault->witness) >= verdict)
            return true;
    FOR_EACH (conflict, kernel->seen.conflicts)
        if ((conflict->second->barrier || conflict->first->kind == EVENT_MBARRIER) && has_verdict(conflict, verdict))
            return true;
    return false;
}

static int badness(const Fault *fault) {
    return fault->kind < FAULT_DEADLOCK
               ? 0
               : 4 * (int)verdict_of_witness(&fault->witness) + FAULT_WRONG_PHASE - (int)fault->kind;
}

const Fault *worst_protocol_fault(const Kernel *kernel) {
    const Fault *worst = NULL;
    FOR_EACH (fault, kernel->seen.faults)
        if (badness(fault) >= 4 && (!worst || badness(fault) > badness(worst)))
            worst = fault;
    // A missing wait lets phases slip too, and is told better by the memory that it exposes.
    return worst && worst->kind != FAULT_DEADLOCK && exposes_memory(kernel, verdict_of_witness(&worst->witness))
               ? NULL
               : worst;
}

const void *cause_of_busy_memory(const Fault *fault) {
    const Event *agent = fault->other;
    // The operands of one matrix instruction, and the copies that count on one mbarrier, share their wait.
    if (agent->engine == ENGINE_WGMMA || agent->engine == ENGINE_TCGEN)
        return agent->site.frame->function;
    return agent->barrier && agent->barrier->base ? agent->barrier->base : fault->event->address->base;
}
