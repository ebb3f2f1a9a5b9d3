#include "analyzer/model/kernel.h"

static int compare_races(const void *left, const void *right) {
    const Race *a = left, *b = right;
    if (verdict_of_witness(a->witness) != verdict_of_witness(b->witness))
        return (int)verdict_of_witness(b->witness) - (int)verdict_of_witness(a->witness);
    if ((a->distance == SAME_WARP) != (b->distance == SAME_WARP))
        return a->distance == SAME_WARP ? 1 : -1;
    if (a->second != b->second)
        return a->second->index < b->second->index ? -1 : 1;
    if (a->first != b->first)
        return a->first->index > b->first->index ? -1 : 1;
    return a->witness < b->witness ? -1 : a->witness > b->witness;
}

// A read that comes too early for one copy has another fault if the next round's copy overwrites what it reads.
static bool is_explained(const Kernel *kernel, const Conflict *conflict) {
    const Event *first = conflict->first, *second = conflict->second;
    if (kernel->is_explained[second->index] || !kernel->is_explained[first->index])
        return kernel->is_explained[second->index];
    bool is_refilled = only_reads(first) && second->kind == EVENT_ASYNC_COPY && second->index < first->index;
    FOR_EACH (fault, kernel->seen.faults)
        if (is_refilled && fault->event == first && fault->kind == FAULT_COPY_PENDING)
            return first->loop == second->loop;
    return true;
}

RaceList races_in(const Kernel *kernel, Space space) {
    RaceList races = {0};
    FOR_EACH (conflict, kernel->seen.conflicts) {
        const Event *first = conflict->first, *second = conflict->second;
        if (second->space != space || is_explained(kernel, conflict))
            continue;
        Race race = {first, second};
        for (int distance = 0; distance < DISTANCE_COUNT; distance++) {
            const Witness *witness = &conflict->at[distance];
            if (verdict_of_witness(witness) &&
                (!race.witness || verdict_of_witness(witness) >= verdict_of_witness(race.witness))) {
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
    if (witness_is_sure(race->witness) && (only_reads(race->first) || only_reads(race->second)))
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

// No barrier can stand between two threads that are in the same statement, or in the two arms of one branch.
static bool has_room_for_barrier(const Race *race) {
    return race_crosses_rounds(race) ||
           (race->first != race->second && !guards_exclude(race->first->guard, race->second->guard));
}

static bool have_one_cause(const Kernel *kernel, const Race *lead, const Race *other) {
    const Event *earlier = lead->second->index < other->second->index ? lead->second : other->second;
    const Event *later = earlier == lead->second ? other->second : lead->second;
    if (lead->distance == OTHER_BLOCK || other->distance == OTHER_BLOCK)
        return lead->second->place->base == other->second->place->base || share_event(lead, other);
    if ((has_room_for_barrier(lead) && is_separated_at(other, lead->second)) ||
        (lead->first == lead->second && share_event(lead, other)))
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
