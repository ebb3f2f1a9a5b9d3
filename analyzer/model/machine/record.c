// Notes what a run sees: faults, and which threads reach each event.
#include "analyzer/model/machine/machine.h"

uint32_t advance_time(Machine *machine) {
    const Event *event = machine->event;
    PUSH(machine->run.arena, machine->run.moments, (Moment){event, event ? round_of(machine, event) : 0});
    return current_time(machine);
}

Doubts doubts_of_path(Taint control) {
    return doubt_if(control & (TAINT_GUESS | TAINT_BLURRED), DOUBT_UNKNOWN_PATH) |
           doubt_if(control & TAINT_FORCED, DOUBT_FORCED_PATH);
}

Doubts doubts_since(const Machine *machine, const Block *block, uint32_t time) {
    if (time < machine->cluster.started_at)
        return 0;
    // Once an arrival or a wait has been forced, every later phase may be another than it would be. Tested by
    // shared-race/after_forced_wait.cu.
    return (machine->cluster.sync_doubts & doubts_of(DOUBT_FORCED_PATH)) |
           (time < block->doubt_time ? block->doubts : 0) |
           (time < machine->block->doubt_time ? machine->block->doubts : 0);
}

void doubt_order(Machine *machine, Doubt doubt) {
    uint32_t now = advance_time(machine);
    machine->block->doubt_time = now > machine->block->doubt_time ? now : machine->block->doubt_time;
    machine->block->doubts |= doubts_of(doubt);
}

Witness make_witness(const Machine *machine, const Event *event, int first, int second, Taint taint) {
    int64_t round = round_of(machine, event), number = machine->block->number;
    Witness witness = {true, doubts_of_path(taint) | doubt_if(taint & TAINT_UNLUCKY, DOUBT_UNLUCKY_INPUT),
                       .threads = {{first, number, round}, {second, number, round}}, .block_count = 1,
                       .has_roles = machine->block->strand_count > 1};
    for (int axis = 0; axis < 3; axis++) {
        witness.block_dim[axis] = (int)machine->block_dim[axis];
        if (__builtin_mul_overflow(witness.block_count, machine->grid_dim[axis], &witness.block_count))
            witness.block_count = INT64_MAX;
    }
    return witness;
}

void record_fault(Machine *machine, Fault fault) {
    Run *run = &machine->run;
    if (machine->cluster.is_derailed)
        return;
    uint32_t key[] = {fault.kind, fault.event->index};
    Fault **known = (Fault **)map_slot(run->arena, &run->fault_of, key, sizeof key);
    if (!*known) {
        *known = arena_copy(run->arena, &fault, sizeof fault);
        PUSH(run->arena, run->faults, *known);
    } else if (witness_strength(&(*known)->witness) + (*known)->is_handback_early <
               witness_strength(&fault.witness) + fault.is_handback_early)
        **known = fault;
}

static void find_lanes_on_one_word(Machine *machine, const Event *event, Reach *reach) {
    const Lanes *address = lanes_of(machine, event->address);
    const Mask *active = &machine->strand->active;
    FOR_THREADS (thread, active) {
        int other = mask_next(active, thread + 1);
        if (other / WARP == thread / WARP && other >= 0 && lane_value(address, thread) == lane_value(address, other) &&
            lane_shadow(address, thread) == lane_shadow(address, other)) {
            reach->same_word = make_witness(machine, event, thread, other, machine->strand->control & TAINT_DOUBTFUL);
            return;
        }
    }
}

static bool precedes_dependency_wait(const Machine *machine) {
    if (!machine->plan.has_dependency_wait)
        return true;
    const Clock *last = NULL;
    FOR_THREADS (thread, &machine->strand->active) {
        const Clock *clock = machine->block->known[thread];
        if ((!last || clock != last) && !clock_progress(clock, machine->cluster.dependency))
            return !machine->block->doubts && !(machine->strand->control & TAINT_DOUBTFUL);
        last = clock;
    }
    return false;
}

void record_reach(Machine *machine, const Event *event) {
    const Strand *strand = machine->strand;
    Reach *reach = &machine->run.reach[event->index];
    if (!reach->most_in_block) {
        reach->first_thread = mask_next(&strand->active, 0);
        reach->first_block = machine->block->number;
    }
    reach->is_in_many_blocks |= reach->first_block != machine->block->number;
    reach->is_in_later_round |= round_of(machine, event) > 0;
    reach->is_unforced |= !(strand->control & TAINT_FORCED);
    reach->precedes_dependency_wait = reach->precedes_dependency_wait || precedes_dependency_wait(machine);
    int in_block = 0;
    for (int warp = 0; warp * WARP < machine->thread_count; warp++) {
        int in_warp = __builtin_popcount(strand->active.warps[warp]);
        in_block += in_warp;
        reach->most_in_warp = in_warp > reach->most_in_warp ? in_warp : reach->most_in_warp;
        if (in_warp > 1 && !witness_is_sure(&reach->lanes)) {
            int first = mask_next(&strand->active, warp * WARP);
            reach->lanes = make_witness(machine, event, first, mask_next(&strand->active, first + 1),
                                        strand->control & TAINT_DOUBTFUL);
        }
    }
    reach->most_in_block = in_block > reach->most_in_block ? in_block : reach->most_in_block;
    if (event->address && event->access >= ACCESS_VOLATILE && event->loop && !reach->same_word.is_seen)
        find_lanes_on_one_word(machine, event, reach);
}

void record_unknown_address(Machine *machine, const Event *event, const Term *term) {
    enum { MOST_STEPS = 200 };
    Reach *reach = &machine->run.reach[event->index];
    for (int step = 0; term && !reach->unknown_part && step < MOST_STEPS; step++) {
        const Term *parts[] = {term->operands[0], term->operands[1], term->operands[2],
                               term->kind == TERM_INPUT     ? map_get_pointer(&machine->plan.binding, term)
                               : term->kind == TERM_CARRIED ? term->carried->initial
                               : term->kind != TERM_RESULT  ? NULL
                               : term->event->address       ? term->event->address
                                                            : term->event->value};
        const Term *next = NULL;
        for (size_t i = 0; i < COUNT_OF(parts) && !next && term->kind != TERM_GUESS; i++)
            next = parts[i] && lanes_of(machine, parts[i])->taint & TAINT_GUESS ? parts[i] : NULL;
        reach->unknown_part = next ? NULL : term;
        term = next;
    }
}

void record_order(Machine *machine, const Touch *earlier, const Touch *later) {
    Reach *reach = &machine->run.reach[later->event->index];
    if (reach->ordered_by || earlier->time < machine->cluster.started_at ||
        (earlier->block == later->block && earlier->thread == later->thread) ||
        (!event_writes(earlier->event) && !event_writes(later->event)))
        return;
    uint32_t known = clock_time(machine->block->known[later->thread], earlier->block, earlier->thread);
    if (known > earlier->time) {
        reach->ordered_after = earlier->event;
        reach->ordered_by = machine->run.moments.items[known - 1].event;
    }
}
