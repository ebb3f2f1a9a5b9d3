#include "rules/advice/advice.h"

#include <inttypes.h>

static Finding *report_fault(Reporter *reporter, const Kernel *kernel, const Fault *fault) {
    const Witness *witness = &fault->witness;
    const Event *access = fault->event;
    bool is_early = fault->kind == FAULT_PEER_NOT_STARTED;
    const char *name = event_subject(access), *peer = say(reporter, "block %" PRId64, witness->threads[1].block);
    Finding *finding =
        report(reporter, severity_of(witness), access->site, name, "another block's '%s' is touched %s", name,
               is_early ? "before that block is known to have started" : "when that block may have exited");
    point_at(reporter, finding, access->site, "this goes to the shared memory of %s", peer);
    set_witness(reporter, finding, witness, "%s %s it, and nothing makes %s %s", name_thread(reporter, witness, 0),
                verb_of(access), peer, is_early ? "start before that" : "wait for that");
    finding->actors[1] = peer;
    if (!is_early)
        add_step(reporter, finding, 1, NULL, "exits, and gives up its shared memory");
    add_step(reporter, finding, 0, &access->site, "%s '%s' of %s", verb_of(access), name, peer);
    if (is_early)
        add_step(reporter, finding, 1, NULL, "only now starts");
    advise_cluster_lifetime(reporter, finding, kernel, fault);
    return finding;
}

static void check(Reporter *reporter, Kernel *kernel) {
    // One barrier at the start mends every early access, and one at the end every late one.
    for (FaultKind kind = FAULT_PEER_NOT_STARTED; kind <= FAULT_PEER_EXITED; kind++) {
        Finding *finding = NULL;
        for (Verdict verdict = VERDICT_WARNING; verdict > VERDICT_SILENT && !finding; verdict--) {
            FOR_EACH (fault, kernel->seen.faults) {
                if (fault->kind != kind || verdict_of_witness(&fault->witness) != verdict)
                    continue;
                if (finding)
                    point_at(reporter, finding, fault->event->site, "and here");
                else
                    finding = report_fault(reporter, kernel, fault);
                kernel->is_explained[fault->event->index] |=
                    kind == FAULT_PEER_NOT_STARTED && verdict == VERDICT_WARNING;
            }
        }
    }
}

const Rule cluster_lifetime_rule = {"cluster-lifetime",
                                    "Another block's shared memory is touched while that block may not be running",
                                    SEVERITY_WARNING, check};
