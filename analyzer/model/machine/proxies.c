// Bulk copies and matrix instructions reach shared memory by another way than loads and stores do. An ordinary access
// is ordered before them only if a proxy fence comes after it and before them, in whichever thread.
#include "analyzer/model/machine/machine.h"

// One warp's execution of a fence.
struct ProxyFence {
    const Block *block;
    int warp;
    uint32_t lanes, time;
    const Clock *clock; // all that comes before it
};

void run_proxy_fence(Machine *machine) {
    const Mask *active = &machine->strand->active;
    for (int warp = 0; warp < warps_in_block(machine); warp++) {
        if (!active->warps[warp])
            continue;
        const Clock *clock = clock_release(machine, machine->block, (Mask[]){mask_of_lanes(warp, active->warps[warp])});
        ProxyFence fence = {machine->block, warp, active->warps[warp], current_time(machine), clock};
        PUSH(machine->run.arena, machine->cluster.fences, arena_copy(machine->run.arena, &fence, sizeof fence));
    }
}

static bool is_known_to(const Machine *machine, const ProxyFence *fence, int thread, const Clock *clock) {
    if (fence->block == machine->block && fence->warp == thread / WARP && fence->lanes >> (thread % WARP) & 1)
        return true;
    return fence->time <= clock_time(clock, fence->block, fence->warp * WARP + __builtin_ctz(fence->lanes));
}

static bool is_fenced(Machine *machine, const Touch *touch, int thread, const Clock *clock) {
    const Cluster *cluster = &machine->cluster;
    for (size_t i = cluster->fences.count; i > 0 && cluster->fences.items[i - 1]->time > touch->time;
         i--, machine->work++) {
        const ProxyFence *fence = cluster->fences.items[i - 1];
        if (touch->time < clock_time(fence->clock, touch->block, touch->thread) &&
            is_known_to(machine, fence, thread, clock))
            return true;
    }
    return false;
}

// Every thread and round asks about the same few pairs, and the answer takes a walk over the terms between them.
static bool is_used_late(Machine *machine, const Event *load, const Event *later) {
    const uint32_t key[] = {load->index, later->index};
    void **answer = map_slot(machine->arena, &machine->late_uses, key, sizeof key);
    if (!*answer)
        *answer = is_unused_until(machine->trace, load, later) ? (void *)machine : (void *)answer;
    return *answer == machine;
}

void check_proxies(Machine *machine, const Touch *touch, const Event *event, int thread, const Clock *clock,
                   int64_t address) {
    bool is_read = !event_writes(touch->event);
    // A write that is overwritten unread loses nothing.
    if ((!is_read && event->kind != EVENT_ASYNC_READ) || is_fenced(machine, touch, thread, clock))
        return;
    Fault fault = {is_read ? FAULT_READ_UNFENCED : FAULT_WRITE_UNFENCED, event, touch->event,
                   .witness =
                       make_witness(machine, event, thread, touch->thread, machine->strand->control & TAINT_DOUBTFUL)};
    fault.witness.threads[1].block = touch->block->number;
    fault.witness.threads[1].round = touch->round;
    fault.witness.offset = offset_in_window(address);
    fault.witness.doubts |= doubts_of_touch(touch) | doubts_since(machine, touch->block, touch->time) |
                            doubt_if(touch->taint & TAINT_DATA, DOUBT_INDEX_FROM_MEMORY) |
                            doubt_if(event_is_async(touch->event), DOUBT_ONLY_FORMAL);
    uint32_t known = clock_time(clock, touch->block, touch->thread);
    if (is_read && known > touch->time) {
        const Moment *moment = &machine->run.moments.items[known - 1];
        fault.handback = moment->event;
        fault.is_handback_early = moment->event && moment->event->loop == touch->event->loop &&
                                  moment->round == touch->round && is_used_late(machine, touch->event, moment->event);
    }
    record_fault(machine, fault);
}
