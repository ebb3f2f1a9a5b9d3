// Notices the arms of branches that no run has taken, and proposes how a later run could.
#include "analyzer/model/search/explorer.h"

enum { MOST_ATTEMPTS = 3 };

// When every thread goes one way, looks for an input that would send them the other way in a later run.
static void propose_other_arm(Explorer *explorer, const Node *branch, const Lanes *condition, int taken) {
    Machine *machine = explorer->machine;
    NodePlan *plan = &machine->plan.nodes[branch->id];
    const NodeList *arms[] = {&branch->body, &branch->otherwise};
    const Node *skipped_end = arms[!taken]->last;
    bool skips_barriers = skipped_end && skipped_end->target && skipped_end->target->kind == NODE_BLOCK &&
                          skipped_end->target->parent && machine->plan.nodes[skipped_end->target->id].has_sync;
    bool is_wanted = plan->has_work[!taken] || arm_ends_path(arms[taken]) || (plan->has_sync && !condition->spread) ||
                     skips_barriers;
    bool is_assertion = arm_ends_path(arms[taken]) && !arms[taken]->last->target;
    bool may_split_barrier = condition->taint & TAINT_DATA &&
                             (plan->has_sync || (skipped_end && skipped_end->target && skipped_end->target->loop &&
                                                 machine->plan.nodes[skipped_end->target->id].has_sync));
    explorer->branches[branch->id].skips_sync[!taken] |=
        skips_barriers || (plan->has_sync && !condition->spread && !plan->has_work[!taken]);
    if ((!is_wanted && !may_split_barrier) ||
        (!is_assertion && (plan->was_taken[!taken] || plan->attempts >= MOST_ATTEMPTS ||
                           plan->attempted_in == machine->run_started_at)) ||
        !(condition->taint & (TAINT_INPUTS | TAINT_DATA)) || (condition->taint & TAINT_GUESS))
        return;
    Setting setting;
    bool is_found = is_wanted && find_setting_for(machine, branch->condition, taken,
                                                  mask_next(&machine->strand->active, 0), &setting);
    if (!is_found && !is_assertion)
        is_found = find_rare_datum(machine, branch->condition, taken, mask_next(&machine->strand->active, 0), &setting);
    plan->attempts++;
    plan->attempted_in = machine->run_started_at;
    if (is_found)
        PUSH(machine->arena, explorer->frontier.proposals, (Proposal){setting, branch, !taken});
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
static bool is_first_test_of_loop(const Machine *machine, const Node *branch) {
    const Node *loop = branch->parent;
    return loop->loop && loop->body.first == branch && machine->plan.nodes[loop->id].has_sync &&
           state_of_loop(machine, loop->loop)->round == 0;
}

// An arm is impossible if its condition rests on no choice of the scenario, and fails in every thread that could be
// here.
static void note_possible_arms(Explorer *explorer, const Node *branch, const Lanes *condition, const Mask arms[2]) {
    const Taint chosen = TAINT_INPUTS | TAINT_DATA | TAINT_GUESS | TAINT_CHOSEN;
    const Machine *machine = explorer->machine;
    BranchRecord *record = &explorer->branches[branch->id];
    bool are_all_here = !(machine->strand->control & chosen);
    bool holds_elsewhere = !branch->condition->latest && machine->block->strand_count == 1;
    record->is_reached = true;
    for (int arm = 0; arm < 2; arm++)
        record->is_possible[arm] |=
            !mask_is_empty(&arms[arm]) || condition->taint & chosen || (!are_all_here && !holds_elsewhere);
    for (int thread = 0; thread < (condition->spread ? machine->thread_count : 1) && !are_all_here &&
                         !(record->is_possible[0] && record->is_possible[1]);
         thread++)
        record->is_possible[!lane_value(condition, thread)] = true;
}

void note_arms(void *explorer, const Node *branch, const Lanes *condition, const Mask arms[2]) {
    Machine *machine = ((Explorer *)explorer)->machine;
    note_possible_arms(explorer, branch, condition, arms);
    bool is_split = !mask_is_empty(&arms[0]) && !mask_is_empty(&arms[1]);
    if (!is_split && !(is_first_test_of_loop(machine, branch) &&
                       !arm_ends_path(mask_is_empty(&arms[0]) ? &branch->otherwise : &branch->body)))
        propose_other_arm(explorer, branch, condition, mask_is_empty(&arms[0]));
    BranchRecord *record = &((Explorer *)explorer)->branches[branch->id];
    const Loop *loop = loop_around(branch);
    for (int arm = 0; arm < 2 && loop && state_of_loop(machine, loop)->round > 0; arm++)
        record->is_taken_in_later_round[arm] |= !mask_is_empty(&arms[arm]);
    for (int arm = 0; arm < 2; arm++)
        machine->plan.nodes[branch->id].was_taken[arm] |= !mask_is_empty(&arms[arm]) &&
                                                          !is_lone_match(branch, condition->taint, &arms[arm]) &&
                                                          !is_first_test_of_loop(machine, branch);
}
