// Takes one block through the tree of a trace, all its threads in step under a mask.
#include "analyzer/model/machine/simulator.h"

// In units of about ten nanoseconds. The limit grows with the kernel, so that length alone never exhausts it.
enum { BUDGET = 150000000, BUDGET_PER_NODE = 20000, MOST_BUDGET = 500000000 };

bool is_over_budget(const Simulator *simulator) {
    return simulator->work > MOST_BUDGET ||
           simulator->work > BUDGET + (int64_t)BUDGET_PER_NODE * (int64_t)simulator->trace->nodes.count;
}

static void stop_threads(Simulator *simulator) {
    Block *block = &simulator->block;
    // An assertion about the data says only that our made-up data is wrong.
    if (block->branch_taint & (TAINT_DATA | TAINT_GUESS))
        return;
    simulator->run.broke_assumption = true;
    simulator->run.broken_by = block->branch;
    block->halted = mask_union(block->halted, &block->active);
    block->active = (Mask){0};
}

static void run_event(Simulator *simulator, const Event *event) {
    Block *block = &simulator->block;
    record_reach(simulator, event);
    if (event->address)
        run_access(simulator, event);
    else if (event->kind == EVENT_BARRIER)
        run_barrier(simulator, event);
    else if (event->kind == EVENT_COLLECTIVE)
        run_collective(simulator, event);
    else if (event->kind == EVENT_ASYNC_COMMIT || event->kind == EVENT_ASYNC_WAIT)
        run_copy_control(simulator, event);
    else if (event->kind == EVENT_STOP)
        stop_threads(simulator);
    else if (event->kind == EVENT_OPAQUE_SYNC || event->kind == EVENT_CALL) {
        block->doubt_time = ++block->time;
        block->doubt = event;
        block->grid_phase += event->scope > SCOPE_BLOCK;
    }
}

static void split_threads(Simulator *simulator, const Lanes *condition, Mask arms[2]) {
    const Mask *active = &simulator->block.active;
    arms[0] = !condition->spread && condition->value[0] ? *active : (Mask){0};
    for (int thread = 0; condition->spread && thread < simulator->thread_count; thread++)
        arms[0].warps[thread / WARP] |= (uint32_t)(condition->value[thread] != 0) << (thread % WARP);
    arms[1] = mask_without(*active, &arms[0]);
    arms[0] = mask_without(*active, &arms[1]);
}

// Made-up data never converges. So where each thread tests a real number of its own to leave a loop that holds a
// barrier, one run lets the first thread go the other way, with all that hold the same number.
static void split_on_convergence(Simulator *simulator, const Node *branch, Mask arms[2]) {
    const Term *test = term_without_not(branch->condition);
    const Node *leave = branch->body.first ? branch->body.first : branch->otherwise.first;
    if (simulator->scenario->style != STYLE_MIXED || !branch->parent->loop || !leave || !leave->target ||
        !simulator->nodes[branch->parent->id].has_sync || !term_is(test, OP_LESS) ||
        test->operands[0]->shape.form != FORM_FLOAT || (!mask_is_empty(&arms[0]) && !mask_is_empty(&arms[1])))
        return;
    const Lanes *own = lanes_of(simulator, test->operands[0]), *limit = lanes_of(simulator, test->operands[1]);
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

// However a loop's bound was worked out, it is a size like any other if the whole block has the same.
static Taint taint_of_branch(Simulator *simulator, const Node *branch, const Lanes *condition) {
    const Term *test = term_without_not(branch->condition);
    const Loop *loop = branch->parent->loop;
    if (!(condition->taint & TAINT_GUESS) || !loop || loop->node->body.first != branch || condition->spread ||
        !term_is(test, OP_LESS) || !loop_is_invariant(loop, test->operands[1]))
        return condition->taint;
    return (condition->taint & ~(Taint)TAINT_GUESS) | lanes_of(simulator, test->operands[0])->taint;
}

static void run_branch(Simulator *simulator, const Node *branch) {
    Block *block = &simulator->block;
    const Lanes *condition = lanes_of(simulator, branch->condition);
    const Node *outer_branch = block->branch;
    Taint taint = taint_of_branch(simulator, branch, condition), outer_taint = block->branch_taint;
    Mask arms[2], after = {0};
    split_threads(simulator, condition, arms);
    split_on_convergence(simulator, branch, arms);
    bool is_split = !mask_is_empty(&arms[0]) && !mask_is_empty(&arms[1]);
    note_arms(simulator, branch, condition, arms);
    block->control |= taint;
    // Threads that return do so before the others go on to a barrier.
    const Node *second = branch->otherwise.first;
    int first_arm = second && simulator->nodes[second->id].ends_thread;
    for (int turn = 0; turn < 2; turn++) {
        int arm = turn ^ first_arm;
        const Node *body = arm ? branch->otherwise.first : branch->body.first;
        block->active = arms[arm];
        if (is_split && body)
            FOR_THREADS (thread, turn ? &after : &arms[!arm])
                block->departures[thread] = (Departure){branch, taint};
        block->branch = branch;
        block->branch_taint = taint;
        run_nodes(simulator, body);
        after = mask_union(after, &block->active);
    }
    block->active = after;
    block->branch = outer_branch;
    block->branch_taint = outer_taint;
}

static void leave(Simulator *simulator, const Node *node) {
    Block *block = &simulator->block;
    Mask *left = simulator->nodes[node->id].ends_thread ? &block->returned : simulator->nodes[node->target->id].left;
    FOR_THREADS (thread, &block->active)
        block->departures[thread] = (Departure){block->branch, block->branch_taint | (block->control & TAINT_GUESS)};
    *left = mask_union(*left, &block->active);
    block->active = (Mask){0};
}

static void run_region(Simulator *simulator, const Node *node) {
    Mask left = {0};
    simulator->nodes[node->id].left = &left;
    if (node->loop)
        run_loop(simulator, node);
    else
        run_nodes(simulator, node->body.first);
    simulator->block.active = mask_union(simulator->block.active, &left);
    simulator->nodes[node->id].left = NULL;
}

void run_nodes(Simulator *simulator, const Node *first) {
    Block *block = &simulator->block;
    for (const Node *node = first; node; node = node->next) {
        const NodePlan *plan = &simulator->nodes[node->id];
        if (!plan->matters)
            continue;
        if (mask_is_empty(&block->active) || is_over_budget(simulator))
            return;
        Taint control = block->control;
        simulator->work += 8;
        if (node->kind == NODE_EVENT)
            run_event(simulator, node->event);
        else if (node->kind == NODE_BRANCH)
            run_branch(simulator, node);
        else if (node->kind == NODE_LEAVE)
            leave(simulator, node);
        else
            run_region(simulator, node);
        // What decided a jump out of here also decides who runs the code that follows.
        if (!plan->escapes)
            block->control = control;
    }
}

void run_block(Simulator *simulator, const int64_t index[3], bool is_last) {
    Block *block = &simulator->block;
    const int64_t *grid = simulator->grid_dim;
    if (block->has_lane_syncs)
        memset(simulator->lane_time, 0, MOST_THREADS * sizeof *simulator->lane_time);
    memset(block, 0, sizeof *block);
    memcpy(block->index, index, sizeof block->index);
    block->number = (int64_t)((uint64_t)index[0] + (uint64_t)grid[0] * (uint64_t)(index[1] + grid[1] * index[2]));
    block->is_last = is_last;
    block->time = 1;
    for (int thread = 0; thread < simulator->thread_count; thread++)
        mask_add(&block->all, thread);
    block->active = block->all;
    simulator->block_started_at = ++simulator->clock;
    run_nodes(simulator, simulator->trace->root);
}
