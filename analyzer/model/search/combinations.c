// To reach each event is not enough where a bug needs two things in one run. These goals ask the solver for such runs.
// Tested by shared-race/two_at_once.cu and divergent-barrier/edge_of_rare_path.cu.
#include "analyzer/model/search/explorer.h"

enum { MOST_SPLITS = 4, MOST_PAIRS = 4, FARTHEST_PAIR = 64 };

static Guard *guard_within(Machine *machine, const Guard *outer, Term *condition) {
    return arena_copy(machine->arena, &(Guard){outer, condition, outer ? outer->depth + 1 : 1}, sizeof(Guard));
}

const Loop *loop_around(const Node *node) {
    do
        node = node->parent;
    while (node && !node->loop);
    return node ? node->loop : NULL;
}

// An arm that skips a barrier, and a round after it:
//
//     for (...) { s[t] = in[i]; __syncthreads(); if (s[0] < 0) continue; __syncthreads(); }
static void pursue_skipped_barriers(Explorer *explorer) {
    Machine *machine = explorer->machine;
    FOR_EACH (at, machine->trace->nodes)
        for (int arm = 0; arm < 2; arm++) {
            const Node *branch = *at;
            const BranchRecord *record = &explorer->branches[branch->id];
            if (!record->skips_sync[arm] || !may_take_arm(explorer, branch, arm))
                continue;
            const Loop *loop = loop_around(branch);
            const Guard *guard = guard_within(
                machine, branch->guard, arm ? term_not(&machine->trace->terms, branch->condition) : branch->condition);
            if (loop && !record->is_taken_in_later_round[arm] && machine->plan.nodes[loop->node->id].has_come_round)
                ask_and_run(explorer, &(Question){guard, loop});
            if (!machine->plan.nodes[branch->id].was_taken[arm])
                ask_and_run(explorer, &(Question){guard});
        }
}

static bool find_thread_index(TermWalk *walk, Term *term) {
    *(bool *)walk->context |= term->depends_on & ON_THREAD;
    if (term->kind == TERM_CARRIED)
        term_walk(walk, term->carried->initial);
    return term->depends_on & ON_LOOP;
}

// Does it rest on the thread's index, and on a size or a block that another scenario could choose differently?
static bool has_movable_edge(Arena *arena, Term *condition) {
    bool has_index = false;
    term_walk(&(TermWalk){arena, find_thread_index, &has_index}, condition);
    return has_index && condition->depends_on & (ON_INPUT | ON_BLOCK | ON_EVENT);
}

static bool is_missed_by_some(const Explorer *explorer, const Event *barrier, const Term *condition) {
    FOR_EACH (fault, explorer->faults)
        if (fault->event == barrier && fault->branch &&
            (fault->kind == FAULT_BARRIER_SKIPPED ||
             term_without_not(fault->branch->condition) == term_without_not((Term *)condition)))
            return true;
    return false;
}

// One thread at a barrier, and another of its block turned away:
//
//     if (mode == 3 && row < height) __syncthreads();
static void pursue_split_barriers(Explorer *explorer) {
    Machine *machine = explorer->machine;
    Map is_seen = {0};
    int asked = 0;
    FOR_EACH (at, machine->trace->events) {
        const Event *barrier = *at;
        if (barrier->kind != EVENT_BARRIER || barrier->width || !explorer->sightings->reach[barrier->index].is_unforced)
            continue;
        for (const Guard *part = barrier->guard; part && !map_get_pointer(&is_seen, part); part = part->outer) {
            map_put_pointer(machine->arena, &is_seen, part, part);
            if (!has_movable_edge(machine->arena, part->condition) ||
                is_missed_by_some(explorer, barrier, part->condition) || asked++ >= MOST_SPLITS)
                continue;
            const Guard *away = guard_within(machine, part->outer, term_not(&machine->trace->terms, part->condition));
            ask_and_run(explorer, &(Question){barrier->guard, .in_other_thread = away});
        }
    }
}

static bool have_never_met(const Explorer *explorer, const Event *first, const Event *second) {
    const Reach *a = &explorer->sightings->reach[first->index], *b = &explorer->sightings->reach[second->index];
    return second->space == SPACE_SHARED && second->address && first->place->base == second->place->base &&
           (event_writes(first) || event_writes(second)) && a->is_unforced && b->is_unforced && a->runs && b->runs &&
           !(a->runs & b->runs) && !guards_exclude(first->guard, second->guard);
}

// Two accesses with no barrier between them, which each need a switch of their own:
//
//     if (!in_place) x = s[t + 1];
//     if (keeps_total) s[t] = x;
static void pursue_pairs(Explorer *explorer) {
    const EventList *events = &explorer->machine->trace->events;
    Map is_asked = {0};
    for (size_t i = 0; i < events->count; i++) {
        const Event *first = events->items[i];
        if (first->space != SPACE_SHARED || !first->address)
            continue;
        for (size_t j = i + 1; j < events->count && j < i + FARTHEST_PAIR && is_asked.count < MOST_PAIRS; j++) {
            const Event *second = events->items[j];
            if (second->kind == EVENT_BARRIER && guards_common(first->guard, second->guard) == second->guard)
                break;
            const Guard *guards[] = {first->guard, second->guard};
            if (!have_never_met(explorer, first, second) || map_get(&is_asked, (const void *)guards, sizeof guards))
                continue;
            *map_slot(explorer->machine->arena, &is_asked, (const void *)guards, sizeof guards) = explorer;
            ask_and_run(explorer, &(Question){first->guard, .in_other_thread = second->guard});
        }
    }
}

void pursue_combinations(Explorer *explorer) {
    pursue_skipped_barriers(explorer);
    pursue_split_barriers(explorer);
    pursue_pairs(explorer);
}
