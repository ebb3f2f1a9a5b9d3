// Goes after what the cheap guesses have not reached: events, second rounds, and then combinations. Each goal is
// shown to be dead, or gets an answer from the solver, and every answer is run.
#include "analyzer/model/search/explorer.h"

enum { MOST_QUESTIONS = 40, WORK_FOR_GOALS = 16000000 };

bool is_goal(const Explorer *explorer, const Event *event) {
    const Reach *reach = &explorer->sightings->reach[event->index];
    return reach->needs_checking && !reach->is_reached && !explorer->is_dead[event->index];
}

bool may_take_arm(const Explorer *explorer, const Node *branch, int arm) {
    const BranchRecord *record = &explorer->branches[branch->id];
    for (const Node *around = branch; around && branch->condition->latest; around = around->parent)
        if (around->loop && explorer->machine->plan.nodes[around->id].has_left_rounds_out)
            return true;
    return !record->is_reached || record->is_possible[arm];
}

// Marks the events that only impossible arms lead to. Returns whether a thread can get to the end of the list.
static bool mark_dead_events(Explorer *explorer, const Node *first, bool is_live, bool *is_left) {
    for (const Node *node = first; node; node = node->next) {
        if (node->event) {
            explorer->is_dead[node->event->index] |= !is_live;
            is_live &= node->event->kind != EVENT_STOP;
        } else if (node->target) {
            is_left[node->target->id] |= is_live;
            is_live = false;
        } else if (node->kind == NODE_BRANCH) {
            bool goes_on =
                mark_dead_events(explorer, node->body.first, is_live && may_take_arm(explorer, node, 0), is_left);
            is_live = mark_dead_events(explorer, node->otherwise.first, is_live && may_take_arm(explorer, node, 1),
                                       is_left) ||
                      goes_on;
        } else {
            // A loop may be cut off in any round, so what follows it is never dead for that reason alone.
            bool goes_on = mark_dead_events(explorer, node->body.first, is_live, is_left);
            is_live = goes_on || is_left[node->id];
        }
    }
    return is_live;
}

static bool lies_under(const Guard *guard, const Guard *outer) {
    return guards_common(guard, outer) == outer;
}

const Scenario *nearest_scenario(const Explorer *explorer, const Guard *guard) {
    const Scenario *nearest = &explorer->first;
    int depth = 0;
    FOR_EACH (event, explorer->machine->trace->events) {
        const Guard *shared = explorer->reached_in[(*event)->index] ? guards_common((*event)->guard, guard) : NULL;
        if (shared && shared->depth > depth) {
            depth = shared->depth;
            nearest = explorer->reached_in[(*event)->index];
        }
    }
    return nearest;
}

static Answer ask_near(Explorer *explorer, const Scenario *origin, Question *question) {
    Machine *machine = explorer->machine;
    if (explorer->questions++ >= MOST_QUESTIONS || machine->work > explorer->asks_until)
        return ANSWER_NONE;
    machine->scenario = origin;
    Scenario scenario = *machine->scenario;
    settle_launch(machine);
    Answer answer = solver_ask(explorer->solver, question, &scenario);
    // Threads that part only in a block of another size most likely show that the kernel is not meant for it.
    for (int axis = 0; axis < 3 && question->in_other_thread; axis++)
        if (scenario.block_dim[axis] && scenario.block_dim[axis] != machine->block_dim[axis])
            return ANSWER_NONE;
    // Nor is it meant for a block in which `blockIdx.x * blockDim.x` overflows. Tested by edge_of_rare_path.cu.
    if (scenario.has_chosen_block && scenario.chosen_block[0] > INT32_MAX / machine->block_dim[0] - 1)
        return ANSWER_NONE;
    if (answer == ANSWER_PERHAPS)
        take_detour(explorer, &scenario);
    return answer;
}

Answer ask_and_run(Explorer *explorer, Question *question) {
    return ask_near(explorer, nearest_scenario(explorer, question->guard), question);
}

static void pursue_event(Explorer *explorer, const Scenario *origin, const Event *goal) {
    Question question = {goal->guard};
    // With no part of the guard to blame, it is the launch that cannot happen, and that proves nothing of this kernel.
    if (ask_near(explorer, origin, &question) != ANSWER_NEVER || !question.impossible)
        return;
    FOR_EACH (event, explorer->machine->trace->events)
        explorer->is_dead[(*event)->index] |= lies_under((*event)->guard, question.impossible);
}

// A race across the back edge shows only in the second round.
static bool wants_second_round(const Explorer *explorer, const Loop *loop) {
    const Machine *machine = explorer->machine;
    const NodePlan *plan = &machine->plan.nodes[loop->node->id];
    Taint taint = 0;
    FOR_EACH (exit, loop->exits)
        taint |= machine->plan.nodes[(*exit)->parent->id].seen_taint;
    if (plan->has_come_round || !(taint & (TAINT_INPUTS | TAINT_DATA | TAINT_CHOSEN)))
        return false;
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *event = machine->trace->events.items[i];
        // What a round writes to global memory at a place that moves on with it, the next round leaves alone.
        bool may_be_touched_again = event->space == SPACE_SHARED || plan->has_sync;
        if (event_writes(event) && may_be_touched_again && explorer->sightings->reach[i].is_unforced)
            return true;
    }
    return false;
}

void pursue_goals(Explorer *explorer) {
    Machine *machine = explorer->machine;
    const Trace *trace = machine->trace;
    explorer->asks_until = machine->work + WORK_FOR_GOALS;
    Map is_asked = {0};
    mark_dead_events(explorer, trace->root, true, NEW_ARRAY(machine->arena, bool, trace->nodes.count));
    FOR_EACH (at, trace->events) {
        const Event *event = *at;
        const EventPlan *plan = &machine->plan.events[event->index];
        // Only the small data of the first style shows whether indices from memory can collide.
        bool wants_small_data =
            plan->is_scattered && !plan->has_met_small_indices && event->guard &&
            (event->space == SPACE_SHARED || (event->kind == EVENT_STORE && event->guard->condition->latest));
        if ((!is_goal(explorer, event) && !wants_small_data) || !event->guard ||
            map_get_pointer(&is_asked, event->guard))
            continue;
        map_put_pointer(machine->arena, &is_asked, event->guard, event);
        pursue_event(explorer, wants_small_data ? &explorer->first : nearest_scenario(explorer, event->guard), event);
    }
    FOR_EACH (loop, trace->loops)
        if (wants_second_round(explorer, *loop))
            ask_and_run(explorer, &(Question){(*loop)->guard, *loop});
    pursue_combinations(explorer);
}
