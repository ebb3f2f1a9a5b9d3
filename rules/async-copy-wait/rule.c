#include "rules/rule.h"
#include "analyzer/base/text.h"
#include "rules/advice/advice.h"

#include <inttypes.h>

static const char *name_agent(const Event *agent) {
    return agent->engine == ENGINE_WGMMA                                          ? "wgmma"
           : agent->engine >= ENGINE_TCGEN && agent->engine <= ENGINE_TCGEN_STORE ? "tcgen05"
                                                                                  : "copy";
}

static const char *describe(Reporter *reporter, const Fault *fault, const char *name) {
    const Event *agent = fault->other;
    bool is_pending = fault->kind == FAULT_COPY_PENDING;
    const char *what = name_agent(agent), *done = event_writes(fault->event)                 ? "overwritten"
                                                  : fault->event->kind == EVENT_REGISTER_USE ? "used"
                                                                                             : "read";
    if (agent->kind == EVENT_ASYNC_READ)
        return say(reporter, "'%s' is %s while an asynchronous %s may still read it", name, done, what);
    return say(reporter,
               is_pending ? "'%s' is %s before the asynchronous %s into it has been waited for"
                          : "'%s' is %s with no barrier after another thread's asynchronous %s into it",
               name, done, what);
}

static Finding *report_fault(Reporter *reporter, const Kernel *kernel, const Fault *fault) {
    const Event *access = fault->event, *agent = fault->other;
    const Witness *witness = &fault->witness;
    const char *name = event_subject(access), *element = name_element(reporter, access, witness),
               *what = name_agent(agent);
    const char *user = name_role(reporter, kernel->trace, witness, 0, access),
               *issuer = name_role(reporter, kernel->trace, witness, 1, agent);
    const char *verb = access->kind == EVENT_ASYNC_COPY     ? "refills"
                       : access->kind == EVENT_REGISTER_USE ? "uses"
                                                            : verb_of(access);
    if (string_equals(user, issuer) && agent->engine != ENGINE_WGMMA) {
        user = name_thread(reporter, witness, 0);
        issuer = name_thread(reporter, witness, 1);
    }
    bool is_own = string_equals(user, issuer), is_source = agent->kind == EVENT_ASYNC_READ;
    Finding *finding =
        report(reporter, severity_of(witness), access->site, name, "%s", describe(reporter, fault, name));
    point_at(reporter, finding, access->site,
             is_source ? "the old data may still be needed" : "the data may not have arrived");
    point_at(reporter, finding, agent->site, "the %s starts here", what);
    if (fault->handback && is_source)
        point_at(reporter, finding, fault->handback->site,
                 "%s lets the others go on here, without having waited for it", issuer);
    const Waiter *phase = fault->waiters.count ? fault->waiters.items : NULL;
    set_witness(
        reporter, finding, witness, "%s %s %s%s while %s%s may still %s%s", user, verb, element,
        name_round(reporter, access, &witness->threads[0]),
        is_own ? say(reporter, "its own %s", what) : say(reporter, "the %s by %s", what, issuer),
        name_round(reporter, agent, &witness->threads[1]), is_source ? "read it" : "be on its way",
        phase ? say(reporter, "; it is done with phase %" PRId64 " of %s", phase->phase, name_barrier(reporter, phase))
              : "");
    finding->actors[0] = user;
    finding->actors[1] = is_own ? say(reporter, "its %s", what) : issuer;
    add_step(reporter, finding, 1, &agent->site, "starts %s %s", is_source ? "reading" : "copying into", element);
    add_step(reporter, finding, 0, &access->site, "%s %s%s", verb, event_writes(access) ? "" : "the old ", element);
    add_step(reporter, finding, 1, NULL, is_source ? "gets the new data" : "the data arrives");
    advise_async_wait(reporter, finding, kernel, fault);
    return finding;
}

static void check(Reporter *reporter, Kernel *kernel) {
    Map finding_of = {0};
    for (Verdict verdict = VERDICT_WARNING; verdict > VERDICT_SILENT; verdict--) {
        FOR_EACH (fault, kernel->seen.faults) {
            if ((fault->kind != FAULT_COPY_PENDING && fault->kind != FAULT_COPY_UNPUBLISHED) ||
                verdict_of_witness(&fault->witness) != verdict)
                continue;
            kernel->is_explained[fault->event->index] |= verdict == VERDICT_WARNING;
            const void *cause = cause_of_busy_memory(fault);
            // What one statement uses is waited for together.
            uintptr_t line[] = {(uintptr_t)fault->event->site.position.file, fault->event->site.position.line};
            Finding *known = map_get_pointer(&finding_of, cause);
            known = known ? known : map_get(&finding_of, line, sizeof line);
            if (!known)
                known = report_fault(reporter, kernel, fault);
            else if (known->severity == severity_of(&fault->witness))
                point_at(reporter, known, fault->event->site, "and here");
            add_pair(reporter, known, severity_of(&fault->witness), fault->other, fault->event);
            map_put_pointer(kernel->trace->arena, &finding_of, cause, known);
            *map_slot(kernel->trace->arena, &finding_of, line, sizeof line) = known;
        }
    }
}

const Rule async_copy_wait_rule = {"async-copy-wait",
                                   "Memory is touched while an asynchronous copy or matrix instruction still uses it",
                                   SEVERITY_WARNING, check};
