// What becomes of the lanes that miss a warp collective.
#include "analyzer/model/sync/sync.h"

static bool is_inside(const Node *outer, const Event *event) {
    return outer->id <= event->node->id && event->node->id < outer->end_id;
}

bool meets_in_other_arm(const Trace *trace, const Fault *fault) {
    const Event *missed = fault->event;
    FOR_EACH (at, trace->events) {
        const Event *other = *at;
        if (other->kind == EVENT_COLLECTIVE && other->action == missed->action && other->mask == missed->mask &&
            fault->branch && is_inside(fault->branch, other) && guards_exclude(other->guard, missed->guard))
            return true;
    }
    return false;
}

bool stays_live(const Trace *trace, const Fault *fault) {
    const Event *missed = fault->event;
    const Node *branch = fault->branch;
    for (size_t i = 0; branch && i < trace->events.count; i++) {
        const Event *other = trace->events.items[i];
        // Lanes that have work left are live.
        if (event_writes(other) && other->node->id >= branch->end_id &&
            guards_common(other->guard, missed->guard) == other->guard && !guard_tests(other->guard, branch->condition))
            return true;
        if (other->kind != EVENT_BARRIER && (other->kind != EVENT_COLLECTIVE || !other->mask))
            continue;
        // Only what the absent lanes can reach counts: what lies beyond the condition that sent them away.
        bool is_cut_off = guard_tests(other->guard, branch->condition) && !guards_exclude(other->guard, missed->guard);
        if (!is_cut_off && (other->node->id > branch->id || events_common_loop(other, missed)))
            return true;
    }
    return false;
}
