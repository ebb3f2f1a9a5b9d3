#include "analyzer/model/trace/validate.h"

static const char *mbarrier_fault(const Event *event) {
    if (event->action < MBARRIER_INIT || event->action > MBARRIER_INVALIDATE)
        return "is no action of an mbarrier";
    if ((event->action == MBARRIER_WAIT || event->action == MBARRIER_TEST) && !event->value)
        return "waits for no phase";
    if ((event->action == MBARRIER_EXPECT || event->action == MBARRIER_COMPLETE) && !event->bytes)
        return "counts no bytes";
    return NULL;
}

static const char *extent_fault(const Event *event) {
    const Pattern *pattern = event->pattern;
    if (!pattern)
        return event->size > 0 ? NULL : "has no size";
    if (!pattern->bytes && !pattern->tensor_map)
        return "has neither a size nor a tensor map";
    for (int i = 0; i < 2; i++)
        if (!pattern->counts[i] != !pattern->strides[i])
            return "has a count without a stride, or the reverse";
    return NULL;
}

static const char *operand_fault(const Event *event) {
    bool is_access = event_reads(event) || event_writes(event) || event->kind == EVENT_ASYNC_READ ||
                     event->kind == EVENT_REGISTER_USE;
    if ((is_access || event->kind == EVENT_MBARRIER) && !event->address)
        return "has no address";
    if (event_writes(event) && !event->value)
        return "writes no value";
    if (event->kind == EVENT_MBARRIER)
        return mbarrier_fault(event);
    if (event->kind == EVENT_NAMED_BARRIER && !event->identifier)
        return "names no barrier";
    if (event->kind == EVENT_COLLECTIVE && (event->action < WARP_SYNC || event->action > GROUP_VALUE))
        return "is no action of a collective";
    if (event_is_shuffle(event) && (!event->value || !event->lane))
        return "shuffles no value, or from no lane";
    return is_access ? extent_fault(event) : NULL;
}

// A loop's body is built several times, and only the events of the last time belong to the trace.
static bool uses_foreign_result(const Trace *trace, const Term *term, uint32_t end) {
    if (!term || !term->latest || term->latest->kind != TERM_RESULT)
        return false;
    const Event *source = term->latest->event;
    return source->index >= end || trace->events.items[source->index] != source;
}

static const char *event_fault(const Trace *trace, const Event *event, uint32_t index) {
    if (event->index != index || index >= trace->events.count || trace->events.items[index] != event)
        return "is not where the list of events has it";
    if (event->loop && !loop_contains(event->loop, event))
        return "lies outside the events of its loop";
    const Term *operands[] = {event->address, event->value,      event->expected, event->mask,  event->lane,
                              event->width,   event->identifier, event->count,    event->bytes, event->barrier};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        if (uses_foreign_result(trace, operands[i], index))
            return "uses the result of an event that does not come before it";
    return operand_fault(event);
}

static const char *node_fault(const Trace *trace, const Node *node, uint32_t next_event) {
    if (node->kind == NODE_BRANCH && uses_foreign_result(trace, node->condition, next_event))
        return "tests the result of an event that does not come before it";
    if (node->kind == NODE_LEAVE && !(node->target->id < node->id && node->id < node->target->end_id))
        return "leaves something that is not around it";
    if ((node->kind == NODE_LOOP) != (node->loop != NULL))
        return "is only half a loop";
    return NULL;
}

const char *trace_fault(Arena *arena, const Trace *trace) {
    uint32_t next_event = 0;
    FOR_EACH (at, trace->nodes) {
        const Node *node = *at;
        const char *fault =
            node->event ? event_fault(trace, node->event, next_event++) : node_fault(trace, node, next_event);
        if (fault)
            return arena_format(arena, "the %s on line %u %s", node->event ? "event" : "node", node->site.position.line,
                                fault);
    }
    return next_event == trace->events.count ? NULL : "some events are not in the tree";
}
