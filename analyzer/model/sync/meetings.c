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

bool meets_again(const Trace *trace, const Fault *fault) {
    const Event *missed = fault->event;
    const Node *branch = fault->branch;
    for (size_t i = 0; branch && i < trace->events.count; i++) {
        const Event *other = trace->events.items[i];
        if (other->kind != EVENT_BARRIER && (other->kind != EVENT_COLLECTIVE || !other->mask))
            continue;
        // Only what the absent lanes can reach counts: what lies beyond the condition that sent them away.
        bool is_cut_off = false;
        for (const Guard *guard = other->guard; guard; guard = guard->outer)
            is_cut_off |=
                (guard->condition == branch->condition ||
                 (term_is(guard->condition, OP_NOT) && guard->condition->operands[0] == branch->condition) ||
                 (term_is(branch->condition, OP_NOT) && branch->condition->operands[0] == guard->condition)) &&
                !guards_exclude(other->guard, missed->guard);
        if (!is_cut_off && (other->node->id > branch->id || events_common_loop(other, missed)))
            return true;
    }
    return false;
}
