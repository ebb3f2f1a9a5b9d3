#include "rules/advice/advice.h"

// What makes the load look safe when it is not.
static const char *describe_trap(Reporter *reporter, const Kernel *kernel, const Event *read) {
    const IrVariable *pointer = variable_behind(kernel->trace, read->address);
    if (read->access == ACCESS_HINTED)
        return say(reporter, "; %s only picks a cache, and may still be hoisted", read->spelling);
    if (pointer && pointer->points_to_volatile)
        return "; a cast drops its volatile";
    if (pointer && pointer->is_volatile)
        return "; 'T *volatile' makes the pointer volatile, not what it points at";
    return pointer && pointer->is_restrict ? "; __restrict__ promises the compiler that nothing else changes it" : "";
}

static void check_wait(Reporter *reporter, Kernel *kernel, const Wait *wait) {
    const Event *read = wait->read;
    if (read->access >= ACCESS_VOLATILE || !waits_for_another_thread(kernel, wait))
        return;
    const char *name = event_subject(read);
    bool is_fenced =
        first_in_loop(kernel->trace, wait->loop, EVENT_FENCE, read->space == SPACE_SHARED ? SCOPE_BLOCK : SCOPE_DEVICE);
    Finding *finding = report(reporter, is_fenced ? SEVERITY_NOTE : SEVERITY_WARNING, read->site, name,
                              "this loop waits on '%s' with a plain load, and may never see it change%s", name,
                              describe_trap(reporter, kernel, read));
    point_at(reporter, finding, read->site, "the compiler may read this once, before the loop");
    point_at(reporter, finding, site_of_exit(wait), "the loop ends on that value");
    finding->witness = is_fenced ? "the fence in the loop forces a new load today, but the access is still a data race"
                                 : "a thread that first reads the old value keeps it in a register, and waits for ever";
    advise_poll(reporter, finding, kernel, wait);
    finding->actors[0] = "the waiting thread";
    finding->actors[1] = "the writing thread";
    add_step(reporter, finding, 0, &read->site, "loads '%s' once", name);
    add_step(reporter, finding, 1, NULL, "changes '%s'", name);
    add_step(reporter, finding, 0, &wait->loop->node->site, "tests the old value again and again");
    FOR_EACH (other, kernel->sync.waits) {
        if (other != wait && other->exit == wait->exit && other->read->access < ACCESS_VOLATILE) {
            point_at(reporter, finding, other->read->site, "'%s' is read plainly too", event_subject(other->read));
            kernel->is_explained[other->read->index] = true;
        }
    }
    FOR_EACH (event, kernel->trace->events)
        kernel->is_explained[(*event)->index] |= (*event)->kind == EVENT_LOAD && (*event)->place == read->place;
}

static void check(Reporter *reporter, Kernel *kernel) {
    FOR_EACH (wait, kernel->sync.waits)
        if (!kernel->is_explained[wait->read->index])
            check_wait(reporter, kernel, wait);
}

const Rule stale_poll_rule = {"stale-poll", "A loop waits for another thread's write with a plain load",
                              SEVERITY_WARNING, check};
