// Runs a loop. A long one is run for its first rounds and, where its counters allow skipping ahead, for its last.
#include "analyzer/model/machine/simulator.h"

enum { MOST_SKIPS = 2, ROUNDS_AFTER_SKIP = 3, UNCOUNTED_ROUNDS = 12, DATA_ROUNDS = 3, LONGEST_SKIP_BITS = 31 };

typedef struct Rounds {
    Simulator *simulator;
    const Loop *loop;
    NodePlan *plan;
} Rounds;

static bool matters(const Rounds *rounds, size_t index) {
    return map_get_pointer(&rounds->simulator->term_matters, rounds->loop->carried.items[index]->self);
}

static Lanes *carried_lanes(const Rounds *rounds, size_t index) {
    return &rounds->simulator->lanes[rounds->loop->carried.items[index]->self->id];
}

static void start_round(const Rounds *rounds) {
    rounds->plan->round_started_at = ++rounds->simulator->clock;
}

// All carried values change at once, so the new ones are set aside first.
static void carry_over(const Rounds *rounds) {
    Simulator *simulator = rounds->simulator;
    size_t count = rounds->loop->carried.count;
    if (!rounds->plan->set_aside)
        rounds->plan->set_aside = NEW_ARRAY(simulator->arena, Lanes, count);
    int uneven_loops = simulator->block.uneven_loops;
    simulator->block.uneven_loops = 0;
    for (size_t i = 0; i < count; i++)
        if (matters(rounds, i))
            lanes_assign(simulator, &rounds->plan->set_aside[i],
                         lanes_of(simulator, rounds->loop->carried.items[i]->next));
    simulator->block.uneven_loops = uneven_loops;
    for (size_t i = 0; i < count; i++)
        if (matters(rounds, i))
            lanes_assign(simulator, carried_lanes(rounds, i), &rounds->plan->set_aside[i]);
}

// Moves the counters on, or back, by a number of rounds.
static void advance_counters(const Rounds *rounds, int64_t count) {
    Simulator *simulator = rounds->simulator;
    for (size_t i = 0; i < rounds->loop->carried.count; i++) {
        if (!matters(rounds, i) || !rounds->plan->steps.items[i])
            continue;
        const Lanes *step = lanes_of(simulator, rounds->plan->steps.items[i]);
        Lanes *counter = carried_lanes(rounds, i);
        Shape shape = rounds->loop->carried.items[i]->self->shape;
        bool is_uniform = !counter->spread && !step->spread && !simulator->block.uneven_loops;
        if (!is_uniform)
            lanes_spread(simulator, counter, true);
        FOR_THREADS (thread, &simulator->block.active) {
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
        const Lanes *condition = lanes_of(rounds->simulator, *exit);
        FOR_THREADS (thread, &rounds->simulator->block.active) {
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

// The rounds that were not run would have changed values, and passed barriers.
static void account_for_missed_rounds(const Rounds *rounds, bool counters_are_right, bool passes_syncs) {
    for (size_t i = 0; i < rounds->loop->carried.count; i++) {
        Lanes *lanes = carried_lanes(rounds, i);
        bool is_right = counters_are_right && rounds->plan->steps.items[i];
        // One made-up value is as good as another.
        if (matters(rounds, i) && !is_right && !(lanes->taint & TAINT_DATA))
            lanes->taint |= TAINT_GUESS;
    }
    if (passes_syncs && rounds->plan->has_sync) {
        Block *block = &rounds->simulator->block;
        for (int thread = 0; thread < rounds->simulator->thread_count; thread++)
            block->copies[thread].awaited = block->copies[thread].committed;
        synchronize_block(rounds->simulator);
    }
    start_round(rounds);
}

static bool is_tested_at_head(const Loop *loop) {
    const Node *head = loop->node->body.first;
    return loop->exits.count && loop->exits.items[0]->parent == head;
}

// A pipeline drains over its last rounds, so these are run too.
static int rounds_to_drain(const Rounds *rounds) {
    enum { MOST_STAGES = 4 };
    for (uint32_t i = rounds->loop->first_event; i < rounds->loop->end_event; i++) {
        const Event *wait = rounds->simulator->trace->events.items[i];
        if (wait->kind == EVENT_ASYNC_WAIT && wait->loop == rounds->loop && term_is_constant(wait->value))
            return (uint64_t)wait->value->value < MOST_STAGES ? (int)wait->value->value + 1 : MOST_STAGES;
    }
    return 0;
}

// Decides what to do when the rounds allowed are used up. Returns how many more may run.
static int extend(const Rounds *rounds, int *skips) {
    NodePlan *plan = rounds->plan;
    int64_t skipped = plan->counted_exits.count && (*skips)++ < MOST_SKIPS ? skip_ahead(rounds) : -1;
    if (skipped < 0) {
        account_for_missed_rounds(rounds, false, !is_tested_at_head(rounds->loop));
        return 0;
    }
    int rewound = rounds_to_drain(rounds);
    rewound = skipped <= rewound + 1 ? (int)skipped : rewound;
    if (rewound)
        advance_counters(rounds, -rewound);
    if (skipped > rewound) {
        account_for_missed_rounds(rounds, true, true);
        plan->round += skipped - rewound;
    }
    return ROUNDS_AFTER_SKIP + rewound;
}

// Is its count settled by template parameters or missing macros alone?
static bool has_made_up_count(const Rounds *rounds) {
    if (!is_tested_at_head(rounds->loop) || rounds->loop->exits.count != 1 || rounds->plan->counted_exits.count != 1)
        return false;
    Term *test = rounds->plan->counted_exits.items[0];
    if ((test->depends_on & ~ON_LOOP) != ON_INPUT)
        return false;
    TermList inputs = term_collect(rounds->simulator->run.arena, test, TERM_INPUT);
    FOR_EACH (input, inputs)
        if (!(*input)->is_compile_time)
            return false;
    return true;
}

void run_loop(Simulator *simulator, const Node *node) {
    Rounds rounds = {simulator, node->loop, &simulator->nodes[node->id]};
    NodePlan *plan = rounds.plan;
    Block *block = &simulator->block;
    Mask entered = block->active;
    int uneven_loops = block->uneven_loops, skips = 0;
    for (size_t i = 0; i < node->loop->carried.count; i++)
        if (matters(&rounds, i))
            lanes_assign(simulator, carried_lanes(&rounds, i),
                         lanes_of(simulator, node->loop->carried.items[i]->initial));
    int allowed = plan->counted_exits.count ? plan->rounds : plan->has_data_exit ? DATA_ROUNDS : UNCOUNTED_ROUNDS;
    for (plan->round = 0; allowed > 0 || (allowed = extend(&rounds, &skips)) > 0; plan->round++, allowed--) {
        start_round(&rounds);
        run_nodes(simulator, node->body.first);
        if (mask_is_empty(&block->active) || is_over_budget(simulator))
            break;
        if (memcmp(&entered, &block->active, sizeof entered) != 0)
            block->uneven_loops = uneven_loops + 1;
        carry_over(&rounds);
        start_round(&rounds);
    }
    block->uneven_loops = uneven_loops;
    // A made-up argument can give a size of 0 that no real one does, and take the loop's barriers with it.
    if (plan->has_sync && plan->round == 0 && has_made_up_count(&rounds))
        account_for_missed_rounds(&rounds, false, true);
}
