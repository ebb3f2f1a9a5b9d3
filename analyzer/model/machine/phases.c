// What all barriers have in common: arrivals gather in a phase, and those who wait for it learn what they published.
#include "analyzer/model/machine/machine.h"

Barrier *new_barrier(Machine *machine, int64_t address) {
    Barrier *barrier = NEW(machine->run.arena, Barrier);
    barrier->address = address;
    barrier->stage = -1;
    barrier->milestone = new_milestone(machine);
    PUSH(machine->run.arena, barrier->phases, NEW(machine->run.arena, Phase));
    return barrier;
}

static bool knows_arrival(const Machine *machine, const Arrival *arrival, int thread) {
    const Clock *clock = machine->block->known[thread];
    for (int other = mask_next(&arrival->threads, 0); other >= 0;
         other = mask_next(&arrival->threads, (other / WARP + 1) * WARP)) {
        bool is_own_warp = arrival->block == machine->block && other / WARP == thread / WARP;
        if (!is_own_warp && arrival->time > clock_time_of_warp(clock, arrival->block, other))
            return false;
    }
    return true;
}

// A thread need not wait for a phase to know that it is over: it may know of every arrival, as after a block barrier.
static bool knows_all_arrivals(const Machine *machine, const Phase *phase, int thread) {
    FOR_EACH (arrival, phase->arrivals)
        if (!knows_arrival(machine, arrival, thread))
            return false;
    return !phase->has_copies;
}

uint32_t phases_known(const Machine *machine, const Barrier *barrier, int thread) {
    uint32_t progress = 1;
    const Clock *last = NULL;
    for (int lane = thread - thread % WARP; lane < machine->thread_count && lane / WARP == thread / WARP; lane++) {
        const Clock *clock = machine->block->known[lane];
        if (clock != last && clock_progress(clock, barrier->milestone) > progress)
            progress = clock_progress(clock, barrier->milestone);
        last = clock;
    }
    uint32_t known = progress - 1;
    while (known < phases_over(barrier) && knows_all_arrivals(machine, barrier->phases.items[known], thread))
        known++;
    return known;
}

void add_arrival(Machine *machine, Barrier *barrier, const Event *event, const Mask *threads, bool publishes) {
    Phase *phase = open_phase(barrier);
    const Clock *clock = clock_release(machine, machine->block, threads);
    phase->clock = join_clocks(machine, phase->clock, publishes ? clock : clock_milestones_only(machine, clock));
    PUSH(machine->run.arena, phase->arrivals, (Arrival){event, machine->block, *threads, current_time(machine)});
}

static const Event *last_arrival(const Phase *phase) {
    return phase->arrivals.count ? phase->arrivals.items[phase->arrivals.count - 1].event : NULL;
}

Waiter describe_waiter(const Barrier *barrier, const Event *event, Thread thread, uint32_t phase) {
    bool is_open = phase >= phases_over(barrier);
    const Event *arrival = last_arrival(is_open ? open_phase(barrier) : barrier->phases.items[phase]);
    if (!arrival && phases_over(barrier))
        arrival = last_arrival(barrier->phases.items[phases_over(barrier) - 1]);
    return (Waiter){event,
                    thread,
                    1,
                    is_shared_address(barrier->address) ? offset_in_window(barrier->address) : barrier->address,
                    barrier->stage,
                    phase,
                    barrier->expected,
                    is_open ? barrier->pending : 0,
                    is_open && !open_phase(barrier)->boxes.count ? barrier->bytes : 0,
                    barrier->init,
                    arrival};
}

static void record_phase_fault(Machine *machine, FaultKind kind, const Barrier *barrier, const Event *event,
                               Thread thread, uint32_t phase, Doubts doubts) {
    Cluster *cluster = &machine->cluster;
    uint32_t key[] = {kind, event->index};
    if (cluster->is_derailed || cluster->sync_doubts & doubts_of(DOUBT_ROUNDS_LEFT_OUT) || barrier->is_unsure ||
        map_get(&machine->run.fault_of, key, sizeof key))
        return;
    Fault fault = {kind, event, .witness = make_witness(machine, event, thread.rank, thread.rank, 0)};
    fault.witness.threads[0] = thread;
    fault.witness.doubts |= doubts | cluster->sync_doubts | machine->block->doubts;
    PUSH(machine->trace->arena, fault.waiters, describe_waiter(barrier, event, thread, phase));
    fault.other = fault.waiters.items[0].arrival;
    machine->run.has_protocol_fault |= !doubts;
    record_fault(machine, fault);
}

void check_arrival_order(Machine *machine, Barrier *barrier, const Event *event, int thread) {
    if (!phases_over(barrier) || phases_known(machine, barrier, thread) == phases_over(barrier))
        return;
    // Consumers release the stages of all blocks together, and in practice no block's barrier falls a phase behind.
    bool is_remote = is_shared_address(barrier->address) && rank_of_address(barrier->address) != machine->block->rank;
    if (!is_remote)
        record_phase_fault(machine, FAULT_WRONG_PHASE, barrier, event,
                           (Thread){thread, machine->block->number, round_of(machine, event)}, phases_over(barrier) - 1,
                           0);
}

// A wait names a phase only by its parity, so it must be over before the next phase ends.
static void check_passages(Machine *machine, const Barrier *barrier) {
    uint32_t phase = phases_over(barrier);
    if (!phase || !open_phase(barrier)->clock)
        return;
    FOR_EACH (passage, barrier->phases.items[phase - 1]->passages) {
        bool is_in_time =
            passage->time < clock_time_of_warp(open_phase(barrier)->clock, passage->block, passage->thread.rank);
        // An arrival that publishes nothing still comes after its own thread's wait.
        FOR_EACH (arrival, open_phase(barrier)->arrivals)
            is_in_time |= arrival->block == passage->block && arrival->threads.warps[passage->thread.rank / WARP];
        if (!is_in_time)
            record_phase_fault(machine, FAULT_LEFT_BEHIND, barrier, passage->event, passage->thread, phase - 1, 0);
    }
}

void end_phase(Machine *machine, Barrier *barrier) {
    Phase *phase = open_phase(barrier), *next = NEW(machine->run.arena, Phase);
    check_passages(machine, barrier);
    // The block's own barrier is never asked about its phases, so ordinary kernels pay for no milestone.
    if (!barrier->arrived || barrier == machine->cluster.barrier)
        phase->clock = clock_with_progress(machine, phase->clock, barrier->milestone, phases_over(barrier) + 2);
    // Whoever sees a later phase of an mbarrier end has seen this one end too.
    next->clock = is_shared_address(barrier->address) ? phase->clock : NULL;
    PUSH(machine->run.arena, barrier->phases, next);
    barrier->pending = barrier->expected;
    barrier->bytes = 0;
}

Mask threads_still_waiting(const Strand *strand) {
    Mask waiting = {0};
    FOR_THREADS (thread, &strand->active) {
        const Awaited *awaited = &strand->block->awaited[thread];
        if (awaited->barrier && phases_over(awaited->barrier) < awaited->phases)
            mask_add(&waiting, thread);
    }
    return waiting;
}

static void note_passage(Machine *machine, const Event *event, Awaited awaited, const Mask *threads) {
    Barrier *barrier = awaited.barrier;
    for (int thread = mask_next(threads, 0); thread >= 0; thread = mask_next(threads, (thread / WARP + 1) * WARP)) {
        Thread passer = {thread, machine->block->number, round_of(machine, event)};
        if (phases_over(barrier) > awaited.phases)
            record_phase_fault(machine, FAULT_LEFT_BEHIND, barrier, event, passer, awaited.phases - 1, 0);
        else
            PUSH(machine->run.arena, barrier->phases.items[awaited.phases - 1]->passages,
                 (Passage){event, machine->block, passer, current_time(machine)});
    }
}

void pass_barriers(Machine *machine, const Event *event) {
    Block *block = machine->block;
    // Threads that missed an ordinary barrier are reported for that, and not again for the races that follow.
    Mask rest = event->kind == EVENT_BARRIER ? machine->strand->own : machine->strand->active;
    for (int first = mask_next(&rest, 0); first >= 0; first = mask_next(&rest, first + 1)) {
        Awaited awaited = block->awaited[first];
        Mask alike = {0};
        FOR_THREADS (thread, &rest)
            if (block->awaited[thread].barrier == awaited.barrier && block->awaited[thread].phases == awaited.phases)
                mask_add(&alike, thread);
        rest = mask_without(rest, &alike);
        if (!awaited.barrier || !awaited.phases)
            continue;
        if (event->kind == EVENT_MBARRIER && !event->is_token)
            note_passage(machine, event, awaited, &alike);
        clock_acquire(machine, block, &alike, awaited.barrier->phases.items[awaited.phases - 1]->clock);
    }
    give_barrier_result(machine, event);
}
