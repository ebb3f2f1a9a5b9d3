// Runs a loop. A long one is run for its first rounds and, where its counters allow skipping ahead, for its last and
// for those that the scenario asks for. A loop that takes part in a protocol of phases cannot skip, since its partners
// count.
#include "analyzer/model/machine/machine.h"

enum {
    MOST_SKIPS = 2,
    ROUNDS_AFTER_SKIP = 3,
    UNCOUNTED_ROUNDS = 12,
    HALVING_ROUNDS = 33,
    DATA_ROUNDS = 3,
    LONGEST_SKIP_BITS = 31
};

// For loops with phases. They must wrap a ring of stages twice.
enum { PHASE_ROUNDS = 40, PHASE_ROUNDS_ON_DATA = 20, PHASE_ROUNDS_UNCOUNTED = 5 };
enum { PHASE_WORK = 20000000, BRIEF_PHASE_WORK = 3000000 };

typedef struct Rounds {
    Machine *machine;
    const Loop *loop;
    NodePlan *plan;
    LoopState *state;
    Nesting *nesting;
} Rounds;

static bool matters(const Rounds *rounds, size_t index) {
    return map_get_pointer(&rounds->machine->plan.term_matters, rounds->loop->carried.items[index]->self);
}

static Lanes *carried_lanes(const Rounds *rounds, size_t index) {
    return lanes_of_state(rounds->machine, rounds->loop->carried.items[index]->self);
}

static void start_round(const Rounds *rounds) {
    rounds->state->round_started_at = ++rounds->machine->clock;
}

// All carried values change at once, so the new ones are set aside first. `only`, if given, picks some.
static void carry_over(const Rounds *rounds, const bool *only) {
    Machine *machine = rounds->machine;
    size_t count = rounds->loop->carried.count;
    if (!rounds->plan->set_aside)
        rounds->plan->set_aside = NEW_ARRAY(machine->arena, Lanes, count);
    int uneven_loops = machine->strand->uneven_loops;
    machine->strand->uneven_loops = 0;
    for (size_t i = 0; i < count; i++)
        if (matters(rounds, i) && (!only || only[i]))
            lanes_assign(machine, &rounds->plan->set_aside[i], lanes_of(machine, rounds->loop->carried.items[i]->next));
    machine->strand->uneven_loops = uneven_loops;
    for (size_t i = 0; i < count; i++)
        if (matters(rounds, i) && (!only || only[i]))
            lanes_assign(machine, carried_lanes(rounds, i), &rounds->plan->set_aside[i]);
}

// Moves the counters on, or back, by a number of rounds.
static void advance_counters(const Rounds *rounds, int64_t count) {
    Machine *machine = rounds->machine;
    for (size_t i = 0; i < rounds->loop->carried.count; i++) {
        if (!matters(rounds, i) || !rounds->plan->steps.items[i])
            continue;
        const Lanes *step = lanes_of(machine, rounds->plan->steps.items[i]);
        Lanes *counter = carried_lanes(rounds, i);
        Shape shape = rounds->loop->carried.items[i]->self->shape;
        bool is_uniform = !counter->spread && !step->spread && !machine->strand->uneven_loops;
        if (!is_uniform)
            lanes_spread(machine, counter, true);
        FOR_THREADS (thread, &machine->strand->active) {
            int64_t value = wrap_to_shape(shape, (uint64_t)lane_value(counter, thread) +
                                                     (uint64_t)count * (uint64_t)lane_value(step, thread));
            int64_t shadow = wrap_to_shape(shape, (uint64_t)lane_shadow(counter, thread) +
                                                      (uint64_t)count * (uint64_t)lane_shadow(step, thread));
            if (is_uniform) {
                lanes_set_uniform(counter, value, shadow, counter->taint);
                break;
            }
            counter->value[thread] = value;
            counter->shadow[thread] = shadow;
        }
    }
    start_round(rounds);
}

static bool does_any_thread_exit(const Rounds *rounds) {
    FOR_EACH (exit, rounds->plan->counted_exits) {
        const Lanes *condition = lanes_of(rounds->machine, *exit);
        FOR_THREADS (thread, &rounds->machine->strand->active) {
            if (lane_value(condition, thread))
                return true;
            if (!condition->spread)
                break;
        }
    }
    return false;
}

// Moves to the last round that every thread runs. Returns how many rounds that skipped, or -1 if no end is in sight.
static int64_t skip_ahead(const Rounds *rounds) {
    if (does_any_thread_exit(rounds))
        return 0;
    int64_t skipped = 0;
    bool is_growing = true;
    for (int64_t leap = 1; leap > 0; leap = is_growing ? leap * 2 : leap / 2) {
        if (leap >> LONGEST_SKIP_BITS) {
            advance_counters(rounds, -skipped);
            return -1;
        }
        advance_counters(rounds, leap);
        if (does_any_thread_exit(rounds)) {
            advance_counters(rounds, -leap);
            is_growing = false;
        } else
            skipped += leap;
    }
    return skipped;
}

static bool orders_accesses(const Event *event) {
    return event->kind == EVENT_BARRIER || event->action == WARP_SYNC || event->kind == EVENT_ASYNC_COMMIT ||
           event->kind == EVENT_ASYNC_WAIT;
}

static bool is_barrier_of_some_rounds(const Loop *loop, const Event *event) {
    return event->kind == EVENT_BARRIER && event->guard && event->guard->condition->depends_on & ON_LOOP &&
           !loop_is_invariant(loop, event->guard->condition);
}

// Has the loop a barrier that no recent round has passed, and a later one may?
static bool has_barrier_to_come(const Rounds *rounds) {
    const Machine *machine = rounds->machine;
    for (uint32_t i = rounds->loop->first_event; rounds->plan->has_barrier && i < rounds->loop->end_event; i++)
        if (is_barrier_of_some_rounds(rounds->loop, machine->trace->events.items[i]) &&
            machine->trace->events.items[i]->loop == rounds->loop &&
            machine->plan.events[i].last_time < rounds->nesting->recent_since)
            return true;
    return false;
}

// Rounds that are left out order what the latest rounds were seen to order, and no more. A barrier that those did not
// pass, though some round may, leaves a doubt.
static void repeat_recent_order(const Rounds *rounds, int64_t missed) {
    enum { MOST_REPEATS = 9 };
    Machine *machine = rounds->machine;
    Mask active = machine->strand->active;
    bool has_groups = false;
    for (int repeat = 0; repeat < missed && repeat < (has_groups ? MOST_REPEATS : 1); repeat++) {
        for (uint32_t i = rounds->loop->first_event; i < rounds->loop->end_event; i++) {
            const Event *event = machine->trace->events.items[i];
            const EventPlan *plan = &machine->plan.events[i];
            if (!orders_accesses(event))
                continue;
            if (plan->last_time >= rounds->nesting->recent_since && loop_is_invariant(rounds->loop, event->mask)) {
                machine->strand->active = *plan->last_threads;
                has_groups |= event->kind == EVENT_ASYNC_WAIT;
                repeat_ordering(machine, event);
            } else if (is_barrier_of_some_rounds(rounds->loop, event))
                doubt_order(machine, DOUBT_ROUNDS_LEFT_OUT);
        }
    }
    machine->strand->active = active;
}

// A value such as `stage = (stage + 1) % 3` comes back to where it was, so the rounds that it must be moved on by can
// be cut down by a multiple of any short period.
static void turn_rings(const Rounds *rounds, int64_t missed) {
    enum { ALL_SHORT_PERIODS = 120 };
    for (int64_t turns = missed % ALL_SHORT_PERIODS; turns > 0; turns--) {
        carry_over(rounds, rounds->plan->is_ring);
        start_round(rounds);
    }
}

// The rounds that were not run would have changed values, and `missed` of them passed the loop's barriers.
static void account_for_missed_rounds(const Rounds *rounds, bool counters_are_right, int64_t missed) {
    NodePlan *plan = rounds->plan;
    bool has_ring = false;
    plan->has_left_rounds_out = true;
    if (plan->has_sync)
        repeat_recent_order(rounds, missed);
    for (size_t i = 0; i < rounds->loop->carried.count; i++) {
        if (!matters(rounds, i) || (counters_are_right && plan->steps.items[i]))
            continue;
        Lanes *lanes = carried_lanes(rounds, i);
        has_ring |= plan->is_ring[i];
        // The skipped rounds leave the value stale. Made-up data stays data, though perhaps impossible; the rest is a
        // guess, unless other data would have ended the loop here.
        bool is_data = lanes->taint & TAINT_DATA || (plan->has_data_exit && !counters_are_right);
        lanes->taint |= plan->is_ring[i] ? 0 : is_data ? TAINT_DATA | TAINT_RELAYED : TAINT_GUESS;
    }
    start_round(rounds);
    if (has_ring && counters_are_right)
        turn_rings(rounds, missed);
}

// A pipeline drains over its last rounds, so these are run too.
static int rounds_to_drain(const Rounds *rounds) {
    enum { MOST_STAGES = 8 };
    for (uint32_t i = rounds->loop->first_event; i < rounds->loop->end_event; i++) {
        const Event *wait = rounds->machine->trace->events.items[i];
        // The wait may stand in the loop over the steps of one tile.
        bool is_own = wait->loop == rounds->loop || wait->loop->outer == rounds->loop;
        if (wait->kind == EVENT_ASYNC_WAIT && is_own && term_is_constant(wait->value))
            return (uint64_t)wait->value->value < MOST_STAGES ? (int)wait->value->value + 1 : MOST_STAGES;
    }
    return 0;
}

// How many rounds from here the next one that the scenario asks for is; -1 if there is none.
static int64_t distance_to_visit(const Rounds *rounds) {
    int64_t nearest = -1;
    FOR_EACH (visit, rounds->machine->scenario->visits) {
        int64_t distance = visit->round - rounds->state->round;
        if (visit->loop == rounds->loop && distance >= 0 && (nearest < 0 || distance < nearest))
            nearest = distance;
    }
    return nearest;
}

// Decides what to do when the rounds allowed are used up. Returns how many more may run.
static int extend(const Rounds *rounds) {
    enum { FARTHEST_UNCOUNTED_VISIT = 256, FEW_ROUNDS = 128 };
    int64_t visit = distance_to_visit(rounds);
    bool may_skip = rounds->plan->counted_exits.count && (visit >= 0 || rounds->nesting->skips++ < MOST_SKIPS);
    int64_t skipped = may_skip ? skip_ahead(rounds) : -1;
    if (skipped < 0 && visit >= 0 && visit < FARTHEST_UNCOUNTED_VISIT)
        return (int)visit + 1;
    if (skipped < 0) {
        account_for_missed_rounds(rounds, false, !loop_is_tested_at_head(rounds->loop));
        return 0;
    }
    visit = skipped < FEW_ROUNDS && !rounds->loop->outer && has_barrier_to_come(rounds) ? 0 : visit;
    bool goes_to_visit = visit >= 0 && visit < skipped;
    int64_t rewound = goes_to_visit ? skipped - visit : rounds_to_drain(rounds);
    rewound = skipped <= rewound + 1 && !goes_to_visit ? skipped : rewound;
    if (rewound)
        advance_counters(rounds, -rewound);
    if (skipped > rewound) {
        account_for_missed_rounds(rounds, true, skipped - rewound);
        rounds->state->round += skipped - rewound;
        // The data in the rounds between might have ended the loop.
        rounds->machine->strand->control |= rounds->plan->has_data_exit ? TAINT_OVERRULED : 0;
    }
    rounds->nesting->skips -= goes_to_visit && rounds->nesting->skips;
    return ROUNDS_AFTER_SKIP + (goes_to_visit ? 0 : (int)rewound);
}

// A pipeline that cannot skip to its last rounds would be left with copies pending that those rounds never start.
// Tested by async-copy-wait/draining_pipeline.cu.
static bool must_keep_count(const Rounds *rounds) {
    return rounds->plan->has_phases ||
           (rounds->plan->has_sync && !rounds->plan->counted_exits.count && rounds_to_drain(rounds) > 1) ||
           (rounds->plan->has_barrier && rounds->machine->block->strand_count > 1);
}

static Taint taint_of_exits(const Rounds *rounds) {
    Taint taint = 0;
    FOR_EACH (exit, rounds->loop->exits)
        taint |= rounds->machine->plan.nodes[(*exit)->parent->id].seen_taint;
    return taint;
}

// Such a loop runs to its end if it can. Otherwise it is cut off, and the search is told which inputs made it so long.
static bool may_go_on_counting(const Rounds *rounds) {
    enum { SPARE_ROUNDS = 32 }; // once some threads are leaving, for the others to follow
    Machine *machine = rounds->machine;
    Taint taint = taint_of_exits(rounds);
    int64_t most = !(taint & (TAINT_DATA | TAINT_GUESS)) ? (taint & TAINT_INPUTS ? PHASE_ROUNDS : INT64_MAX)
                   : rounds->plan->counted_exits.count   ? PHASE_ROUNDS_ON_DATA
                                                         : PHASE_ROUNDS_UNCOUNTED;
    int64_t most_work = machine->scenario->is_long_shot ? BRIEF_PHASE_WORK : PHASE_WORK;
    if (rounds->state->round < 2 ||
        (rounds->state->round <= most && machine->work - machine->run.started_at_work < most_work) ||
        does_any_thread_exit(rounds))
        return rounds->state->round - SPARE_ROUNDS <= most;
    machine->run.long_loop_taint |= taint & TAINT_DATA ? 0 : taint & TAINT_INPUTS;
    return false;
}

static void cut_off(const Rounds *rounds) {
    Machine *machine = rounds->machine;
    Cluster *cluster = &machine->cluster;
    rounds->plan->has_left_rounds_out = true;
    cluster->sync_doubts |= doubts_of(DOUBT_ROUNDS_LEFT_OUT);
    doubt_order(machine, DOUBT_ROUNDS_LEFT_OUT);
    // The other strands go on counting, so from here on their phases may not be this one's.
    for (int rank = 0; cluster->shares_mbarriers && rank < machine->run.live_blocks; rank++) {
        cluster->blocks[rank]->doubt_time = UINT32_MAX;
        cluster->blocks[rank]->doubts |= doubts_of(DOUBT_ROUNDS_LEFT_OUT);
    }
}

// Is its count settled by template parameters or missing macros alone?
static bool has_made_up_count(const Rounds *rounds) {
    if (!loop_is_tested_at_head(rounds->loop) || rounds->loop->exits.count != 1 ||
        rounds->plan->counted_exits.count != 1)
        return false;
    Term *test = rounds->plan->counted_exits.items[0];
    if ((test->depends_on & ~ON_LOOP) != ON_INPUT)
        return false;
    TermList inputs = term_collect(rounds->machine->run.arena, test, TERM_INPUT);
    FOR_EACH (input, inputs)
        if (!(*input)->is_compile_time)
            return false;
    return true;
}

static Rounds rounds_of(Machine *machine, Nesting *nesting) {
    const Node *node = nesting->node;
    return (Rounds){machine, node->loop, &machine->plan.nodes[node->id], state_of_loop(machine, node->loop), nesting};
}

void enter_loop(Machine *machine, const Node *node) {
    Nesting *nesting = enter_nesting(machine, node);
    Rounds rounds = rounds_of(machine, nesting);
    const NodePlan *plan = rounds.plan;
    nesting->waiting = machine->strand->active;
    nesting->outer_uneven_loops = machine->strand->uneven_loops;
    for (size_t i = 0; i < node->loop->carried.count; i++)
        if (matters(&rounds, i))
            lanes_assign(machine, carried_lanes(&rounds, i), lanes_of(machine, node->loop->carried.items[i]->initial));
    nesting->allowed = plan->counted_exits.count        ? plan->rounds
                       : plan->has_data_exit            ? DATA_ROUNDS
                       : plan->height || plan->has_sync ? UNCOUNTED_ROUNDS
                                                        : HALVING_ROUNDS;
    rounds.state->round = 0;
    start_round(&rounds);
}

static bool comes_round(const Rounds *rounds) {
    Machine *machine = rounds->machine;
    Strand *strand = machine->strand;
    Nesting *nesting = rounds->nesting;
    if (memcmp(&nesting->waiting, &strand->active, sizeof strand->active) != 0)
        strand->uneven_loops = nesting->outer_uneven_loops + 1;
    carry_over(rounds, NULL);
    start_round(rounds);
    rounds->plan->has_come_round |= rounds->state->round++ > 0 && !(strand->control & TAINT_FORCED);
    // What only the first round does is not typical.
    if (rounds->plan->has_sync && rounds->state->round == 1) {
        machine->event = NULL;
        nesting->recent_since = advance_time(machine);
    }
    if (!must_keep_count(rounds)) {
        if (--nesting->allowed <= 0)
            nesting->allowed = extend(rounds);
        return nesting->allowed > 0;
    }
    if (may_go_on_counting(rounds))
        return true;
    cut_off(rounds);
    return false;
}

bool next_round(Machine *machine, Nesting *loop) {
    Rounds rounds = rounds_of(machine, loop);
    if (!mask_is_empty(&machine->strand->active) && comes_round(&rounds)) {
        start_round(&rounds);
        return true;
    }
    machine->strand->uneven_loops = loop->outer_uneven_loops;
    // After `while (1 << bits < n) bits++;` other inputs give another `bits`, though it is computed from none.
    bool has_chosen_length = taint_of_exits(&rounds) & (TAINT_INPUTS | TAINT_DATA | TAINT_GUESS | TAINT_CHOSEN);
    for (size_t i = 0; has_chosen_length && i < rounds.loop->carried.count; i++)
        if (matters(&rounds, i))
            carried_lanes(&rounds, i)->taint |= TAINT_CHOSEN;
    // A made-up template argument can give a size of 0 that no real one does, and take the loop's barriers with it.
    if (rounds.plan->has_sync && rounds.state->round == 0 && has_made_up_count(&rounds))
        doubt_order(machine, DOUBT_ROUNDS_LEFT_OUT);
    return false;
}
