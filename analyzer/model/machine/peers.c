// Checks that a block is running for as long as others of its cluster touch its shared memory.
#include "analyzer/model/machine/machine.h"

// The latest access of one event, by one warp, to one other block.
struct RemoteAccess {
    const Event *event;
    const Block *block, *target;
    int thread;
    uint32_t time;
    uint32_t cluster_phases; // the next arrival at the cluster's barrier is for this phase
    Awaited completion;
    Witness witness;
};

bool note_remote_access(Machine *machine, const Event *event, int thread, int64_t address, Awaited completion) {
    Cluster *cluster = &machine->cluster;
    const Block *block = machine->block, *target = cluster->blocks[rank_of_address(address)];
    if (target == block)
        return true;
    if (!target) {
        machine->run.reaches_beyond_cluster = true;
        cluster->sync_doubts |= doubts_of(DOUBT_ASSUMED_CLUSTER);
        return false;
    }
    uint32_t key[] = {event->index, (uint32_t)block->rank, (uint32_t)target->rank, (uint32_t)thread / WARP};
    RemoteAccess **slot = (RemoteAccess **)map_slot(machine->run.arena, &cluster->remote_access_of, key, sizeof key);
    if (!*slot) {
        *slot = NEW(machine->run.arena, RemoteAccess);
        PUSH(machine->run.arena, cluster->remote_accesses, *slot);
    }
    Witness witness = make_witness(machine, event, thread, 0, machine->strand->control & TAINT_DOUBTFUL);
    witness.threads[1].block = target->number;
    witness.doubts |= block->doubts;
    **slot = (RemoteAccess){
        event, block, target, thread, current_time(machine), block->cluster_arrivals[thread] + 1, completion, witness};
    // An mbarrier that is used too early is reported as a race with its setting up.
    if (!completion.barrier && !clock_progress(block->known[thread], target->started))
        record_fault(machine, (Fault){FAULT_PEER_NOT_STARTED, event, .witness = witness});
    return true;
}

static bool outlives(const Machine *machine, const RemoteAccess *access, const Clock *exit) {
    const Awaited *completion = &access->completion;
    const Barrier *barrier = machine->cluster.barrier;
    if (completion->barrier &&
        (completion->barrier->is_unsure || clock_progress(exit, completion->barrier->milestone) > completion->phases))
        return true;
    // Even a relaxed arrival comes after the thread's own accesses.
    return access->time < clock_time_of_warp(exit, access->block, access->thread) ||
           (barrier && clock_progress(exit, barrier->milestone) > access->cluster_phases);
}

void check_peer_exits(Machine *machine) {
    const Cluster *cluster = &machine->cluster;
    const Clock *exits[MOST_CLUSTER_BLOCKS] = {0};
    machine->event = NULL;
    FOR_EACH (at, cluster->remote_accesses) {
        const RemoteAccess *access = *at;
        const Block *target = access->target;
        if (!exits[target->rank])
            exits[target->rank] = clock_release(machine, target, &target->all);
        if (outlives(machine, access, exits[target->rank]))
            continue;
        Fault fault = {FAULT_PEER_EXITED, access->event, .witness = access->witness};
        fault.witness.doubts |= cluster->sync_doubts;
        record_fault(machine, fault);
    }
}
