#include "rules/advice/advice.h"

static void check(Reporter *reporter, Kernel *kernel) {
    Map finding_of = {0};
    FOR_EACH (fault, kernel->seen.faults) {
        if (fault->kind != FAULT_COPY_PENDING && fault->kind != FAULT_COPY_UNPUBLISHED)
            continue;
        const Event *read = fault->event, *copy = fault->other;
        const Witness *witness = &fault->witness;
        const char *name = event_subject(read), *element = name_element(reporter, read, witness);
        kernel->is_explained[read->index] = true;
        Finding *known = map_get_pointer(&finding_of, read->address->base);
        if (known && known->severity >= severity_of(witness)) {
            point_at(reporter, known, read->site, "and here");
            continue;
        }
        bool is_pending = fault->kind == FAULT_COPY_PENDING,
             is_own = witness->threads[0].rank == witness->threads[1].rank;
        Finding *finding =
            report(reporter, severity_of(witness), read->site, name,
                   is_pending ? "'%s' is read before the asynchronous copy into it has been waited for"
                              : "'%s' is read with no barrier after another thread's asynchronous copy into it",
                   name);
        map_put_pointer(kernel->trace->arena, &finding_of, read->address->base, finding);
        point_at(reporter, finding, read->site, "the data may not have arrived");
        point_at(reporter, finding, copy->site, "the copy starts here");
        set_witness(reporter, finding, witness, "%s reads %s while %s may still be on its way",
                    name_thread(reporter, witness, 0), element,
                    is_own ? "its own copy" : say(reporter, "the copy by %s", name_thread(reporter, witness, 1)));
        finding->actors[1] = is_own ? "its copy" : finding->actors[1];
        add_step(reporter, finding, 1, &copy->site, "starts copying into %s", element);
        add_step(reporter, finding, 0, &read->site, "reads the old %s", element);
        add_step(reporter, finding, 1, NULL, "the data arrives");
        advise_async_wait(reporter, finding, kernel, fault);
    }
}

const Rule async_copy_wait_rule = {"async-copy-wait",
                                   "The destination of an asynchronous copy is read before it is complete",
                                   SEVERITY_WARNING, check};
