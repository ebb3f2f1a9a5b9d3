// Takes one strand through the tree of a trace. Its place is kept in the strand and not on the C stack, so that it can
// stop at a wait, and be split in two.
#include "analyzer/model/machine/machine.h"

static void stop_threads(Machine *machine, const Event *stop) {
    Strand *strand = machine->strand;
    Block *block = machine->block;
    Run *run = &machine->run;
    // An assertion about the data says only that our made-up data is wrong.
    if (strand->branch_taint & (TAINT_DATA | TAINT_DOUBTFUL))
        return;
    if (machine->scenario->ignores_assertions && strand->branch) {
        strand->control |= TAINT_FORCED;
        FOR_EACH (nesting, strand->nest)
            nesting->outer_control |= TAINT_FORCED;
        return;
    }
    if (!run->broken_assertion) {
        run->broken_assertion = stop;
        run->broken_by = strand->branch;
        run->breaker = (Thread){mask_next(&strand->active, 0), block->number, round_of(machine, stop)};
        memcpy(run->breaker_block, block->index, sizeof block->index);
    }
    // The trap would have ended the kernel, so nobody is left waiting for these threads.
    machine->cluster.sync_doubts |= doubts_of(DOUBT_UNLUCKY_INPUT);
    block->halted = mask_union(block->halted, &strand->active);
    strand->active = (Mask){0};
}

static void run_unknown_sync(Machine *machine, const Event *event) {
    Doubt doubt = strcmp(event->spelling, IR_UNREADABLE_CODE) == 0 ? DOUBT_LOST_CODE : DOUBT_HIDDEN_BODY;
    doubt_order(machine, doubt);
    machine->cluster.sync_doubts |= doubts_of(doubt);
    machine->block->grid_phase += event->scope > SCOPE_BLOCK;
}

static void note_ordering(Machine *machine, const Event *event) {
    EventPlan *plan = &machine->plan.events[event->index];
    if (!plan->last_threads)
        plan->last_threads = NEW(machine->arena, Mask);
    *plan->last_threads = machine->strand->active;
    plan->last_time = current_time(machine);
}

// Returns whether the threads now wait at a barrier.
static bool begin_event(Machine *machine, const Event *event) {
    switch (event->kind) {
    case EVENT_BARRIER:
        return event->scope == SCOPE_CLUSTER ? arrive_at_cluster_barrier(machine, event)
                                             : arrive_at_barrier(machine, event);
    case EVENT_NAMED_BARRIER:
        return arrive_at_named_barrier(machine, event);
    case EVENT_CLUSTER_ARRIVE:
    case EVENT_CLUSTER_WAIT:
        return arrive_at_cluster_barrier(machine, event);
    case EVENT_MBARRIER:
        return arrive_at_mbarrier(machine, event);
    case EVENT_COLLECTIVE:
        run_collective(machine, event);
        break;
    case EVENT_ASYNC_COMMIT:
    case EVENT_ASYNC_WAIT:
        run_commit_or_wait(machine, event);
        break;
    case EVENT_PROXY_FENCE:
        if (event->space != SPACE_GLOBAL)
            run_proxy_fence(machine);
        break;
    case EVENT_DEPENDENCY_WAIT:
        clock_acquire(machine, machine->block, &machine->strand->active,
                      clock_with_progress(machine, NULL, machine->cluster.dependency, 1));
        break;
    case EVENT_REGISTER_USE:
        check_against_spans(machine, event, lanes_of(machine, event->address), &machine->strand->active);
        break;
    case EVENT_STOP:
        stop_threads(machine, event);
        break;
    case EVENT_CALL:
        run_unknown_sync(machine, event);
        break;
    default:
        if (is_span(event))
            run_span(machine, event);
        else if (event->address)
            run_access(machine, event);
    }
    return false;
}

void repeat_ordering(Machine *machine, const Event *event) {
    machine->event = event;
    if (event->kind == EVENT_BARRIER && !event->width) {
        synchronize_block(machine);
        machine->block->grid_phase += event->scope > SCOPE_BLOCK;
    } else
        begin_event(machine, event);
}

// Returns whether the event is over.
static bool run_event(Machine *machine, const Event *event) {
    Strand *strand = machine->strand;
    machine->event = event;
    if (!strand->is_waiting) {
        record_reach(machine, event);
        if (!event->address)
            note_ordering(machine, event);
        if (event_has_phases(event))
            machine->cluster.sync_doubts |= doubts_of_path(strand->control);
        strand->is_waiting = begin_event(machine, event);
    }
    if (!strand->is_waiting)
        return true;
    Mask waiting = threads_still_waiting(strand);
    if (!mask_is_empty(&waiting))
        return false;
    pass_barriers(machine, event);
    strand->is_waiting = false;
    return true;
}

static void split_threads(Machine *machine, const Lanes *condition, Mask arms[2]) {
    const Strand *strand = machine->strand;
    arms[0] = !condition->spread && condition->value[0] ? strand->active : (Mask){0};
    for (int thread = strand->first_thread; condition->spread && thread < strand->end_thread; thread++)
        arms[0].warps[thread / WARP] |= (uint32_t)(condition->value[thread] != 0) << (thread % WARP);
    arms[1] = mask_without(strand->active, &arms[0]);
    arms[0] = mask_without(strand->active, &arms[1]);
}

// Made-up data never converges, so in
//     for (;;) { if (error < tolerance) break; __syncthreads(); ... }
// all threads would go the same way, though each tests a real number of its own. One style of run lets the first thread
// go the other way, with all that hold the same number. Tested by divergent-barrier/bad.cu.
static void split_on_convergence(Machine *machine, const Node *branch, Mask arms[2]) {
    const Term *test = term_without_not(branch->condition);
    const Node *leave = branch->body.first ? branch->body.first : branch->otherwise.first;
    if (machine->scenario->style != STYLE_MIXED || !branch->parent->loop || !leave || !leave->target ||
        !machine->plan.nodes[branch->parent->id].has_sync || !term_is(test, OP_LESS) ||
        test->operands[0]->shape.form != FORM_FLOAT || (!mask_is_empty(&arms[0]) && !mask_is_empty(&arms[1])))
        return;
    const Lanes *own = lanes_of(machine, test->operands[0]), *limit = lanes_of(machine, test->operands[1]);
    own = own->spread ? own : limit;
    if ((own->taint & (TAINT_DATA | TAINT_GUESS)) != TAINT_DATA)
        return;
    int taken = mask_is_empty(&arms[0]), first = mask_next(&arms[taken], 0);
    Mask alike = {0};
    FOR_THREADS (thread, &arms[taken])
        if (lane_value(own, thread) == lane_value(own, first))
            mask_add(&alike, thread);
    Mask rest = mask_without(arms[taken], &alike);
    if (!mask_is_empty(&rest)) {
        arms[taken] = rest;
        arms[!taken] = alike;
    }
}

// In `if (in[t] < unknown())`, some data send a thread either way, whatever the function is. So the accesses
// behind it can race, though it is not known whether the threads part there. Tested by shared-race/reaching.cu.
static bool turns_on_data(Machine *machine, const Term *condition, int depth) {
    Taint taint = lanes_of(machine, condition)->taint;
    if (!(taint & TAINT_GUESS) || term_is(condition, OP_LESS))
        return !(taint & TAINT_GUESS) || taint & TAINT_DATA;
    bool is_logic = term_is(condition, OP_AND) || term_is(condition, OP_OR) || term_is(condition, OP_NOT);
    return is_logic && condition->shape.form == FORM_BOOL && depth > 0 &&
           turns_on_data(machine, condition->operands[0], depth - 1) &&
           (!condition->operands[1] || turns_on_data(machine, condition->operands[1], depth - 1));
}

// In `for (i = 0; i < unknown(); i++)`, a bound that the whole block shares is a size like any other, however it was
// worked out. Tested by shared-race/reaching.cu.
static Taint taint_of_branch(Machine *machine, const Node *branch, const Lanes *condition) {
    enum { DEEPEST_LOGIC = 6 };
    const Term *test = term_without_not(branch->condition);
    const Loop *loop = branch->parent->loop;
    if (!(condition->taint & TAINT_GUESS))
        return condition->taint;
    if (!loop || loop->node->body.first != branch || condition->spread || !term_is(test, OP_LESS) ||
        !loop_is_invariant(loop, test->operands[1]))
        return condition->taint ^
               (turns_on_data(machine, branch->condition, DEEPEST_LOGIC) ? TAINT_GUESS | TAINT_BLURRED : 0);
    return (condition->taint & ~(Taint)TAINT_GUESS) | lanes_of(machine, test->operands[0])->taint;
}

// Sends threads into an arm that the scenario wants entered and that none would take. A test of each thread's own
// value for equality most likely picks one thread; any other gets them all.
static bool force_arm(Machine *machine, const Node *branch, const Lanes *condition, Mask arms[2]) {
    const bool *forced = machine->scenario->forced_arms;
    int empty = !mask_is_empty(&arms[0]);
    if (!forced || !forced[2 * branch->id + empty] || !mask_is_empty(&arms[empty]) ||
        (branch->parent->loop && state_of_loop(machine, branch->parent->loop)->round > 0))
        return false;
    bool picks_one = condition->spread && term_is(term_without_not(branch->condition), OP_EQUAL) &&
                     empty == term_is(branch->condition, OP_NOT);
    arms[empty] = picks_one ? mask_of_thread(mask_next(&arms[!empty], 0)) : arms[!empty];
    arms[!empty] = mask_without(arms[!empty], &arms[empty]);
    return true;
}

Nesting *enter_nesting(Machine *machine, const Node *node) {
    Strand *strand = machine->strand;
    PUSH(machine->arena, strand->nest, (Nesting){node, .outer_control = strand->control});
    strand->next = node->body.first;
    return &strand->nest.items[strand->nest.count - 1];
}

// `absent` are the threads of the branch that are not in this arm and may yet be missed in it.
static void enter_arm(Machine *machine, const Nesting *nesting, const Mask *threads, const Mask *absent) {
    Strand *strand = machine->strand;
    const Node *branch = nesting->node;
    strand->next = nesting->arm ? branch->otherwise.first : branch->body.first;
    strand->active = *threads;
    strand->branch = branch;
    strand->branch_taint = nesting->taint;
    if (nesting->is_split && strand->next)
        FOR_THREADS (thread, absent)
            machine->block->departures[thread] = (Departure){branch, nesting->taint};
}

// Do all threads go past the arrivals and waits of an arm, or of a loop that then has no round at all?
static bool skips_all_phases(const Machine *machine, const Node *branch, const Mask arms[2]) {
    const NodePlan *plan = &machine->plan.nodes[branch->id];
    const Loop *loop = branch->parent->loop;
    int taken = mask_is_empty(&arms[0]);
    const Node *last = taken ? branch->otherwise.last : branch->body.last;
    if (!mask_is_empty(&arms[!taken]) || plan->arm_has_phases[taken])
        return false;
    return plan->arm_has_phases[!taken] ||
           (last && last->target && (!loop || state_of_loop(machine, loop)->round == 0));
}

static void enter_branch(Machine *machine, const Node *branch) {
    Strand *strand = machine->strand;
    NodePlan *plan = &machine->plan.nodes[branch->id];
    const Lanes *condition = lanes_of(machine, branch->condition);
    Taint taint = taint_of_branch(machine, branch, condition);
    Mask arms[2];
    split_threads(machine, condition, arms);
    split_on_convergence(machine, branch, arms);
    plan->seen_taint |= condition->taint;
    if (force_arm(machine, branch, condition, arms))
        taint |= TAINT_FORCED;
    else if (!(strand->control & TAINT_FORCED))
        machine->watcher(machine->watcher_context, branch, condition, arms);
    if (plan->has_phases || (plan->escapes && machine->plan.nodes[branch->parent->id].has_phases))
        machine->cluster.sync_doubts |=
            doubts_of_path(taint) |
            doubt_if(taint & TAINT_UNLUCKY && skips_all_phases(machine, branch, arms), DOUBT_UNLUCKY_INPUT);
    Nesting *nesting = enter_nesting(machine, branch);
    strand->control |= taint;
    // Threads that return do so before the others go on to a barrier.
    nesting->arm = branch->otherwise.first && machine->plan.nodes[branch->otherwise.first->id].ends_thread;
    nesting->is_split = !mask_is_empty(&arms[0]) && !mask_is_empty(&arms[1]);
    nesting->taint = taint;
    nesting->outer_branch = strand->branch;
    nesting->outer_taint = strand->branch_taint;
    nesting->waiting = arms[!nesting->arm];
    enter_arm(machine, nesting, &arms[nesting->arm], &nesting->waiting);
}

static void leave(Machine *machine, const Node *node) {
    Strand *strand = machine->strand;
    Nesting *target = &strand->nest.items[strand->nest.count - 1];
    while (target->node != node->target)
        target--;
    Mask *left = machine->plan.nodes[node->id].ends_thread ? &machine->block->returned : &target->gathered;
    FOR_THREADS (thread, &strand->active)
        machine->block->departures[thread] =
            (Departure){strand->branch, strand->branch_taint | (strand->control & TAINT_DOUBTFUL)};
    *left = mask_union(*left, &strand->active);
    strand->active = (Mask){0};
}

// At the end of a list, or with no thread left in it: goes on to the other arm, the next round or the next node.
static void finish_list(Machine *machine) {
    Strand *strand = machine->strand;
    Nesting *nesting = &strand->nest.items[strand->nest.count - 1];
    const Node *node = nesting->node;
    if (node->loop && next_round(machine, nesting)) {
        strand->next = node->body.first;
        return;
    }
    nesting->gathered = mask_union(nesting->gathered, &strand->active);
    if (node->kind == NODE_BRANCH && !nesting->is_second_turn && !mask_is_empty(&nesting->waiting)) {
        nesting->is_second_turn = true;
        nesting->arm = !nesting->arm;
        enter_arm(machine, nesting, &nesting->waiting, &nesting->gathered);
        return;
    }
    if (node->kind == NODE_BRANCH) {
        strand->branch = nesting->outer_branch;
        strand->branch_taint = nesting->outer_taint;
    }
    // What decided a jump out of here also decides who runs the code that follows.
    if (!machine->plan.nodes[node->id].escapes)
        strand->control = nesting->outer_control;
    strand->active = nesting->gathered;
    strand->next = node->next;
    strand->nest.count--;
}

bool run_strand(Machine *machine) {
    Strand *strand = machine->strand;
    bool has_moved = false;
    for (; !is_over_budget(machine); has_moved = true) {
        const Node *node = strand->next;
        while (node && !machine->plan.nodes[node->id].matters)
            node = node->next;
        strand->next = node;
        if (!node || mask_is_empty(&strand->active)) {
            strand->is_waiting = false;
            if (!strand->nest.count) {
                strand->is_finished = true;
                machine->block->finished = mask_union(machine->block->finished, &strand->own);
                return true;
            }
            finish_list(machine);
            continue;
        }
        machine->work += 8;
        if (node->kind == NODE_EVENT) {
            bool has_begun = strand->is_waiting;
            if (!run_event(machine, node->event))
                return has_moved || !has_begun;
            strand->next = node->next;
        } else if (node->kind == NODE_BRANCH)
            enter_branch(machine, node);
        else if (node->kind == NODE_LEAVE)
            leave(machine, node);
        else if (node->loop)
            enter_loop(machine, node);
        else
            enter_nesting(machine, node);
    }
    return false;
}
