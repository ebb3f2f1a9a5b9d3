#include "rules/advice/advice.h"

// What a private lock fails to protect is not reported again.
static void explain_until_next_use(Kernel *kernel, const Event *atomic) {
    const EventList *events = &kernel->trace->events;
    size_t end = atomic->index + 1;
    while (end < events->count && events->items[end]->address != atomic->address)
        end++;
    for (size_t i = atomic->index; end < events->count && i < end; i++)
        kernel->is_explained[i] |= events->items[i]->address != NULL;
}

static void check(Reporter *reporter, Kernel *kernel) {
    FOR_EACH (at, kernel->trace->events) {
        const Event *atomic = *at;
        if (atomic->access != ACCESS_ATOMIC || atomic->space != SPACE_LOCAL || atomic->scope == SCOPE_THREAD)
            continue;
        const Object *object = term_object(atomic->address);
        const char *name = object && object->variable->name[0] ? object->variable->name : event_subject(atomic);
        // After a parse error, a reference may have been read as a copy.
        Severity severity = atomic->site.frame->function->incomplete.cause ? SEVERITY_NOTE : SEVERITY_ERROR;
        Finding *finding = report(reporter, severity, atomic->site, name,
                                  "%s acts on '%s', of which every thread has its own copy", atomic->spelling, name);
        if (object)
            blame_function_if_own(reporter, finding, object->variable);
        point_at(reporter, finding, atomic->site, "this address is private to the thread");
        if (object)
            point_at(reporter, finding, (Site){object->variable->position, atomic->site.frame}, "the copy lives here");
        finding->witness = "no other thread sees the change, and an atomic on local memory can abort the kernel";
        advise_local_atomic(finding);
        finding->actors[0] = "one thread";
        finding->actors[1] = "another thread";
        for (int actor = 0; actor < 2; actor++)
            add_step(reporter, finding, actor, &atomic->site, "updates its own '%s'", name);
        explain_until_next_use(kernel, atomic);
    }
}

const Rule atomic_on_local_rule = {"atomic-on-local", "An atomic acts on memory that is private to the thread",
                                   SEVERITY_ERROR, check};
