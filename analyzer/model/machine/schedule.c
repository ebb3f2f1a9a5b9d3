// Runs the strands of a cluster in turn, splits those that wait, and finds out when nobody can go on.
#include "analyzer/model/machine/machine.h"

enum { MOST_STRANDS = 160, MOST_WAITERS = 4 };

static void switch_to(Machine *machine, Strand *strand) {
    machine->strand = strand;
    machine->block = strand->block;
}

static void give_threads(Strand *strand, Mask threads) {
    strand->own = threads;
    strand->first_thread = mask_next(&threads, 0);
    FOR_THREADS (thread, &threads)
        strand->end_thread = thread + 1;
}

// Strands are used again, with the room that their values took.
static Strand *spare_strand(Machine *machine, size_t number) {
    const Trace *trace = machine->trace;
    if (number == machine->spare_strands.count) {
        PUSH(machine->arena, machine->spare_strands, NEW(machine->arena, Strand));
        machine->spare_strands.items[number]->loops = NEW_ARRAY(machine->arena, LoopState, trace->loops.count);
    }
    Strand *strand = machine->spare_strands.items[number];
    strand->nest.count = 0;
    *strand = (Strand){.nest = strand->nest,
                       .loops = strand->loops,
                       .lanes = strand->lanes,
                       .lanes_count = strand->lanes_count,
                       .states = strand->states,
                       .settled_at = strand->settled_at};
    strand->started_at = ++machine->clock;
    return strand;
}

static Strand *add_strand(Machine *machine, Block *block, Mask threads) {
    Cluster *cluster = &machine->cluster;
    // Only the first strand is sure to have had these threads before, in a block of the same rank.
    bool keeps_values = !cluster->strands.count && !memcmp(&machine->strand->own, &threads, sizeof threads);
    Strand *strand = spare_strand(machine, cluster->strands.count);
    strand->settled_at = keeps_values ? strand->settled_at : strand->started_at;
    strand->block = block;
    give_threads(strand, threads);
    block->strand_count++;
    PUSH(machine->run.arena, cluster->strands, strand);
    return strand;
}

static void keep_threads(Strand *strand, const Mask *threads) {
    give_threads(strand, mask_within(strand->own, threads));
    strand->active = mask_within(strand->active, threads);
    FOR_EACH (nesting, strand->nest) {
        nesting->waiting = mask_within(nesting->waiting, threads);
        nesting->gathered = mask_within(nesting->gathered, threads);
    }
}

// Moves the threads to a strand of their own, which is at the same place and knows the same values.
static void split_off(Machine *machine, Strand *old, Mask threads) {
    Strand *new = add_strand(machine, old->block, old->own);
    FOR_EACH (nesting, old->nest)
        PUSH(machine->arena, new->nest, *nesting);
    memcpy(new->loops, old->loops, machine->trace->loops.count * sizeof *old->loops);
    new->active = old->active;
    new->next = old->next;
    new->is_waiting = old->is_waiting;
    new->control = old->control;
    new->branch = old->branch;
    new->branch_taint = old->branch_taint;
    keep_threads(new, &threads);
    switch_to(machine, new);
    FOR_EACH (state, old->states)
        if (old->lanes[(*state)->id]->computed_at >= old->started_at)
            lanes_assign(machine, lanes_of_state(machine, *state), old->lanes[(*state)->id]);
    new->uneven_loops = old->uneven_loops;
    keep_threads(old, (Mask[]){mask_without(old->own, &threads)});
}

static bool waits_with_all_threads(const Strand *strand) {
    return strand->next->event->kind == EVENT_BARRIER;
}

// A warp stays together for as long as anything else can move, since its lanes may still have to exchange values.
static bool split_waiting_strands(Machine *machine, bool splits_warps) {
    Cluster *cluster = &machine->cluster;
    size_t count = cluster->strands.count;
    for (size_t i = 0; i < count && cluster->strands.count < MOST_STRANDS; i++) {
        Strand *strand = cluster->strands.items[i];
        if (strand->is_finished || waits_with_all_threads(strand))
            continue;
        Mask waiting = threads_still_waiting(strand);
        waiting = splits_warps ? waiting : mask_of_whole_warps(waiting);
        Mask others = mask_without(strand->own, &waiting), gone = strand->block->returned;
        if (!mask_is_empty((Mask[]){mask_without(others, &gone)}))
            split_off(machine, strand, others);
    }
    return cluster->strands.count > count;
}

// Whoever waits at a barrier for everybody is held up by somebody else, and is not where the trouble starts.
static bool waits_for_everybody(const Strand *strand) {
    Mask waiting = threads_still_waiting(strand);
    return strand->block->awaited[mask_next(&waiting, 0)].barrier->arrived;
}

static void add_waiter(Machine *machine, Fault *fault, Strand *strand) {
    const Event *event = strand->next->event;
    Mask waiting = threads_still_waiting(strand);
    int first = mask_next(&waiting, 0), count = 0;
    FOR_THREADS (thread, &waiting)
        count++;
    FOR_EACH (known, fault->waiters)
        if (known->event == event) {
            known->threads += known->thread.block == strand->block->number ? count : 0;
            return;
        }
    switch_to(machine, strand);
    Witness witness = make_witness(machine, event, first, first, 0);
    const Awaited *awaited = &strand->block->awaited[first];
    Waiter waiter = describe_waiter(awaited->barrier, event, witness.threads[0], awaited->phases - 1);
    waiter.threads = count;
    if (!fault->event) {
        fault->event = event;
        fault->witness = witness;
    }
    if (fault->waiters.count < MOST_WAITERS)
        PUSH(machine->trace->arena, fault->waiters, waiter);
}

// Records the deadlock. If it is a real one, lets a strand through, so that the code behind it is still reached.
static void break_deadlock(Machine *machine) {
    Cluster *cluster = &machine->cluster;
    Fault fault = {FAULT_DEADLOCK};
    Strand *first = NULL;
    for (int turn = 0; turn < 2; turn++)
        FOR_EACH (strand, cluster->strands) {
            if ((*strand)->is_finished || waits_for_everybody(*strand) != turn)
                continue;
            first = first ? first : *strand;
            if (!cluster->is_derailed)
                add_waiter(machine, &fault, *strand);
        }
    if (!first)
        return;
    switch_to(machine, first);
    fault.witness.doubts |= cluster->sync_doubts | doubt_if(cluster->strands.count >= MOST_STRANDS, DOUBT_OPAQUE_SYNC);
    // Where rounds were left out, or threads were forced into an arm, some arrivals are bound to be missing.
    if (fault.event && !(cluster->sync_doubts & (doubts_of(DOUBT_ROUNDS_LEFT_OUT) | doubts_of(DOUBT_FORCED_PATH))))
        record_fault(machine, fault);
    machine->run.has_protocol_fault |= !(cluster->sync_doubts & doubts_of(DOUBT_ROUNDS_LEFT_OUT));
    cluster->is_stuck = !cluster->is_derailed && fault.witness.doubts;
    cluster->is_derailed = true;
    FOR_THREADS (thread, &first->own)
        first->block->awaited[thread].barrier = NULL;
}

static Block *new_block(Machine *machine, const int64_t index[3], int rank) {
    Arena *arena = machine->run.arena;
    const int64_t *grid = machine->grid_dim;
    int count = machine->thread_count;
    Block *block = NEW(arena, Block);
    memcpy(block->index, index, sizeof block->index);
    block->number = (int64_t)((uint64_t)index[0] + (uint64_t)grid[0] * (uint64_t)(index[1] + grid[1] * index[2]));
    block->rank = rank;
    block->first_warp = rank * warps_in_block(machine);
    block->known = (const Clock **)NEW_ARRAY(arena, const Clock *, count);
    block->departures = NEW_ARRAY(arena, Departure, count);
    block->awaited = NEW_ARRAY(arena, Awaited, count);
    block->cluster_arrivals = NEW_ARRAY(arena, uint32_t, count);
    block->locks = NEW_ARRAY(arena, uint32_t, count);
    for (int thread = 0; thread < count; thread++)
        mask_add(&block->all, thread);
    block->started = new_milestone(machine);
    if (machine->run.live_blocks > 1)
        clock_acquire(machine, block, &block->all, clock_with_progress(machine, NULL, block->started, 1));
    return block;
}

void reset_strands(Machine *machine) {
    Strand *strand = spare_strand(machine, 0);
    strand->block = NEW(machine->run.arena, Block);
    for (int thread = 0; thread < machine->thread_count; thread++)
        mask_add(&strand->block->all, thread);
    give_threads(strand, strand->block->all);
    switch_to(machine, strand);
    lanes_forget_all(machine);
}

static void start_cluster(Machine *machine, const int64_t index[3], bool is_last) {
    const int64_t *size = machine->cluster_dim;
    machine->event = NULL;
    machine->run.milestones = 0;
    machine->run.live_blocks = (int)(size[0] * size[1] * size[2]);
    machine->cluster = (Cluster){.started_at = advance_time(machine), .dependency = new_milestone(machine)};
    for (int rank = 0; rank < machine->run.live_blocks; rank++) {
        int64_t own[3], rest = rank;
        for (int axis = 0; axis < 3; rest /= size[axis++])
            own[axis] = index[axis] - index[axis] % size[axis] + rest % size[axis];
        Block *block = machine->cluster.blocks[rank] = new_block(machine, own, rank);
        block->is_last = is_last && rank == machine->run.live_blocks - 1;
        Strand *strand = add_strand(machine, block, block->all);
        strand->active = block->all;
        strand->next = machine->trace->root;
    }
}

void run_cluster(Machine *machine, const int64_t index[3], bool is_last) {
    Cluster *cluster = &machine->cluster;
    start_cluster(machine, index, is_last);
    for (bool is_running = true; is_running && !cluster->is_stuck && !is_over_budget(machine);) {
        bool has_moved = false;
        is_running = false;
        FOR_EACH (strand, cluster->strands) {
            if ((*strand)->is_finished)
                continue;
            switch_to(machine, *strand);
            has_moved |= run_strand(machine);
            is_running |= !(*strand)->is_finished;
            machine->work += 8;
        }
        if (is_running && !has_moved && !is_over_budget(machine) && !release_full_barriers(machine) &&
            !split_waiting_strands(machine, false) && !complete_boxes(machine) && !split_waiting_strands(machine, true))
            break_deadlock(machine);
    }
    if (!is_over_budget(machine))
        check_peer_exits(machine);
    switch_to(machine, cluster->strands.items[0]);
}
