// Locks and flags by their addresses. The idioms say which accesses take a lock or wait for a flag; only a run can tell
// whether two threads meant the same one.
#include "analyzer/model/machine/machine.h"

// A block has made a volatile or atomic access to this word of global memory.
struct FlagUse {
    int64_t block, address;
    bool writes;
};

static uint32_t bit_of_lock(const Lanes *address, int thread) {
    // A lock that data chooses is taken to be the one that guards whatever that data chooses.
    if (address->taint & (TAINT_DATA | TAINT_GUESS | TAINT_INPUTS))
        return UINT32_MAX;
    return 1U << ((uint64_t)lane_value(address, thread) / 4 % 31);
}

static void note_lock(Machine *machine, const Event *event, const Lanes *address) {
    FOR_EACH (lock, machine->sync->locks) {
        bool releases = false;
        FOR_EACH (release, lock->releases)
            releases |= *release == event;
        // A run may leave the wait after only a look at the word, without having reached the swap.
        bool is_in_wait =
            lock->is_blocking && event->place == lock->acquire->place && loop_contains(lock->wait->loop, event);
        if (!releases && lock->acquire != event && !is_in_wait)
            continue;
        FOR_THREADS (thread, &machine->strand->active) {
            uint32_t *held = &machine->block->locks[thread], bit = bit_of_lock(address, thread);
            *held = releases ? *held & ~bit : *held | bit;
        }
    }
}

static void add_flag_use(Machine *machine, FlagUse use) {
    Run *run = &machine->run;
    int64_t key[] = {use.block, use.address, use.writes};
    void **slot = map_slot(run->arena, &run->flag_use_of, key, sizeof key);
    if (!*slot) {
        *slot = arena_copy(run->arena, &use, sizeof use);
        PUSH(run->arena, run->flag_uses, *slot);
    }
}

static bool is_observed(const Machine *machine, const Event *event) {
    FOR_EACH (observation, machine->sync->observations)
        if (observation->read == event)
            return true;
    return false;
}

void note_lock_or_flag(Machine *machine, const Event *event, const Lanes *address) {
    note_lock(machine, event, address);
    bool is_wait = is_observed(machine, event), is_signal = event_writes(event) && event->access >= ACCESS_VOLATILE;
    if (event->space != SPACE_GLOBAL || !machine->sync->observations.count || (!is_wait && !is_signal))
        return;
    // Address 0 stands for one that is not known, and so was signalled by no block that ran.
    bool is_known = !(address->taint & (TAINT_DATA | TAINT_GUESS | TAINT_INPUTS)) &&
                    !(event->loop && event->address->depends_on & ON_LOOP);
    FOR_THREADS (thread, &machine->strand->active) {
        int64_t word = is_known ? lane_value(address, thread) : 0;
        if (is_wait)
            add_flag_use(machine, (FlagUse){machine->block->number, word, false});
        if (is_signal && is_known)
            add_flag_use(machine, (FlagUse){machine->block->number, word, true});
        if (!address->spread || !is_known)
            break;
    }
}

// Could the block have learnt of the other's accesses, through at most that many flags?
static bool may_hear_from(const Run *run, int64_t block, int64_t other, int hops) {
    FOR_EACH (wait, run->flag_uses) {
        if ((*wait)->writes || (*wait)->block != block)
            continue;
        bool is_signalled = false;
        FOR_EACH (signal, run->flag_uses) {
            if (!(*signal)->writes || (*signal)->address != (*wait)->address || (*signal)->block == block)
                continue;
            is_signalled = true;
            if ((*signal)->block == other || hops == 0 || may_hear_from(run, (*signal)->block, other, hops - 1))
                return true;
        }
        // Its signal comes from a block that was not run, which may have heard from anybody.
        if (!is_signalled)
            return true;
    }
    return false;
}

void check_signals(Machine *machine) {
    enum { MOST_HOPS = 2, MOST_USES = 256 };
    const Run *run = &machine->run;
    if (run->flag_uses.count > MOST_USES)
        return;
    FOR_EACH (collision, run->collisions)
        FOR_EACH (witness, (*collision)->across) {
            int64_t first = witness->threads[0].block, second = witness->threads[1].block;
            witness->lacks_signal =
                !may_hear_from(run, first, second, MOST_HOPS) && !may_hear_from(run, second, first, MOST_HOPS);
            keep_stronger(&(*collision)->conflict.at[OTHER_BLOCK], witness);
        }
}
