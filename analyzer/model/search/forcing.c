// The last resort for code that is neither reached nor shown to be dead: threads are sent into it against its
// conditions.
#include "analyzer/model/search/explorer.h"

enum { MOST_FORCED_RUNS = 6, MOST_SINGLE_RUNS = 16 };

typedef struct Route {
    bool *arms;      // as in Scenario.forced_arms
    bool is_blocked; // it needs an arm whose opposite is already chosen
    bool takes_arms; // else it only looks
} Route;

static void need_arm(Route *route, const Node *branch, int arm) {
    route->is_blocked |= route->arms[2 * branch->id + !arm];
    route->arms[2 * branch->id + arm] |= route->takes_arms;
}

// Keeps threads from jumping out of the node to beyond the goal.
static void avoid_leaves(const Machine *machine, Route *route, const Node *node, const Node *goal) {
    const NodeList *arms[] = {&node->body, &node->otherwise};
    for (int arm = 0; arm < 2; arm++) {
        const Node *last = arms[arm]->last;
        if (node->kind == NODE_BRANCH && arm_ends_path(arms[arm]) && (!last->target || last->target->id < goal->id) &&
            (!last->target || goal->id < last->target->end_id) && !arm_ends_path(arms[!arm])) {
            need_arm(route, node, !arm);
            continue;
        }
        for (const Node *inner = arms[arm]->first; inner; inner = inner->next)
            if (machine->plan.nodes[inner->id].escapes && !node->loop)
                avoid_leaves(machine, route, inner, goal);
    }
}

static void follow_route(const Machine *machine, Route *route, const Node *goal) {
    for (const Node *node = goal; node->parent; node = node->parent) {
        const Node *parent = node->parent;
        int arm = arm_holding(parent, node);
        if (parent->kind == NODE_BRANCH)
            need_arm(route, parent, arm);
        for (const Node *before = arm ? parent->otherwise.first : parent->body.first; before != node;
             before = before->next)
            if (machine->plan.nodes[before->id].escapes)
                avoid_leaves(machine, route, before, goal);
    }
}

// Plans one run toward as many goals as agree with each other. Returns whether there is any.
static bool plan_forced_run(Explorer *explorer, bool *is_tried, Scenario *scenario) {
    Machine *machine = explorer->machine;
    bool *arms = NULL;
    const Event *last = NULL;
    FOR_EACH (at, machine->trace->events) {
        const Event *event = *at;
        if (!is_goal(explorer, event) || is_tried[event->index])
            continue;
        arms = arms ? arms : NEW_ARRAY(machine->arena, bool, 2 * machine->trace->nodes.count);
        if (last && last->guard == event->guard && last->loop == event->loop) {
            is_tried[event->index] = is_tried[last->index];
            continue;
        }
        last = event;
        Route route = {arms};
        follow_route(machine, &route, event->node);
        route.takes_arms = is_tried[event->index] = !route.is_blocked;
        if (route.takes_arms)
            follow_route(machine, &route, event->node);
    }
    scenario->forced_arms = arms;
    return arms;
}

// Where warps wait for each other, one that is forced far from its partners' way hangs before it gets to most goals.
// So each that is left is forced on its own, in the run that came nearest to it.
static void force_one_by_one(Explorer *explorer) {
    Machine *machine = explorer->machine;
    const Event *last = NULL;
    int runs = 0;
    FOR_EACH (at, machine->trace->events) {
        const Event *goal = *at;
        if (!is_goal(explorer, goal) || (last && last->guard == goal->guard))
            continue;
        if (runs++ == MOST_SINGLE_RUNS || is_over_budget(machine))
            return;
        last = goal;
        Route route = {NEW_ARRAY(machine->arena, bool, 2 * machine->trace->nodes.count), .takes_arms = true};
        follow_route(machine, &route, goal->node);
        Scenario scenario = *nearest_scenario(explorer, goal->guard);
        scenario.forced_arms = route.arms;
        take_long_shot(explorer, &scenario);
    }
}

void force_remaining_arms(Explorer *explorer) {
    bool *is_tried = NEW_ARRAY(explorer->machine->arena, bool, explorer->machine->trace->events.count);
    bool has_hung = false;
    for (int run = 0; run < MOST_FORCED_RUNS && !is_over_budget(explorer->machine); run++) {
        Scenario scenario = explorer->first;
        if (!plan_forced_run(explorer, is_tried, &scenario))
            break;
        explore(explorer, &scenario, EFFORT_FIRST_BLOCK);
        has_hung |= explorer->machine->cluster.is_stuck;
    }
    if (has_hung) {
        force_one_by_one(explorer);
        vary_nearest_runs(explorer);
        force_one_by_one(explorer);
    }
}
