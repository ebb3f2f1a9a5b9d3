// Steers one run through the branches and loops of a host trace.
#include "analyzer/base/text.h"
#include "analyzer/model/host/run.h"

enum {
    MOST_STEPS = 1000000,
    OPEN_ROUNDS = 3,    // of a loop whose count is unknown, and more until its ring of buffers has come round
    MOST_ROUNDS = 64,   // of one that works with the device
    PLAIN_ROUNDS = 16,  // of one that does not
    HURRIED_ROUNDS = 3, // of a nested one of those, and of any once half the steps are spent
};

typedef struct Round {
    struct Round *outer;
    const Loop *loop;
    int number;
    bool is_counted; // an exit test has had a known answer
    bool is_cut;     // only the way out is still looked for
    bool is_plain;
} Round;

static const Node *run_nodes(HostRun *run, const Node *node);

Tally tally_of(const Survey *survey, const Node *first, const Node *last) {
    if (!first)
        return (Tally){0};
    Tally before = survey->tally_before[first->id], after = survey->tally_before[last->end_id];
    return (Tally){after.work - before.work, after.waits - before.waits, after.unreached - before.unreached};
}

static void run_event(HostRun *run, const Event *event) {
    if (event->kind == EVENT_CALL) {
        bool has_status =
            run->survey->apis[event->index]->returns_status && event->result && shape_is_integer(event->result->shape);
        run->outcomes[event->index] =
            (Outcome){++run->serial, has_status ? term_constant(&run->terms, SHAPE_INT, 0) : NULL};
    }
    run->is_over |= event->kind == EVENT_STOP;
    if (run->round && run->round->is_cut)
        return;
    if (event->kind == EVENT_CALL)
        perform_host_call(run, event);
    else if (event->kind == EVENT_LAUNCH)
        perform_launch(run, event);
    else if (event_reads(event) || event_writes(event))
        perform_host_access(run, event);
}

static bool stops(NodeList side) {
    return side.last && side.last->event && side.last->event->kind == EVENT_STOP;
}

static const Node *target_of(NodeList side) {
    return side.last ? side.last->target : NULL;
}

static bool ends_loop(const Round *round, NodeList side) {
    return round && target_of(side) && target_of(side)->id <= round->loop->node->id;
}

// How much a run would like to take one side of a branch. The first run seeks work and shuns waits, the second seeks
// what the first left out, the next go by chance, and the last head for what no run has reached.
static int64_t appeal_of(const HostRun *run, const Node *branch, NodeList side) {
    enum { DECISIVE = 1 << 30, STRONG = 1 << 20, WEAK = 1 << 10 };
    const Round *round = run->round;
    Tally tally = tally_of(run->survey, side.first, side.last);
    if (ends_loop(round, side)) {
        bool is_due = round->number >= OPEN_ROUNDS && round->number > run->survey->ring_sizes[round->loop->node->id] &&
                      !round->is_counted && target_of(side) == round->loop->node;
        return is_due ? DECISIVE : -DECISIVE;
    }
    if (stops(side) && !tally.work)
        return -2 * (int64_t)DECISIVE;
    bool only_leaves = target_of(side) && !tally.work;
    if (run->number >= FIRST_SEEKING_RUN && tally.unreached)
        return STRONG + (int64_t)tally.unreached;
    if (run->number >= 2 && run->number < FIRST_SEEKING_RUN)
        return (int64_t)(hash_pair(hash_pair(branch->id, side.first == branch->body.first), (uint64_t)run->number) %
                         (only_leaves ? WEAK / 2 : WEAK));
    if (only_leaves)
        return -STRONG;
    if (run->number == 1)
        return side.first ? -(int64_t)run->survey->visits[side.first->id] : 0;
    return tally.work ? WEAK + (int64_t)tally.work : tally.waits ? -1 : side.first != NULL;
}

static bool choose_side(HostRun *run, const Node *branch) {
    Round *round = run->round;
    bool body_ends = ends_loop(round, branch->body), is_exit_test = body_ends || ends_loop(round, branch->otherwise);
    if (is_exit_test && round->is_cut && target_of(body_ends ? branch->body : branch->otherwise) == round->loop->node)
        return body_ends;
    Term *condition = value_of(run, branch->condition);
    if (is_exit_test && branch->condition->depends_on & ON_LOOP)
        round->is_counted |= term_is_constant(condition);
    bool is_taken =
        decide(run, condition, appeal_of(run, branch, branch->body) >= appeal_of(run, branch, branch->otherwise));
    NodeList skipped = is_taken ? branch->otherwise : branch->body;
    if (condition->depends_on & (ON_GUESS | ON_EVENT) && !is_exit_test && !stops(skipped) && !target_of(skipped) &&
        tally_of(run->survey, skipped.first, skipped.last).waits)
        doubt_work(run, all_work(run), "a wait is skipped on a condition that could not be followed", false);
    return is_taken;
}

// Values are all worked out before any is bound, as one may be made from another.
static void carry(HostRun *run, const Round *round) {
    const Loop *loop = round->loop;
    Term **values = NEW_ARRAY(run->arena, Term *, loop->carried.count);
    for (size_t i = 0; i < loop->carried.count; i++) {
        const Carried *carried = loop->carried.items[i];
        values[i] = value_of(run, round->number ? carried->next : carried->initial);
        if (round->is_cut && (!round->number || values[i] != value_of(run, carried->self)))
            values[i] = lost_value(run, carried->self->shape);
    }
    for (size_t i = 0; i < loop->carried.count; i++)
        bind_term(run, loop->carried.items[i]->self, values[i]);
    run->values.epoch++;
}

static bool waits_by_round(const HostRun *run, const Loop *loop) {
    const Survey *survey = run->survey;
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *event = survey->trace->events.items[i];
        const Api *api = survey->apis[i];
        if (!api || api->effect < EFFECT_STREAM_WAIT)
            continue;
        const Term *handle = argument_at(event, api->event ? api->event : api->stream);
        if (!loop_is_invariant(loop, handle))
            return true;
    }
    return false;
}

static bool are_rounds_alike(const HostRun *run, const Loop *loop) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++) {
        const Event *event = run->survey->trace->events.items[i];
        Tally tally = tally_of(run->survey, event->node, event->node);
        if ((tally.waits || tally.work) && !happens_in_every_round(loop, event))
            return false;
    }
    return true;
}

static bool left_out_other_rounds(const HostRun *run, const Round *last) {
    if (!last->is_cut)
        return !last->is_counted && waits_by_round(run, last->loop);
    return last->number <= OPEN_ROUNDS || !are_rounds_alike(run, last->loop) || waits_by_round(run, last->loop);
}

static bool makes_only_streams_wait(const HostRun *run, const Loop *loop, Tally tally) {
    for (uint32_t i = loop->first_event; i < loop->end_event; i++)
        tally.waits -= run->survey->apis[i] && run->survey->apis[i]->effect == EFFECT_STREAM_WAIT;
    return !tally.waits;
}

static int most_rounds(const HostRun *run, const Round *round) {
    if (round->outer && round->outer->is_cut)
        return -1;
    if (run->steps > MOST_STEPS / 2 || (round->outer && round->outer->is_plain))
        return HURRIED_ROUNDS;
    return round->is_plain ? PLAIN_ROUNDS : MOST_ROUNDS;
}

static const Node *run_loop(HostRun *run, const Node *node) {
    Tally tally = tally_of(run->survey, node, node);
    Round round = {run->round, node->loop, .is_plain = !tally.work && !tally.waits};
    run->round = &round;
    const Node *target = NULL;
    for (; !target && !run->is_over; round.number++) {
        run->is_over = round.is_cut;
        round.is_cut = round.number > most_rounds(run, &round);
        carry(run, &round);
        target = run_nodes(run, node->body.first);
    }
    run->round = round.outer;
    // The rounds that were left out may have held the wait that matters, unless they are just like those that ran.
    if (tally.waits && left_out_other_rounds(run, &round)) {
        if (makes_only_streams_wait(run, node->loop, tally))
            run->serialized = all_work(run);
        else
            host_wait(run, all_work(run));
    }
    return target;
}

// Returns the block or loop that a jump is leaving, if any.
static const Node *run_nodes(HostRun *run, const Node *node) {
    for (; node && !run->is_over; node = node->next) {
        run->is_over = ++run->steps > MOST_STEPS;
        run->survey->visits[node->id]++;
        const Node *target = node->target;
        if (node->kind == NODE_EVENT)
            run_event(run, node->event);
        else if (node->kind == NODE_BRANCH)
            target = run_nodes(run, choose_side(run, node) ? node->body.first : node->otherwise.first);
        else if (node->kind != NODE_LEAVE)
            target = node->loop ? run_loop(run, node) : run_nodes(run, node->body.first);
        if (target && target != node)
            return target;
    }
    return NULL;
}

static void begin_run(HostRun *run) {
    values_begin(run);
    if (string_equals(run->survey->trace->function->qualified_name, "main"))
        run->device = term_constant(&run->terms, SHAPE_INT, 0);
    if (run->survey->first_from_caller)
        run->callers_work = enqueue(run, run->survey->first_from_caller, callers_stream(run, NULL));
}

bool run_trace(Survey *survey, int number, RunPurpose purpose) {
    HostRun run = {survey, arena_create(), number, purpose};
    begin_run(&run);
    run_nodes(&run, survey->trace->root);
    if (run.steps > MOST_STEPS)
        host_give_up(&run, survey->trace->function->position, CAUSE_TOO_LARGE, "'%s' is too long to follow to its end",
                     survey->trace->function->name);
    survey->leaves_work |= purpose == RUN_TO_CHECK && run.has_used_member && run.pending.count && !run.is_over;
    launch_remaining_graphs(&run);
    survey->steps += run.steps;
    arena_destroy(run.arena);
    return run.has_chosen;
}

void run_calls_in_turn(Survey *earlier, Survey *later) {
    HostRun run = {earlier, arena_create(), .purpose = RUN_EARLIER_CALL};
    begin_run(&run);
    run_nodes(&run, earlier->trace->root);
    values_begin_later_call(&run, later);
    run.purpose = RUN_LATER_CALL;
    run_nodes(&run, later->trace->root);
    arena_destroy(run.arena);
}
