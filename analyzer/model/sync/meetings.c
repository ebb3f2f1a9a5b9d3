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

const Event *meeting_while_held(const Trace *trace, const Lock *lock) {
    FOR_EACH (at, trace->events) {
        const Event *event = *at;
        bool is_meeting =
            event->kind == EVENT_BARRIER || (event->kind == EVENT_COLLECTIVE && term_is_constant(event->mask));
        if (is_meeting && lock_is_held(lock, event))
            return event;
    }
    return NULL;
}

bool is_taken_for_whole_warp(const Trace *trace, const Event *collective) {
    // Code that copes with any grouping picks its leader, or its own place, from the mask.
    const Event *mask = term_without_conversions(collective->mask)->event;
    FOR_EACH (at, trace->terms.all) {
        const Term *term = *at;
        if (term->kind == TERM_OPERATION && !term_is(term, OP_CONVERT) &&
            (term_without_conversions(term->operands[0]) == mask->result ||
             (term->operands[1] && term_without_conversions(term->operands[1]) == mask->result)))
            return false;
    }
    FOR_EACH (at, trace->events) {
        const Event *write = *at;
        // One fixed lane then acts on the result.
        if (event_writes(write) && write->index > collective->index && write->guard &&
            !write->guard->condition->latest && term_is(write->guard->condition, OP_EQUAL) &&
            write->guard->condition->depends_on == ON_THREAD &&
            term_depends_on_event(trace->arena, write->value, collective))
            return true;
    }
    return false;
}
