#include "analyzer/model/kernel.h"

// Every reader has itself just stored there. If the values differ, the stores' own race says so.
static bool rereads_own_store(const Event *first, const Event *second) {
    return first->kind == EVENT_STORE && second->kind == EVENT_LOAD && first->place == second->place &&
           first->index < second->index && guard_implies(second->guard, first->guard);
}

static bool is_same_value_flag(const Kernel *kernel, const Event *store, const Event *other) {
    return store->kind == EVENT_STORE && store->space == SPACE_GLOBAL && other->kind == EVENT_LOAD &&
           term_is_constant(store->value) && reach_of(kernel, store)->repeats_value;
}

static bool sets_constant(const Event *event) {
    return (event->kind == EVENT_STORE || event->action == ATOMIC_EXCHANGE) && term_is_constant(event->value);
}

// `flags |= OVERFLOW` in many threads leaves the same word however they interleave.
static bool sets_same_bits(const Trace *trace, const Event *write, const Event *other) {
    const Term *value = write->kind == EVENT_STORE ? term_without_conversions(write->value) : NULL;
    if (!value || (!term_is(value, OP_OR) && !term_is(value, OP_AND)) || !term_is_constant(value->operands[1]))
        return false;
    const Event *read = read_of_update(trace, write);
    return read && term_without_conversions(value->operands[0]) == read->result && (other == write || other == read);
}

static bool is_benign(const Kernel *kernel, const Event *first, const Event *second) {
    if (sets_same_bits(kernel->trace, first, second) || sets_same_bits(kernel->trace, second, first))
        return true;
    if ((rereads_own_store(first, second) && !read_of_update(kernel->trace, first)) ||
        (rereads_own_store(second, first) && !(second->value->depends_on & (ON_THREAD | ON_BLOCK | ON_LOOP)) &&
         !read_of_update(kernel->trace, second)) ||
        (sets_constant(first) && sets_constant(second) && first->value->value == second->value->value))
        return true;
    return only_spares_atomic(kernel->trace, first, second) || only_spares_atomic(kernel->trace, second, first) ||
           is_same_value_flag(kernel, first, second) || is_same_value_flag(kernel, second, first) ||
           (second->kind == EVENT_ATOMIC && is_first_guess_of_cas(kernel->trace, first)) ||
           (first->kind == EVENT_ATOMIC && is_first_guess_of_cas(kernel->trace, second));
}

static int compare_races(const void *left, const void *right) {
    const Race *a = left, *b = right;
    if (a->witness->certainty != b->witness->certainty)
        return (int)b->witness->certainty - (int)a->witness->certainty;
    if ((a->distance == SAME_WARP) != (b->distance == SAME_WARP))
        return a->distance == SAME_WARP ? 1 : -1;
    if (a->second != b->second)
        return a->second->index < b->second->index ? -1 : 1;
    if (a->first != b->first)
        return a->first->index > b->first->index ? -1 : 1;
    return a->witness < b->witness ? -1 : a->witness > b->witness;
}

bool rests_on_caller(const Kernel *kernel, const Event *event) {
    return !kernel->trace->function->is_kernel && !term_object(event->address) && event->access < ACCESS_ATOMIC;
}

RaceList races_in(const Kernel *kernel, Space space) {
    RaceList races = {0};
    FOR_EACH (conflict, kernel->seen.conflicts) {
        const Event *first = conflict->first, *second = conflict->second;
        if (second->space != space || kernel->is_explained[first->index] || kernel->is_explained[second->index] ||
            is_benign(kernel, first, second) || (rests_on_caller(kernel, first) && rests_on_caller(kernel, second)))
            continue;
        Race race = {first, second};
        for (int distance = 0; distance < DISTANCE_COUNT; distance++) {
            const Witness *witness = &conflict->at[distance];
            if (witness->certainty && (!race.witness || witness->certainty >= race.witness->certainty) &&
                !is_protected(kernel, conflict, (Distance)distance)) {
                race.witness = witness;
                race.distance = (Distance)distance;
            }
        }
        if (race.witness)
            PUSH(kernel->trace->arena, races, race);
    }
    SORT(races, compare_races);
    return races;
}

static void explain_uses_of(Kernel *kernel, const Event *read) {
    const Trace *trace = kernel->trace;
    for (size_t i = read->index + 1; i < trace->events.count; i++) {
        const Event *store = trace->events.items[i];
        if (store->kind == EVENT_STORE && store->space == SPACE_GLOBAL && !kernel->is_explained[i])
            kernel->is_explained[i] = term_depends_on_event(trace->arena, store->address, read) ||
                                      (is_guarded_by(trace, store, read) && !read_of_update(trace, store));
    }
}

void explain_uses_of_reads(Kernel *kernel, const Race *race) {
    if (race->witness->certainty == CERTAIN && (only_reads(race->first) || only_reads(race->second)))
        explain_uses_of(kernel, only_reads(race->first) ? race->first : race->second);
}

bool both_reach_write(const Kernel *kernel, const Event *read, const Event *write) {
    FOR_EACH (conflict, kernel->seen.conflicts)
        if (conflict->first == write && conflict->second == write)
            return true;
    for (const Guard *guard = write->guard, *end = guards_common(read->guard, guard); guard != end;
         guard = guard->outer)
        if (guard->condition->depends_on & (ON_THREAD | ON_BLOCK) &&
            !term_depends_on_event(kernel->trace->arena, guard->condition, read))
            return reach_of(kernel, write)->repeats_value;
    return true;
}

bool race_crosses_rounds(const Race *race) {
    const Thread *threads = race->witness->threads;
    return race->distance != OTHER_BLOCK && events_common_loop(race->first, race->second) &&
           (race->first->index > race->second->index ||
            (race->first->loop == race->second->loop && threads[0].round != threads[1].round));
}

// Would a barrier just before `place` stand between the two accesses?
static bool is_separated_at(const Race *race, const Event *place) {
    if (race->first->index < race->second->index && !race_crosses_rounds(race))
        return race->first->index < place->index && place->index <= race->second->index;
    const Loop *loop = events_common_loop(race->first, race->second);
    return race_crosses_rounds(race) && loop_contains(loop, place) &&
           (place->index <= race->second->index || place->index > race->first->index);
}

static bool share_event(const Race *a, const Race *b) {
    return a->first == b->first || a->first == b->second || a->second == b->first || a->second == b->second;
}

static bool have_one_cause(const Kernel *kernel, const Race *lead, const Race *other) {
    const Event *earlier = lead->second->index < other->second->index ? lead->second : other->second;
    const Event *later = earlier == lead->second ? other->second : lead->second;
    if (lead->distance == OTHER_BLOCK || other->distance == OTHER_BLOCK)
        return lead->second->place->base == other->second->place->base || share_event(lead, other);
    if (is_separated_at(other, lead->second) || (lead->first == lead->second && share_event(lead, other)))
        return true;
    return lead->second->place->base == other->second->place->base &&
           (!barrier_between(kernel->trace, earlier, later) ||
            (share_event(lead, other) && !barrier_between(kernel->trace, other->first, other->second) &&
             !race_crosses_rounds(other) && !race_crosses_rounds(lead)));
}

RaceGroups group_races(const Kernel *kernel, const RaceList *races) {
    Arena *arena = kernel->trace->arena;
    RaceGroups groups = {0};
    FOR_EACH (race, *races) {
        size_t at = 0;
        while (at < groups.count && !have_one_cause(kernel, groups.items[at].races.items, race))
            at++;
        if (at == groups.count)
            PUSH(arena, groups, (RaceGroup){.is_within_warps = race->distance == SAME_WARP});
        PUSH(arena, groups.items[at].races, *race);
    }
    return groups;
}
