// Barriers for the warps of one branch, in kernels where the other warps are busy or waiting elsewhere.
#include "rules/advice/barriers.h"

enum { NAMED_BARRIER_COUNT = 16 };

bool has_warp_roles(const Kernel *kernel) {
    FOR_EACH (event, kernel->trace->events)
        if ((*event)->kind == EVENT_NAMED_BARRIER || (*event)->kind == EVENT_MBARRIER)
            return true;
    return false;
}

static bool is_in_same_arm(const Node *branch, const Event *left, const Event *right) {
    const Node *other_arm = branch->otherwise.first;
    return node_holds(branch, left) &&
           (!other_arm || (left->node->id < other_arm->id) == (right->node->id < other_arm->id));
}

static bool is_private_to_arm(const Trace *trace, const Node *branch, const Event *barrier) {
    FOR_EACH (event, trace->events)
        if ((*event)->kind == EVENT_NAMED_BARRIER && (*event)->identifier == barrier->identifier &&
            (!is_in_same_arm(branch, *event, barrier) || (*event)->action != ACTION_NONE))
            return false;
    return true;
}

// The project's own statement knows the number of threads in every instantiation. It may call a wrapper, if that does
// nothing else.
static const char *existing_barrier(const Adviser *adviser, const Slot *slot, const Node *branch) {
    const Trace *trace = adviser->kernel->trace;
    FOR_EACH (at, trace->events) {
        const Event *barrier = *at;
        IrPosition position, beside;
        bool is_partial = barrier->kind == EVENT_BARRIER
                              ? barrier->width && !barrier->result
                              : barrier->kind == EVENT_NAMED_BARRIER && is_private_to_arm(trace, branch, barrier);
        if (!is_partial || !is_in_same_arm(branch, barrier, slot->event) ||
            !position_in_frame(barrier->site, slot->frame, &position))
            continue;
        const Statement *statement = statement_of(adviser, (Site){position, slot->frame});
        bool is_alone = statement && statement->kind == STATEMENT_SIMPLE &&
                        !phrase_find(phrase_of(statement), ASSIGNMENT_SIGNS " return");
        for (size_t i = barrier->index ? barrier->index - 1 : 0; is_alone && i <= barrier->index + 1; i++)
            is_alone = i == barrier->index || i == trace->events.count ||
                       !position_in_frame(trace->events.items[i]->site, slot->frame, &beside) ||
                       !statement_holds(statement, beside);
        if (is_alone)
            return phrase_text(adviser->reporter->arena, phrase_of(statement));
    }
    return NULL;
}

// 0 if none is known to be free. Number 0 is that of __syncthreads.
static int free_identifier(const Trace *trace) {
    unsigned used = 1;
    FOR_EACH (event, trace->events) {
        const Term *identifier = (*event)->identifier;
        if ((*event)->kind == EVENT_NAMED_BARRIER)
            used |= term_is_constant(identifier) ? 1U << ((uint64_t)identifier->value % NAMED_BARRIER_COUNT) : ~0U;
    }
    for (int identifier = 1; identifier < NAMED_BARRIER_COUNT; identifier++)
        if (!(used >> identifier & 1))
            return identifier;
    return 0;
}

// How many threads take the slot's arm in every launch, or 0 if a number in the source could not be trusted.
static int fixed_thread_count(const Adviser *adviser, const Slot *slot, const Node *branch) {
    const Kernel *kernel = adviser->kernel;
    const Reach *widest = reach_of(kernel, slot->event);
    FOR_EACH (event, kernel->trace->events)
        if (is_in_same_arm(slot->inner, *event, slot->event) &&
            reach_of(kernel, *event)->most_in_block > widest->most_in_block)
            widest = reach_of(kernel, *event);
    bool is_block_fixed = true;
    FOR_EACH (launch, kernel->launches)
        is_block_fixed &= term_is_constant(launch->block[0]);
    bool ends_before_block = widest->first_thread + widest->most_in_block < kernel->seen.most_threads;
    const Term *condition = branch->condition;
    bool is_fixed = condition && !(condition->depends_on & ON_INPUT) && !slot->frame->caller &&
                    kernel->trace->function->is_kernel && !is_in_template(slot->event->site) &&
                    !is_in_template(branch->site) && (is_block_fixed || ends_before_block);
    return is_fixed && widest->most_in_block % WARP_SIZE == 0 ? widest->most_in_block : 0;
}

const char *named_barrier_for(const Adviser *adviser, const Slot *slot, const Node *branch) {
    const char *existing = existing_barrier(adviser, slot, branch);
    if (existing)
        return existing;
    int identifier = free_identifier(adviser->kernel->trace), count = fixed_thread_count(adviser, slot, branch);
    return identifier && count
               ? say(adviser->reporter, "asm volatile(\"bar.sync %d, %d;\" ::: \"memory\");", identifier, count)
               : NULL;
}
