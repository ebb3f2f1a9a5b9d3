// Notices the arms of branches that no run has taken, and proposes how a later run could.
#include "analyzer/model/machine/simulator.h"

enum { MOST_ATTEMPTS = 3 };

static bool ends_path(const NodeList *arm) {
    return arm->last && (arm->last->target || (arm->last->event && arm->last->event->kind == EVENT_STOP));
}

// Would the whole block go the other way on other data? The same is taken of a test that ends the block's work early,
// whose inputs are often too entangled to solve for.
static bool could_go_either_way(Simulator *simulator, const Node *branch, const Lanes *condition, bool ends_work,
                                bool wanted) {
    const Term *test = term_without_not(branch->condition);
    if (condition->taint & TAINT_DRAWN)
        return false;
    if (!condition->spread)
        return condition->taint & TAINT_DATA || (ends_work && test->depends_on & ON_BLOCK);
    // A thread's index against a bound, which is from memory or lets no thread in.
    wanted ^= test != branch->condition;
    for (int side = 0; side < 2 && term_is(test, OP_LESS); side++) {
        const Lanes *bound = lanes_of(simulator, test->operands[side]);
        if (!bound->spread && (bound->taint & TAINT_DATA || (ends_work && wanted == side)) &&
            !(lanes_of(simulator, test->operands[!side])->taint & TAINT_DATA))
            return true;
    }
    return false;
}

// When every thread goes one way, looks for an input that would send them the other way in a later run.
static void propose_other_arm(Simulator *simulator, const Node *branch, const Lanes *condition, int taken) {
    NodePlan *plan = &simulator->nodes[branch->id];
    const NodeList *arms[] = {&branch->body, &branch->otherwise};
    const Node *skipped_end = arms[!taken]->last;
    bool skips_barriers = skipped_end && skipped_end->target && skipped_end->target->kind == NODE_BLOCK &&
                          skipped_end->target->parent && simulator->nodes[skipped_end->target->id].has_sync;
    bool is_wanted =
        plan->has_work[!taken] || ends_path(arms[taken]) || (plan->has_sync && !condition->spread) || skips_barriers;
    bool is_assertion = ends_path(arms[taken]) && !arms[taken]->last->target;
    bool may_split_barrier = condition->taint & TAINT_DATA &&
                             (plan->has_sync || (skipped_end && skipped_end->target && skipped_end->target->loop &&
                                                 simulator->nodes[skipped_end->target->id].has_sync));
    if ((!is_wanted && !may_split_barrier) ||
        (!is_assertion && (plan->was_taken[!taken] || plan->attempts >= MOST_ATTEMPTS ||
                           plan->attempted_in == simulator->run_started_at)) ||
        !(condition->taint & (TAINT_INPUTS | TAINT_DATA)) || (condition->taint & TAINT_GUESS))
        return;
    Setting setting;
    bool may_force =
        is_wanted && !is_assertion && could_go_either_way(simulator, branch, condition, ends_path(arms[taken]), taken);
    bool is_found =
        is_wanted && (!may_force || !(condition->taint & TAINT_DATA)) &&
        find_setting_for(simulator, branch->condition, taken, mask_next(&simulator->block.active, 0), &setting);
    if (may_force && (!is_found || plan->attempts > 0)) {
        setting = (Setting){term_without_not(branch->condition), taken != term_is(branch->condition, OP_NOT),
                            .is_forced = true};
        is_found = true;
    }
    if (!is_found && !is_assertion)
        is_found =
            find_rare_datum(simulator, branch->condition, taken, mask_next(&simulator->block.active, 0), &setting);
    plan->attempts++;
    plan->attempted_in = simulator->run_started_at;
    if (is_found)
        PUSH(simulator->run.arena, simulator->run.proposals, (Proposal){setting, branch, !taken});
}

// One thread whose datum matches by chance shows nothing of what two would do in that arm.
static bool is_lone_match(const Node *branch, Taint taint, const Mask *arm) {
    const Term *test = branch->condition;
    while (test->shape.form == FORM_BOOL && term_is(test, OP_AND))
        test = test->operands[test->operands[1]->latest != NULL];
    const Term *datum = term_is(test, OP_EQUAL) ? term_without_conversions(test->operands[0]) : NULL;
    return datum && datum->kind == TERM_RESULT && datum->event->space == SPACE_GLOBAL && !(taint & TAINT_DRAWN) &&
           datum->event->address->depends_on & (ON_THREAD | ON_LOOP) && mask_next(arm, mask_next(arm, 0) + 1) < 0;
}

// A loop with a barrier has shown what it can do only once it has come round.
static bool is_first_test_of_loop(const Simulator *simulator, const Node *branch) {
    const Node *loop = branch->parent;
    return loop->loop && loop->body.first == branch && simulator->nodes[loop->id].has_sync &&
           simulator->nodes[loop->id].round == 0;
}

void note_arms(Simulator *simulator, const Node *branch, const Lanes *condition, const Mask arms[2]) {
    bool is_split = !mask_is_empty(&arms[0]) && !mask_is_empty(&arms[1]);
    if (!is_split && !(is_first_test_of_loop(simulator, branch) &&
                       !ends_path(mask_is_empty(&arms[0]) ? &branch->otherwise : &branch->body)))
        propose_other_arm(simulator, branch, condition, mask_is_empty(&arms[0]));
    for (int arm = 0; arm < 2; arm++)
        simulator->nodes[branch->id].was_taken[arm] |= !mask_is_empty(&arms[arm]) &&
                                                       !is_lone_match(branch, condition->taint, &arms[arm]) &&
                                                       !is_first_test_of_loop(simulator, branch);
}
