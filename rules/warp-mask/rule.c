#include "rules/advice/advice.h"

#include <inttypes.h>

static const char *describe(Reporter *reporter, const Fault *fault) {
    const char *name = fault->event->spelling;
    int lane = fault->witness.threads[1].rank % 32;
    switch (fault->kind) {
    case FAULT_MASK_OMITS_CALLER:
        return say(reporter, "the mask of %s leaves out lane %d, which calls it", name, lane);
    case FAULT_MASK_NAMES_ABSENT:
        return say(reporter, "the mask of %s names lane %d, which does not get there", name, lane);
    case FAULT_MASK_BY_CHANCE:
        return say(reporter, "%s takes __activemask() for the lanes of this branch, which need not arrive together",
                   name);
    case FAULT_SOURCE_ABSENT:
        return say(reporter, "%s reads from lane %d, which takes no part, and the result is used", name, lane);
    default:
        return say(reporter, "the width of %s is %" PRId64 ", which is no power of two up to 32", name,
                   fault->witness.offset);
    }
}

static void report_fault(Reporter *reporter, const Kernel *kernel, const Fault *fault, Severity severity) {
    const Event *event = fault->event;
    const Witness *witness = &fault->witness;
    const char *caller = name_thread(reporter, witness, 0), *other = name_thread(reporter, witness, 1);
    Finding *finding = report(reporter, severity, event->site, event->spelling, "%s", describe(reporter, fault));
    advise_mask(reporter, finding, kernel, fault);
    point_into_wrapper(reporter, finding, event->site, "the instruction takes its mask here");
    if (fault->kind == FAULT_MASK_BY_CHANCE) {
        point_at(reporter, finding, fault->other->site, "this names only the lanes that happen to be here now");
        set_witness(reporter, finding, witness, "%s and %s may each get a result that leaves out the other", caller,
                    other);
        finding->fix = "take the mask from a __ballot_sync of the condition, before the branch";
        return;
    }
    if (fault->kind == FAULT_BAD_WIDTH) {
        finding->witness = "the result is undefined in every lane";
        return;
    }
    point_at(reporter, finding, event->site, "the mask is 0x%08x", witness->mask);
    if (fault->branch)
        point_at(reporter, finding, fault->branch->site, "%s goes the other way here", other);
    if (fault->other)
        point_at(reporter, finding, fault->other->site, "the undefined value is stored here");
    if (fault->kind == FAULT_MASK_OMITS_CALLER)
        set_witness(reporter, finding, witness, "%s calls it with the mask 0x%08x", other, witness->mask);
    else
        set_witness(reporter, finding, witness, "%s calls it with the mask 0x%08x and %s %s", caller, witness->mask,
                    other, fault->kind == FAULT_SOURCE_ABSENT ? "supplies no value" : "does not call it");
    add_step(reporter, finding, 0, &event->site, "calls %s with the mask 0x%08x", event->spelling, witness->mask);
    add_step(reporter, finding, 1, fault->branch ? &fault->branch->site : NULL,
             fault->kind == FAULT_MASK_OMITS_CALLER ? "calls it too, unnamed" : "takes no part");
}

static void check(Reporter *reporter, Kernel *kernel) {
    Map is_cause_told = {0};
    for (int severity = SEVERITY_WARNING; severity >= SEVERITY_NOTE; severity--) {
        FOR_EACH (fault, kernel->seen.faults) {
            if (fault->kind < FAULT_MASK_OMITS_CALLER || fault->kind > FAULT_BAD_WIDTH ||
                kernel->is_explained[fault->event->index])
                continue;
            if (!verdict_of_witness(&fault->witness))
                continue;
            Severity own = severity_of(&fault->witness);
            // The collectives under one condition, or with one mask in one function, share their cause.
            const void *cause[] = {fault->branch, fault->branch ? NULL : fault->event->site.frame->function,
                                   fault->branch ? NULL : fault->event->mask};
            if ((int)own != severity || map_get(&is_cause_told, (const void *)cause, sizeof cause))
                continue;
            *map_slot(kernel->trace->arena, &is_cause_told, (const void *)cause, sizeof cause) = fault;
            report_fault(reporter, kernel, fault, own);
            for (size_t i = 0; i < kernel->trace->events.count && own == SEVERITY_WARNING; i++) {
                const Event *other = kernel->trace->events.items[i];
                kernel->is_explained[i] |= other->kind == EVENT_COLLECTIVE && other->mask == fault->event->mask &&
                                           other->guard == fault->event->guard;
            }
        }
    }
}

const Rule warp_mask_rule = {"warp-mask", "The mask or width of a warp collective does not match its lanes",
                             SEVERITY_WARNING, check};
