// Advice for races. A barrier is the answer only where two different accesses need an order; where threads write one
// element that they were not meant to share, collisions.c says so.
#include "rules/advice/barriers.h"
#include "rules/advice/collisions.h"

#include "analyzer/base/text.h"

enum { MOST_DEMANDS = 48 };

// `t < 16` or `warp == 0`, whatever the inputs.
static bool picks_few_threads(const Adviser *adviser, const Term *condition) {
    if (term_is(condition, OP_AND) && condition->shape.form == FORM_BOOL)
        return picks_few_threads(adviser, condition->operands[0]) || picks_few_threads(adviser, condition->operands[1]);
    unsigned variation = variation_of(adviser, condition) & (BY_THREAD | BY_INPUT);
    const Term *limit = term_is(condition, OP_LESS) ? condition->operands[1] : NULL;
    return variation == BY_WARP || (variation == BY_THREAD && term_is_constant(limit) && limit->value <= WARP_SIZE);
}

// Under `if (t < n)`, that only one warp was seen at an access may be the luck of the inputs that were tried.
static bool may_reach_more_warps(const Adviser *adviser, const Event *access) {
    const Kernel *kernel = adviser->kernel;
    if (reach_of(kernel, access)->most_in_block > WARP_SIZE || kernel->seen.most_threads <= WARP_SIZE)
        return false;
    bool is_bounded_by_input = false;
    for (const Guard *guard = access->guard; guard; guard = guard->outer) {
        unsigned variation = variation_of(adviser, guard->condition);
        if (picks_few_threads(adviser, guard->condition))
            return false;
        is_bounded_by_input |= variation & BY_THREAD && variation & BY_INPUT;
    }
    return is_bounded_by_input;
}

static bool is_within_warp(const Adviser *adviser, const Race *race) {
    return race->distance == SAME_WARP && !may_reach_more_warps(adviser, race->first) &&
           !may_reach_more_warps(adviser, race->second);
}

static void add_demands(const Adviser *adviser, const RaceList *races, DemandList *demands) {
    FOR_EACH (race, *races)
        if (demands->count < MOST_DEMANDS && race->distance != OTHER_BLOCK &&
            severity_of(race->witness) > SEVERITY_NOTE)
            PUSH(adviser->kernel->trace->arena, *demands,
                 (Demand){race->first, race->second,
                          race_crosses_rounds(race) ? events_common_loop(race->first, race->second) : NULL,
                          is_within_warp(adviser, race)});
}

// Without a trial no line is named for the barrier, since only a trial shows that it does no harm there.
static const char *describe_barrier(const Adviser *adviser, const Race *race) {
    Reporter *reporter = adviser->reporter;
    const char *first = name_line(adviser, race->first->site.position);
    const char *second = name_line(adviser, race->second->site.position);
    bool is_of_warp = is_within_warp(adviser, race);
    const char *barrier = is_of_warp ? "__syncwarp()" : "__syncthreads()";
    if (!race_crosses_rounds(race) && string_equals(first, second) && event_writes(race->second))
        return say(reporter, "read into a local, then have all threads call %s, then write", barrier);
    const char *between = race_crosses_rounds(race) ? say(reporter, "between %s and the next round's %s", first, second)
                                                    : say(reporter, "between %s and %s", first, second);
    SlotList slots = {0};
    if (adviser->finding->severity > SEVERITY_NOTE)
        slots = slots_between(adviser, race->first, race->second, race->second);
    const Node *branch = NULL;
    FOR_EACH (slot, slots) {
        branch = slot_divergence(adviser, slot, is_of_warp ? BY_LANE : BY_THREAD).node;
        if (!branch)
            break;
    }
    if (!branch)
        return say(reporter, "have all threads call %s %s", barrier, between);
    const char *where = name_line(adviser, branch->site.position);
    if (!is_of_warp && (has_warp_roles(adviser->kernel) || branch->otherwise.first))
        return say(reporter,
                   "put a named barrier %s, with a number of its own and the count of the threads that take the branch "
                   "on %s (bar.sync N, COUNT); a barrier of the whole block would wait for threads that never come",
                   between, where);
    return say(reporter,
               "a barrier is needed %s, but not all threads go the same way on %s: let all of them through, "
               "guard only the work, and call %s in between",
               between, where, barrier);
}

static const char *describe_race_of_blocks(const Adviser *adviser, const Race *race) {
    const Event *read = race->first->kind == EVENT_LOAD ? race->first : race->second;
    const Event *other = read == race->first ? race->second : race->first;
    // A read that comes before the thread's own atomic cannot be after the final value.
    if (read->kind == EVENT_LOAD && other->kind == EVENT_ATOMIC && read->index < other->index)
        return say(adviser->reporter,
                   "other blocks change it atomically, so make the read on %s a relaxed atomic load too: "
                   "cuda::atomic_ref<T, cuda::thread_scope_device>(x).load(cuda::memory_order_relaxed)",
                   name_line(adviser, read->site.position));
    return "write to a separate buffer, split the kernel between the two accesses, or hold the same lock around both; "
           "__syncthreads() does not order blocks";
}

void advise_race(Reporter *reporter, Finding *finding, const Kernel *kernel, const RaceGroup *group) {
    const Race *race = group->races.items;
    Adviser adviser = {reporter, finding, kernel, race->witness};
    if (advise_collision(&adviser, race))
        return;
    finding->fix =
        race->distance == OTHER_BLOCK ? describe_race_of_blocks(&adviser, race) : describe_barrier(&adviser, race);
    if (race->distance == OTHER_BLOCK || finding->severity == SEVERITY_NOTE || !wants_proposals(&adviser))
        return;
    DemandList demands = {0}, wishes = {0};
    RaceList all = races_in(kernel, race->second->space);
    add_demands(&adviser, &group->races, &demands);
    add_demands(&adviser, &all, &wishes);
    if (demands.count)
        propose_barriers(&adviser, &demands, &wishes);
}
