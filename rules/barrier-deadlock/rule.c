#include "rules/rule.h"
#include "analyzer/base/text.h"

#include <inttypes.h>

static const char *describe_lack(Reporter *reporter, const Waiter *waiter) {
    if (waiter->event->kind == EVENT_MBARRIER && !waiter->init)
        return "is never initialized";
    if (waiter->lacking > 0)
        return say(reporter, "lacks %" PRId64 " of its %" PRId64 " arrivals", waiter->lacking, waiter->expected);
    if (waiter->bytes)
        return waiter->bytes > 0 ? say(reporter, "expects %" PRId64 " bytes more than its copies bring", waiter->bytes)
                                 : say(reporter, "gets %" PRId64 " bytes more than it expects", -waiter->bytes);
    return "gets copies whose bytes it does not expect";
}

static const char *name_waiter(Reporter *reporter, const Kernel *kernel, const Fault *fault, const Waiter *waiter) {
    Witness witness = fault->witness;
    witness.threads[1] = waiter->thread;
    return name_role(reporter, kernel->trace, &witness, 1, waiter->event);
}

static void point_at_barrier(Reporter *reporter, Finding *finding, const Waiter *waiter) {
    if (waiter->init)
        point_at(reporter, finding, waiter->init->site, "each phase expects %" PRId64 " arrival%s", waiter->expected,
                 waiter->expected == 1 ? "" : "s");
    if (waiter->arrival)
        point_at(reporter, finding, waiter->arrival->site, "threads arrive on it here");
}

static void report_deadlock(Reporter *reporter, const Kernel *kernel, const Fault *fault) {
    const Waiter *first = fault->waiters.items;
    const char *barrier = name_barrier(reporter, first), *actors[2] = {"", "the other threads"};
    Finding *finding = report(reporter, severity_of(&fault->witness), fault->event->site, fault->event->spelling,
                              "this wait never ends: %s %s", barrier, describe_lack(reporter, first));
    StringList waits = {0};
    FOR_EACH (waiter, fault->waiters) {
        int actor = waiter != first;
        const char *who = name_waiter(reporter, kernel, fault, waiter);
        const char *wait = say(reporter, "waits%s for phase %" PRId64 " of %s, which %s",
                               name_round(reporter, waiter->event, &waiter->thread), waiter->phase,
                               name_barrier(reporter, waiter), describe_lack(reporter, waiter));
        PUSH(reporter->arena, waits, say(reporter, "%s %s", who, wait));
        point_at(reporter, finding, waiter->event->site, "%s waits here", who);
        if (waiter - first > 1)
            continue;
        actors[actor] = who;
        add_step(reporter, finding, actor, &waiter->event->site, "%s", wait);
        finding->steps.items[finding->steps.count - 1].is_blocked = true;
    }
    if (fault->waiters.count == 1)
        add_step(reporter, finding, 1, NULL, "end, or wait too, without supplying it");
    point_at_barrier(reporter, finding, first);
    set_witness(reporter, finding, &fault->witness, "%s", string_join(reporter->arena, &waits, "; "));
    memcpy((void *)finding->actors, (const void *)actors, sizeof actors);
    finding->fix = first->lacking > 0 ? "make every path arrive as often as the barrier's count says, and wait for the "
                                        "phase that those arrivals end"
                                      : "expect exactly the bytes that the copies of the phase bring";
}

static void report_misorder(Reporter *reporter, const Kernel *kernel, const Fault *fault) {
    const Waiter *waiter = fault->waiters.items;
    const char *barrier = name_barrier(reporter, waiter), *who = name_waiter(reporter, kernel, fault, waiter);
    bool is_wait = fault->kind == FAULT_LEFT_BEHIND;
    Finding *finding = report(reporter, severity_of(&fault->witness), fault->event->site, fault->event->spelling,
                              is_wait ? "%s can move on by two phases before this wait looks, which then never ends"
                                      : "%s gets more arrivals than its count, so they can fall in the wrong phase",
                              barrier);
    point_at(reporter, finding, fault->event->site, is_wait ? "%s waits here" : "%s arrives here", who);
    point_at_barrier(reporter, finding, waiter);
    set_witness(reporter, finding, &fault->witness,
                is_wait ? "%s waits%s for phase %" PRId64 ", and nothing keeps the next phase from ending first"
                        : "%s arrives%s with nothing to show that phase %" PRId64 " is over",
                who, name_round(reporter, fault->event, &waiter->thread), waiter->phase);
    finding->actors[0] = who;
    finding->actors[1] = "the other threads";
    add_step(reporter, finding, 1, waiter->arrival ? &waiter->arrival->site : NULL,
             is_wait ? "end two phases of %s" : "have yet to arrive on %s", barrier);
    add_step(reporter, finding, 0, &fault->event->site,
             is_wait ? "waits for the first of them" : "arrives in their place");
    finding->steps.items[finding->steps.count - 1].is_blocked = is_wait;
    finding->fix =
        "give the barrier the count of the threads that arrive, flip the parity with each phase, and let no phase "
        "begin before everybody has waited for the last";
}

static void report_overwritten(Reporter *reporter, const Fault *fault) {
    const char *name = event_subject(fault->event);
    Finding *finding = report(reporter, severity_of(&fault->witness), fault->event->site, name,
                              "this copy into '%s' overwrites the mbarrier that counts it", name);
    point_at(reporter, finding, fault->event->site, "the copy starts here");
    point_at(reporter, finding, fault->other->site, "the mbarrier is set up here");
    set_witness(reporter, finding, &fault->witness,
                "the mbarrier lies %" PRId64 " bytes into the destination, so the wait can end early or never",
                fault->witness.offset);
    finding->actors[1] = "its copy";
    add_step(reporter, finding, 0, &fault->event->site, "starts the copy");
    add_step(reporter, finding, 1, NULL, "puts data in the place of the mbarrier");
    finding->fix = "put the mbarrier beyond the most that a copy brings";
}

static void report_kept_lock(Reporter *reporter, const Event *claim) {
    const char *name = event_subject(claim);
    Finding *finding = report(reporter, SEVERITY_WARNING, claim->site, name,
                              "this loop waits for '%s' to be free, and nothing ever frees it", name);
    point_at(reporter, finding, claim->site, "the word is taken here, and the kernel never gives it back");
    finding->witness = "once every word that the loop tries has been taken, the next thread spins for ever";
    finding->fix = "put the free value back when the work is done";
    finding->actors[0] = "an early thread";
    finding->actors[1] = "a later thread";
    add_step(reporter, finding, 0, &claim->site, "takes '%s', and ends", name);
    add_step(reporter, finding, 1, &claim->site, "waits for '%s' to be free", name);
    finding->steps.items[finding->steps.count - 1].is_blocked = true;
}

static void check(Reporter *reporter, Kernel *kernel) {
    const Fault *fault = worst_protocol_fault(kernel);
    if (fault)
        (fault->kind == FAULT_DEADLOCK ? report_deadlock : report_misorder)(reporter, kernel, fault);
    FOR_EACH (each, kernel->seen.faults)
        if (each->kind == FAULT_BARRIER_OVERWRITTEN && verdict_of_witness(&each->witness))
            report_overwritten(reporter, each);
    FOR_EACH (claim, kernel->trace->events)
        if (is_never_given_back(kernel, *claim))
            report_kept_lock(reporter, *claim);
}

const Rule barrier_deadlock_rule = {"barrier-deadlock", "A wait on a barrier or a lock can never end", SEVERITY_WARNING,
                                    check};
