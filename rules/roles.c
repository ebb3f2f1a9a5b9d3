// The words for warps that do different jobs, and for the barriers between them.
#include "rules/rule.h"

#include <inttypes.h>

enum { LANES = 32, GROUP_THREADS = 128 };

static bool loads_in_bulk(const Event *event) {
    return event->kind == EVENT_ASYNC_COPY && event->barrier;
}

static bool multiplies(const Event *event) {
    return event->engine == ENGINE_WGMMA;
}

static bool loop_has(const Trace *trace, const Loop *loop, bool (*test)(const Event *)) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++)
        if (test(trace->events.items[i]))
            return true;
    return false;
}

const char *name_role(Reporter *reporter, const Trace *trace, const Witness *witness, int which, const Event *event) {
    const Thread *thread = &witness->threads[which];
    bool produces = loads_in_bulk(event), is_warpgroup = multiplies(event);
    for (const Loop *loop = event->loop; loop && !produces && !is_warpgroup; loop = loop->outer) {
        produces = loop_has(trace, loop, loads_in_bulk);
        is_warpgroup = loop_has(trace, loop, multiplies);
    }
    const char *name = is_warpgroup && !(produces && !multiplies(event))
                           ? say(reporter, "warpgroup %d", thread->rank / GROUP_THREADS)
                       : !witness->has_roles       ? NULL
                       : produces && !is_warpgroup ? say(reporter, "the producer (warp %d)", thread->rank / LANES)
                                                   : say(reporter, "warp %d", thread->rank / LANES);
    if (!name)
        return name_thread(reporter, witness, which);
    bool spans_blocks = witness->threads[0].block != witness->threads[1].block;
    return spans_blocks ? say(reporter, "%s of block %" PRId64, name, thread->block) : name;
}

const char *name_barrier(Reporter *reporter, const Waiter *waiter) {
    const Event *event = waiter->event;
    if (!waiter->init && event->kind == EVENT_NAMED_BARRIER)
        return say(reporter, "named barrier %" PRId64, waiter->offset);
    if (!waiter->init && !event->address)
        return event->kind == EVENT_BARRIER && event->scope != SCOPE_CLUSTER ? "the block's barrier"
                                                                             : "the cluster's barrier";
    if (!waiter->init && event->kind != EVENT_MBARRIER)
        return "its mbarrier";
    const char *name = event_subject(waiter->init ? waiter->init : event);
    return waiter->stage < 0 ? say(reporter, "'%s'", name) : say(reporter, "'%s' of stage %d", name, waiter->stage);
}

const char *name_round(Reporter *reporter, const Event *event, const Thread *thread) {
    return event->loop ? say(reporter, " in round %" PRId64, thread->round + 1) : "";
}
