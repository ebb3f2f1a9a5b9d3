// mbarriers: a phase ends when all its arrivals are in and all the bytes that it expects have come.
#include "analyzer/model/machine/machine.h"

// One instruction in all the threads that run it.
typedef struct MbarrierUse {
    Machine *machine;
    const Event *event;
    const Lanes *address, *count, *bytes, *value, *targets;
    Lanes *result;
    // Arrivals that are counted and not yet published. Neighbouring threads are published together.
    Barrier *barrier;
    Mask arrived;
} MbarrierUse;

static Barrier *mbarrier_at(Machine *machine, int64_t address) {
    Cluster *cluster = &machine->cluster;
    Barrier **slot = (Barrier **)map_slot(machine->run.arena, &cluster->mbarrier_at, &address, sizeof address);
    if (!*slot) {
        *slot = new_barrier(machine, address);
        PUSH(machine->run.arena, cluster->mbarriers, *slot);
        note_box_boundary(machine, address);
    }
    return *slot;
}

static Thread thread_at(const Machine *machine, const Event *event, int thread) {
    return (Thread){thread, machine->block->number, round_of(machine, event)};
}

static void record_early_use(Machine *machine, Barrier *barrier, const Event *use, Thread user) {
    Witness witness = make_witness(machine, machine->event, 0, 0, machine->strand->control & TAINT_DOUBTFUL);
    witness.threads[0] = barrier->initialiser;
    witness.threads[1] = user;
    witness.offset = offset_in_window(barrier->address);
    witness.doubts |= doubts_since(machine, barrier->init_block, barrier->init_time);
    record_conflict(machine, barrier->init, use, &witness);
}

// Setting an mbarrier up is a plain write, which every other use must follow.
static void check_set_up(Machine *machine, Barrier *barrier, const Event *event, int thread) {
    machine->cluster.shares_mbarriers |= barrier->user && barrier->user != machine->strand;
    barrier->user = machine->strand;
    if (!barrier->init && !barrier->early_use) {
        barrier->early_use = event;
        barrier->early_user = thread_at(machine, event, thread);
    } else if (barrier->init && !clock_progress(machine->block->known[thread], barrier->milestone))
        record_early_use(machine, barrier, event, thread_at(machine, event, thread));
}

static void initialise(const MbarrierUse *use, int thread) {
    Machine *machine = use->machine;
    int64_t address = lane_value(use->address, thread);
    Barrier *barrier = mbarrier_at(machine, address);
    bool is_repeated = barrier->init == use->event && !phases_over(barrier) && !open_phase(barrier)->arrivals.count;
    if (barrier->init && !is_repeated) {
        *map_slot(machine->run.arena, &machine->cluster.mbarrier_at, &address, sizeof address) = NULL;
        barrier = mbarrier_at(machine, address);
    }
    FOR_EACH (at, machine->cluster.mbarriers) {
        Barrier *other = *at;
        if (other != barrier && other->init == use->event && other->init_block == machine->block) {
            other->stage += other->stage < 0;
            barrier->stage = other->stage + 1;
        }
    }
    barrier->init = use->event;
    barrier->initialiser = thread_at(machine, use->event, thread);
    barrier->init_block = machine->block;
    barrier->init_time = current_time(machine);
    barrier->pending = barrier->expected = use->count ? lane_value(use->count, thread) : 1;
    Taint taint = use->count ? use->count->taint : 0;
    barrier->is_unsure |= taint & (TAINT_GUESS | TAINT_DATA) || barrier->expected < 1;
    machine->cluster.sync_doubts |= doubt_if(taint & TAINT_INPUTS, DOUBT_UNLUCKY_INPUT);
    machine->block->known[thread] = clock_with_progress(machine, machine->block->known[thread], barrier->milestone, 1);
    if (barrier->early_use)
        record_early_use(machine, barrier, barrier->early_use, barrier->early_user);
}

static void publish_arrivals(MbarrierUse *use) {
    if (!mask_is_empty(&use->arrived))
        add_arrival(use->machine, use->barrier, use->event, &use->arrived,
                    use->event->action == MBARRIER_ARRIVE_AFTER || event_releases(use->machine->trace, use->event));
    use->arrived = (Mask){0};
}

static bool is_complete(const Barrier *barrier) {
    return barrier->pending <= 0 && !barrier->bytes && !open_phase(barrier)->boxes.count;
}

// Something counts on a barrier that is not set up yet. The race is reported, and the counts mean nothing from here on.
static bool is_countable(Barrier *barrier) {
    barrier->is_unsure |= !barrier->init;
    return !barrier->is_unsure;
}

static void arrive(MbarrierUse *use, Barrier *barrier, int thread) {
    Machine *machine = use->machine;
    const Event *event = use->event;
    int64_t count = event->action == MBARRIER_EXPECT || event->action == MBARRIER_COMPLETE ? 0
                    : use->count ? lane_value(use->count, thread)
                                 : 1;
    int64_t bytes = use->bytes ? lane_value(use->bytes, thread) : 0;
    if (barrier != use->barrier)
        publish_arrivals(use);
    use->barrier = barrier;
    if (!is_countable(barrier))
        return;
    // The phase had all its arrivals and lacked only copies. They could have come first, and this is the next phase's.
    if (barrier->pending <= 0 && count > 0 && open_phase(barrier)->boxes.count) {
        publish_arrivals(use);
        end_phase(machine, barrier);
    }
    if (use->result)
        use->result->value[thread] = use->result->shadow[thread] = phases_over(barrier);
    if (count > 0 && !use->arrived.warps[thread / WARP])
        check_arrival_order(machine, barrier, event, thread);
    if (event->action == MBARRIER_ARRIVE_AFTER)
        complete_in_phase(machine, event->engine, thread, (Awaited){barrier, phases_over(barrier) + 1});
    barrier->bytes += event->action == MBARRIER_COMPLETE ? -bytes : bytes;
    open_phase(barrier)->expected_bytes += event->action == MBARRIER_COMPLETE ? 0 : bytes;
    barrier->pending -= count;
    barrier->expected -= event->action == MBARRIER_DROP ? count : 0;
    if (count > 0)
        mask_add(&use->arrived, thread);
    if (is_complete(barrier) && (count > 0 || bytes)) {
        publish_arrivals(use);
        end_phase(machine, barrier);
    }
}

// A parity names every second phase. The wait may end on the first of them that the thread does not know to be followed
// by another, so that is all that it can count on.
static uint32_t phases_wanted(const MbarrierUse *use, const Barrier *barrier, int thread) {
    int64_t value = lane_value(use->value, thread);
    if (use->event->is_token)
        return (uint32_t)value + 1;
    uint32_t known = phases_known(use->machine, barrier, thread);
    return known + (((int64_t)known + 1 + value) & 1);
}

static bool is_wait(const Event *event) {
    return event->action == MBARRIER_WAIT || event->action == MBARRIER_TEST;
}

static bool wait_for_phases(const MbarrierUse *use) {
    Machine *machine = use->machine;
    const Event *event = use->event;
    bool blocks = event->action == MBARRIER_WAIT || machine->plan.events[event->index].is_polled;
    Awaited awaited = {0};
    bool is_unsure = false;
    int last = -1;
    FOR_THREADS (thread, &machine->strand->active) {
        if (last < 0 || last / WARP != thread / WARP ||
            lane_value(use->address, last) != lane_value(use->address, thread) ||
            lane_value(use->value, last) != lane_value(use->value, thread)) {
            Barrier *barrier = mbarrier_at(machine, lane_value(use->address, thread));
            awaited = (Awaited){barrier->is_unsure ? NULL : barrier, phases_wanted(use, barrier, thread)};
            is_unsure |= barrier->is_unsure;
        }
        if (last < 0 || last / WARP != thread / WARP || machine->block->known[last] != machine->block->known[thread] ||
            lane_value(use->address, last) != lane_value(use->address, thread))
            check_set_up(machine, mbarrier_at(machine, lane_value(use->address, thread)), event, thread);
        last = thread;
        // A single test may always come too early, and in one style of run it does.
        bool succeeds = blocks || (machine->scenario->style != STYLE_ROUND && awaited.barrier &&
                                   awaited.phases <= phases_over(awaited.barrier));
        machine->block->awaited[thread] = succeeds ? awaited : (Awaited){0};
        if (use->result)
            use->result->value[thread] = use->result->shadow[thread] = succeeds;
    }
    if (is_unsure) {
        doubt_order(machine, DOUBT_OPAQUE_SYNC);
        machine->cluster.sync_doubts |= doubts_of(DOUBT_OPAQUE_SYNC);
    }
    return true;
}

static void arrive_from_thread(MbarrierUse *use, int thread) {
    Machine *machine = use->machine;
    int64_t address = lane_value(use->address, thread);
    int64_t targets = use->targets ? lane_value(use->targets, thread) : 1 << rank_of_address(address);
    for (int rank = 0; rank < MOST_CLUSTER_BLOCKS; rank++) {
        if (!(targets >> rank & 1))
            continue;
        Barrier *barrier = mbarrier_at(machine, address_in_rank(address, rank));
        if (!note_remote_access(machine, use->event, thread, barrier->address,
                                (Awaited){barrier, phases_over(barrier) + 1}))
            continue;
        check_set_up(machine, barrier, use->event, thread);
        arrive(use, barrier, thread);
    }
}

static bool can_be_followed(const MbarrierUse *use) {
    const Machine *machine = use->machine;
    const Lanes *operands[] = {use->address, use->value, use->targets, use->bytes};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        if (operands[i] && operands[i]->taint & TAINT_GUESS)
            return false;
    FOR_THREADS (thread, &machine->strand->active)
        if (!is_shared_address(lane_value(use->address, thread)))
            return false;
    return machine->trace->function->is_kernel && (use->value || !is_wait(use->event));
}

static const Lanes *lanes_if_any(Machine *machine, const Term *term) {
    return term ? lanes_of(machine, term) : NULL;
}

bool arrive_at_mbarrier(Machine *machine, const Event *event) {
    MbarrierUse use = {machine,
                       event,
                       lanes_of(machine, event->address),
                       lanes_if_any(machine, event->count),
                       lanes_if_any(machine, event->bytes),
                       is_wait(event) ? lanes_if_any(machine, event->value) : NULL,
                       lanes_if_any(machine, event->mask)};
    use.result = result_begin(machine, event, 0);
    if (!can_be_followed(&use)) {
        record_unknown_address(machine, event,
                               use.value && use.value->taint & TAINT_GUESS ? event->value : event->address);
        doubt_order(machine, DOUBT_OPAQUE_SYNC);
        machine->cluster.sync_doubts |= doubts_of(DOUBT_OPAQUE_SYNC);
        machine->block->grid_phase += event->space == SPACE_GLOBAL && event->scope > SCOPE_CLUSTER && is_wait(event);
        if (use.result)
            lanes_set_uniform(use.result, 1, 1, is_wait(event) ? 0 : TAINT_GUESS);
        return false;
    }
    machine->run.reach[event->index].is_located = true;
    machine->work += machine->thread_count / 4;
    if (is_wait(event))
        wait_for_phases(&use);
    else
        FOR_THREADS (thread, &machine->strand->active) {
            if (event->action == MBARRIER_INIT)
                initialise(&use, thread);
            else if (event->action != MBARRIER_INVALIDATE)
                arrive_from_thread(&use, thread);
        }
    publish_arrivals(&use);
    result_end(machine, use.result);
    return is_wait(event);
}

Awaited deliver_bytes(Machine *machine, const Event *copy, int thread, int64_t barrier_address, int64_t destination,
                      int64_t bytes) {
    Barrier *barrier = mbarrier_at(machine, barrier_address);
    Phase *phase = open_phase(barrier);
    Awaited awaited = {barrier, phases_over(barrier) + 1};
    check_set_up(machine, barrier, copy, thread);
    if (!bytes || !is_countable(barrier))
        return awaited;
    // The copy publishes none of its issuer's accesses, but it cannot land before the phases that the issuer saw end.
    phase->clock = join_clocks(machine, phase->clock, clock_milestones_only(machine, machine->block->known[thread]));
    phase->has_copies = true;
    if (bytes < 0) {
        PUSH(machine->run.arena, phase->boxes, copy);
        PUSH(machine->run.arena, phase->box_addresses, destination);
    } else {
        barrier->bytes -= bytes;
        phase->expected_bytes -= bytes;
    }
    if (is_complete(barrier))
        end_phase(machine, barrier);
    return awaited;
}

bool complete_boxes(Machine *machine) {
    bool has_completed = false;
    FOR_EACH (at, machine->cluster.mbarriers) {
        Barrier *barrier = *at;
        // Boxes are not empty, so with no bytes left to expect, the phase gets more than it asked for.
        if (barrier->pending <= 0 && open_phase(barrier)->boxes.count && barrier->bytes > 0) {
            end_phase(machine, barrier);
            has_completed = true;
        }
    }
    return has_completed;
}
