#include "rules/advice/advice.h"

static Finding *report_fault(Reporter *reporter, const Kernel *kernel, const Fault *fault) {
    const Event *engine = fault->event, *ordinary = fault->other;
    const Witness *witness = &fault->witness;
    bool is_write = fault->kind == FAULT_WRITE_UNFENCED;
    const char *name = event_subject(ordinary), *element = name_element(reporter, ordinary, witness);
    const char *what = engine->engine == ENGINE_BULK ? "a bulk copy" : "a matrix instruction";
    const char *issuer = name_role(reporter, kernel->trace, witness, 0, engine),
               *user = name_thread(reporter, witness, 1);
    Finding *finding = report(reporter, severity_of(witness), engine->site, name,
                              is_write ? "%s reads '%s' with no proxy fence after the writes to it"
                                       : "%s overwrites '%s' with no proxy fence after the reads of it",
                              what, name);
    point_at(reporter, finding, engine->site, "%s starts it here, in the async proxy", issuer);
    point_at(reporter, finding, ordinary->site, "%s %s here", user, verb_of(ordinary));
    if (fault->is_handback_early)
        point_at(reporter, finding, fault->handback->site,
                 "the buffer is handed back here, before the loaded value is used");
    set_witness(reporter, finding, witness,
                is_write ? "%s can get the old %s, although %s has written it"
                         : "%s can overwrite %s while the load by %s is under way",
                what, element, user);
    finding->actors[0] = issuer;
    add_step(reporter, finding, 1, &ordinary->site, "starts to %s %s", is_write ? "write" : "read", element);
    add_step(reporter, finding, 0, &engine->site, "starts %s, which %s %s", what,
             is_write ? "reads the old" : "overwrites", element);
    add_step(reporter, finding, 1, NULL, is_write ? "the write lands" : "the load gets the new value");
    advise_proxy_fence(reporter, finding, kernel, fault);
    return finding;
}

static void check(Reporter *reporter, Kernel *kernel) {
    // One fence would mend all that follows one access.
    Map finding_of = {0};
    for (Verdict verdict = VERDICT_WARNING; verdict > VERDICT_SILENT; verdict--) {
        FOR_EACH (fault, kernel->seen.faults) {
            if ((fault->kind != FAULT_WRITE_UNFENCED && fault->kind != FAULT_READ_UNFENCED) ||
                verdict_of_witness(&fault->witness) != verdict ||
                are_racing(kernel, fault->other, fault->event, verdict))
                continue;
            const void *cause[] = {fault->other->address->base, fault->kind == FAULT_READ_UNFENCED ? kernel : NULL};
            Finding **known =
                (Finding **)map_slot(kernel->trace->arena, &finding_of, (const void *)cause, sizeof cause);
            if (!*known)
                *known = report_fault(reporter, kernel, fault);
            else if ((*known)->severity == severity_of(&fault->witness))
                point_at(reporter, *known, fault->event->site, "and here");
        }
    }
}

const Rule missing_proxy_fence_rule = {
    "missing-proxy-fence", "A bulk copy or matrix instruction uses shared memory with no proxy fence before it",
    SEVERITY_WARNING, check};
