// The barriers that the hardware numbers: the block's own, named ones, and the cluster's.
#include "analyzer/model/machine/machine.h"

static Mask live_threads(const Block *block) {
    return mask_without(mask_without(block->all, &block->returned), &block->halted);
}

void synchronize_block(Machine *machine) {
    Block *block = machine->block;
    synchronize(machine, &block->all);
    block->common = block->known[0];
    block->barrier_time = current_time(machine);
}

// `absent` are the live threads that do not get to the barrier.
static void check_arrivals(Machine *machine, const Event *event, const Mask *absent) {
    Block *block = machine->block;
    const Strand *strand = machine->strand;
    bool is_skipped = !mask_is_empty(absent);
    // Warps that have finished a job of their own leave nobody's slot unwritten.
    if (!is_skipped && (mask_is_empty(&block->returned) || block->strand_count > 1))
        return;
    // The best-founded absence is the one to report.
    int missing = -1;
    FOR_THREADS (thread, is_skipped ? absent : &block->returned)
        if (missing < 0 || (block->departures[missing].taint & (TAINT_DOUBTFUL | TAINT_UNLUCKY)))
            missing = thread;
    const Departure *departure = &block->departures[missing];
    record_fault(machine, (Fault){is_skipped ? FAULT_BARRIER_SKIPPED : FAULT_BARRIER_AFTER_RETURN, event,
                                  .branch = departure->branch,
                                  .witness = make_witness(machine, event, mask_next(&strand->active, 0), missing,
                                                          departure->taint | (strand->control & TAINT_DOUBTFUL))});
    if (!is_skipped && !block->barrier_after_return)
        block->barrier_after_return = event;
}

void give_barrier_result(Machine *machine, const Event *event) {
    if (event->kind == EVENT_MBARRIER || !event->value || !machine->plan.events[event->index].tracks_value)
        return;
    const Lanes *value = lanes_of(machine, event->value);
    // Only the votes of this strand are at hand.
    bool has_all_votes = machine->block->strand_count == 1 && !event->count;
    Lanes *result = result_begin(machine, event, value->taint | (has_all_votes ? 0 : TAINT_GUESS));
    if (result)
        reduce_group(event, value, &machine->strand->active, result);
    result_end(machine, result);
}

static void await_phase(Machine *machine, Barrier *barrier, const Mask *threads) {
    FOR_THREADS (thread, threads)
        machine->block->awaited[thread] = (Awaited){barrier, phases_over(barrier) + 1};
}

// For a barrier that waits for every thread of some blocks, from `first` on, until that thread has ended.
static bool end_phase_if_full(Machine *machine, Barrier *barrier, Block *const *first, int count) {
    if (!barrier || !barrier->arrived || !open_phase(barrier)->arrivals.count)
        return false;
    barrier->expected = barrier->pending = 0;
    for (int i = 0; i < count; i++) {
        Mask expected = mask_without(live_threads(first[i]), &first[i]->finished);
        for (int warp = 0; warp < warps_in_block(machine); warp++) {
            barrier->expected += __builtin_popcount(expected.warps[warp]);
            barrier->pending += __builtin_popcount(expected.warps[warp] & ~barrier->arrived[i].warps[warp]);
        }
    }
    if (barrier->pending)
        return false;
    for (int i = 0; i < count; i++) {
        Mask ended = mask_without(first[i]->all, &barrier->arrived[i]);
        Phase *phase = open_phase(barrier);
        if (!mask_is_empty(&ended))
            phase->clock = join_clocks(machine, phase->clock, clock_release(machine, first[i], &ended));
        barrier->arrived[i] = (Mask){0};
    }
    end_phase(machine, barrier);
    return true;
}

bool release_full_barriers(Machine *machine) {
    Cluster *cluster = &machine->cluster;
    bool has_released = end_phase_if_full(machine, cluster->barrier, cluster->blocks, machine->run.live_blocks);
    for (int rank = 0; rank < machine->run.live_blocks; rank++)
        for (int number = 0; number < NAMED_BARRIERS; number++)
            has_released |= end_phase_if_full(machine, cluster->blocks[rank]->whole[number], &cluster->blocks[rank], 1);
    return has_released;
}

static void arrive_with_block(Machine *machine, const Event *event, int number, const Mask *threads) {
    Barrier **barrier = &machine->block->whole[number];
    if (!*barrier) {
        *barrier = new_barrier(machine, number);
        (*barrier)->arrived = NEW(machine->run.arena, Mask);
    }
    await_phase(machine, *barrier, threads);
    add_arrival(machine, *barrier, event, threads, true);
    *(*barrier)->arrived = mask_union(*(*barrier)->arrived, threads);
    end_phase_if_full(machine, *barrier, &machine->block, 1);
}

static void synchronize_tiles(Machine *machine, int size) {
    const Mask *active = &machine->strand->active;
    for (int thread = mask_next(active, 0); thread >= 0; thread = mask_next(active, (thread / size + 1) * size)) {
        Mask tile = mask_of_tile(&machine->block->all, thread / size * size, size);
        // The rest of a tile may be in another strand, which is not waited for.
        if (!mask_is_empty((Mask[]){mask_without(tile, &machine->strand->own)}))
            doubt_order(machine, DOUBT_OPAQUE_SYNC);
        synchronize(machine, &tile);
    }
}

static Mask absent_threads(const Machine *machine) {
    Mask elsewhere = mask_without(machine->strand->own, &machine->strand->active), live = live_threads(machine->block);
    return mask_within(elsewhere, &live);
}

bool arrive_at_barrier(Machine *machine, const Event *event) {
    Block *block = machine->block;
    int size = tile_size(machine, event->width);
    if (event->width && (size <= WARP || size < machine->thread_count)) {
        synchronize_tiles(machine, size);
        return false;
    }
    check_arrivals(machine, event, (Mask[]){absent_threads(machine)});
    if (block->strand_count > 1) {
        block->grid_phase += event->scope > SCOPE_BLOCK && mask_has(&machine->strand->own, 0);
        arrive_with_block(machine, event, 0, &machine->strand->own);
        return true;
    }
    synchronize_block(machine);
    block->grid_phase += event->scope > SCOPE_BLOCK;
    give_barrier_result(machine, event);
    return false;
}

static bool is_guesswork(const Machine *machine, const Lanes *lanes) {
    return lanes && (lanes->taint & (TAINT_GUESS | TAINT_DATA) ||
                     (lanes->taint & TAINT_INPUTS && machine->trace->function->is_dependent));
}

// A warp counts as 32 arrivals, however many of its lanes are active.
static void arrive_with_warp(Machine *machine, const Event *event, int number, int64_t count, int thread) {
    Block *block = machine->block;
    Barrier *barrier = block->named[number] =
        block->named[number] ? block->named[number] : new_barrier(machine, number);
    int warp = thread / WARP;
    if (!open_phase(barrier)->arrivals.count)
        barrier->pending = barrier->expected = count;
    await_phase(machine, barrier, (Mask[]){mask_of_lanes(warp, machine->strand->active.warps[warp])});
    check_arrival_order(machine, barrier, event, thread);
    add_arrival(machine, barrier, event, (Mask[]){mask_of_lanes(warp, block->all.warps[warp])}, true);
    barrier->pending -= WARP;
    if (barrier->pending <= 0)
        end_phase(machine, barrier);
}

static bool arrive_unsurely(Machine *machine, const Event *event) {
    doubt_order(machine, DOUBT_OPAQUE_SYNC);
    machine->cluster.sync_doubts |= doubts_of(DOUBT_OPAQUE_SYNC);
    give_barrier_result(machine, event);
    return false;
}

bool arrive_at_named_barrier(Machine *machine, const Event *event) {
    const Mask *active = &machine->strand->active;
    const Lanes *identifier = event->identifier ? lanes_of(machine, event->identifier) : NULL;
    const Lanes *count = event->count ? lanes_of(machine, event->count) : NULL;
    bool is_count_made_up = count && (count->taint & TAINT_INPUTS ||
                                      (machine->trace->function->is_dependent && event->count->depends_on & ON_INPUT));
    bool is_count_senseless = is_count_made_up && lane_value(count, mask_next(active, 0)) > machine->thread_count;
    // A device function's partners are in code that is out of sight.
    if (is_guesswork(machine, identifier) || is_guesswork(machine, count) || is_count_senseless ||
        (count && !machine->trace->function->is_kernel))
        return arrive_unsurely(machine, event);
    machine->run.reach[event->index].is_located = true;
    if (count && (count->taint | (identifier ? identifier->taint : 0)) & TAINT_INPUTS)
        machine->cluster.sync_doubts |= doubts_of(DOUBT_UNLUCKY_INPUT);
    for (int thread = mask_next(active, 0); thread >= 0; thread = mask_next(active, (thread / WARP + 1) * WARP)) {
        int number = identifier ? (int)(lane_value(identifier, thread) & (NAMED_BARRIERS - 1)) : 0;
        if (count)
            arrive_with_warp(machine, event, number, lane_value(count, thread), thread);
        else
            arrive_with_block(machine, event, number,
                              (Mask[]){mask_of_lanes(thread / WARP, active->warps[thread / WARP])});
    }
    return event->action != BARRIER_ARRIVE;
}

bool arrive_at_cluster_barrier(Machine *machine, const Event *event) {
    Cluster *cluster = &machine->cluster;
    Block *block = machine->block;
    const Mask *threads = event->kind == EVENT_BARRIER ? &machine->strand->own : &machine->strand->active;
    if (!cluster->barrier) {
        cluster->barrier = new_barrier(machine, 0);
        cluster->barrier->arrived = NEW_ARRAY(machine->run.arena, Mask, machine->run.live_blocks);
    }
    Barrier *barrier = cluster->barrier;
    if (event->kind == EVENT_BARRIER)
        check_arrivals(machine, event, (Mask[]){absent_threads(machine)});
    if (event->kind != EVENT_CLUSTER_WAIT) {
        FOR_THREADS (thread, threads)
            block->cluster_arrivals[thread] = phases_over(barrier) + 1;
        add_arrival(machine, barrier, event, threads,
                    event->kind == EVENT_BARRIER || event_releases(machine->trace, event));
        barrier->arrived[block->rank] = mask_union(barrier->arrived[block->rank], threads);
        end_phase_if_full(machine, barrier, cluster->blocks, machine->run.live_blocks);
    }
    FOR_THREADS (thread, threads)
        block->awaited[thread] = (Awaited){barrier, block->cluster_arrivals[thread]};
    return event->kind != EVENT_CLUSTER_ARRIVE;
}
