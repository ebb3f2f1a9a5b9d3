#include "rules/advice/advice.h"

static bool is_about_barrier(const Fault *fault) {
    return fault->kind <= FAULT_SLOT_OF_RETURNED;
}

static Finding *report_fault(Reporter *reporter, const Kernel *kernel, const Fault *fault) {
    const Event *barrier = fault->event;
    const Witness *witness = &fault->witness;
    const char *present = name_thread(reporter, witness, 0), *absent = name_thread(reporter, witness, 1);
    bool has_returned = fault->kind != FAULT_BARRIER_SKIPPED;
    Finding *finding =
        report(reporter, severity_of(&fault->witness), barrier->site, barrier->spelling,
               has_returned ? "some threads return before this %s" : "only some threads of the block reach this %s",
               barrier->is_in_library ? say(reporter, "%s, which holds a barrier", barrier->spelling) : "barrier");
    point_at(reporter, finding, barrier->site, "%s waits here", present);
    if (fault->branch) {
        point_at(reporter, finding, fault->branch->site, "%s %s", absent,
                 has_returned ? "returns on this" : "goes the other way here");
        add_step(reporter, finding, 1, &fault->branch->site, has_returned ? "returns" : "goes past the barrier");
    }
    add_step(reporter, finding, 0, &barrier->site, "reaches the barrier");
    if (fault->other) {
        const char *element = name_element(reporter, fault->other, witness);
        point_at(reporter, finding, fault->other->site, "%s reads the slot of a thread that has returned", present);
        add_step(reporter, finding, 0, &fault->other->site, "reads %s, which nobody wrote", element);
        set_witness(reporter, finding, witness, "%s reads %s, which %s would have written", present, element, absent);
    } else
        set_witness(reporter, finding, witness, "%s reaches it and %s %s", present, absent,
                    has_returned ? "has returned" : "does not");
    advise_divergent_barrier(reporter, finding, kernel, fault);
    return finding;
}

static void check(Reporter *reporter, Kernel *kernel) {
    // The barriers that one condition cuts off are one finding.
    Map finding_of = {0};
    for (int severity = SEVERITY_WARNING; severity >= SEVERITY_NOTE; severity--) {
        FOR_EACH (fault, kernel->seen.faults) {
            if (!is_about_barrier(fault) || (int)severity_of(&fault->witness) != severity ||
                kernel->is_explained[fault->event->index])
                continue;
            Finding *known = map_get_pointer(&finding_of, fault->branch);
            if (!known)
                map_put_pointer(kernel->trace->arena, &finding_of, fault->branch,
                                report_fault(reporter, kernel, fault));
            else if ((int)known->severity == severity)
                point_at(reporter, known, fault->event->site, "and this one");
        }
    }
}

const Rule divergent_barrier_rule = {"divergent-barrier", "Only some threads of a block reach a barrier",
                                     SEVERITY_WARNING, check};
