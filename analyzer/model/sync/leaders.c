// One thread often signals for its whole block. It must first wait for the others to finish their writes.
#include "analyzer/model/kernel.h"

static bool picks_first_thread(Term *condition) {
    if (condition->shape.form == FORM_BOOL && term_is(condition, OP_AND))
        return picks_first_thread(condition->operands[0]) || picks_first_thread(condition->operands[1]);
    return term_is(condition, OP_EQUAL) && term_is_thread_index(condition->operands[0], 0) &&
           term_is_constant(condition->operands[1]);
}

bool is_for_one_thread(const Event *event) {
    for (const Guard *guard = event->guard; guard; guard = guard->outer)
        if (picks_first_thread(guard->condition))
            return true;
    return false;
}

const Frame *frame_choosing_threads(const Event *event) {
    for (const Node *node = event->node; node; node = node->parent)
        if (node->kind == NODE_BRANCH && node->condition->depends_on & ON_THREAD)
            return node->site.frame;
    return event->site.frame;
}

static bool is_synchronized_before(const Kernel *kernel, const Event *write, const Event *signal) {
    const Reach *writers = reach_of(kernel, write);
    for (uint32_t i = write->index + 1; i < signal->index; i++) {
        const Event *event = kernel->trace->events.items[i];
        if (event->is_dead)
            continue;
        bool is_enough_for_one_warp = event->action == WARP_SYNC && writers->most_in_block == writers->most_in_warp;
        bool is_too_narrow = term_is_constant(event->width) && event->width->value < writers->most_in_block;
        if ((event->kind == EVENT_BARRIER && !is_too_narrow) || event_has_phases(event) || event->kind == EVENT_CALL ||
            is_enough_for_one_warp)
            return true;
    }
    return false;
}

// Of two words of one array that a wait may be for, it is taken to be the one whose signal does cover the write.
static bool is_covered_by_later_signal(const Kernel *kernel, const Handoff *handoff, const Event *write) {
    FOR_EACH (other, kernel->handoffs)
        if (handoff->observation && other->observation == handoff->observation &&
            other->signal->index > handoff->signal->index && other->signal->place == other->observation->read->place &&
            handoff->signal->place != other->signal->place && is_synchronized_before(kernel, write, other->signal))
            return true;
    return false;
}

// In `if (counts[i]) atomicAdd(&totals[i], counts[i])`, other data would pick other threads. See picked_by_data.cu.
static bool is_picked_by_data(const Event *write) {
    const Guard *guard = write->guard;
    while (guard && guard->condition->depends_on & ON_LOOP && !(guard->condition->depends_on & ON_EVENT))
        guard = guard->outer;
    return guard && guard->condition->depends_on & ON_EVENT;
}

// Under `if (threadIdx.x < peers)`, each of the first threads tells one peer. The guard says so, and not the runs,
// in which a made-up count lets the whole block in.
static bool is_for_first_threads(const Event *signal) {
    enum { MOST_PEERS = 32 };
    const Term *test = signal->guard ? signal->guard->condition : NULL;
    return test && term_is(test, OP_LESS) && term_is_thread_index(test->operands[0], 0) &&
           !(test->operands[1]->depends_on & ON_THREAD) &&
           (!term_is_constant(test->operands[1]) || test->operands[1]->value <= MOST_PEERS);
}

const Event *unawaited_write(const Kernel *kernel, const Handoff *handoff) {
    const Reach *signallers = reach_of(kernel, handoff->signal);
    // Where no run got this far, the guards have to tell.
    bool is_unseen = !signallers->most_in_block && kernel->seen.most_threads > 1;
    bool tells_peers = !handoff->observer && is_for_first_threads(handoff->signal);
    if (!tells_peers && (is_unseen ? !is_for_one_thread(handoff->signal) : signallers->most_in_block != 1))
        return NULL;
    for (size_t i = handoff->writes.count; i-- > 0;) {
        const Event *write = handoff->writes.items[i];
        const Reach *writers = reach_of(kernel, write);
        bool is_by_others = writers->most_in_block > 1 ||
                            (writers->most_in_block && writers->first_thread != signallers->first_thread &&
                             !guard_implies(write->guard, handoff->signal->guard));
        is_by_others |= (!writers->most_in_block || is_picked_by_data(write)) && kernel->seen.most_threads > 1 &&
                        !is_for_one_thread(write) && write->address->depends_on & (ON_THREAD | ON_LOOP) &&
                        !guard_implies(write->guard, handoff->signal->guard);
        is_by_others &= !tells_peers || !guard_tests(write->guard, handoff->signal->guard->condition);
        if (is_by_others && !(writers->repeats_value && !(write->address->depends_on & ON_THREAD)) &&
            !is_synchronized_before(kernel, write, handoff->signal) &&
            !is_covered_by_later_signal(kernel, handoff, write))
            return write;
    }
    return NULL;
}
