#include "analyzer/model/machine/machine.h"

// What is known of one warp. Its lanes differ only after some of them have synchronized without the rest.
typedef struct WarpTime {
    uint32_t earliest, latest;
    const uint32_t *lanes; // NULL if all have the same time
} WarpTime;

typedef struct Progress {
    int count;
    uint32_t values[];
} Progress;

struct Clock {
    const Progress *progress; // by milestone; may be NULL
    WarpTime warps[];         // those of each live block in turn
};

static int warp_count(const Machine *machine) {
    return machine->run.live_blocks * warps_in_block(machine);
}

static Clock *copy_clock(Machine *machine, const Clock *clock) {
    size_t size = sizeof(Clock) + sizeof(WarpTime) * (size_t)warp_count(machine);
    machine->work += 2 + warp_count(machine) / 2;
    return clock ? arena_copy(machine->run.arena, clock, size) : arena_alloc(machine->run.arena, size);
}

static uint32_t lane_time(const WarpTime *warp, int lane) {
    return warp->lanes ? warp->lanes[lane] : warp->latest;
}

static bool warp_covers(const WarpTime *first, const WarpTime *second) {
    if (first->earliest >= second->latest || (first->lanes && first->lanes == second->lanes))
        return true;
    for (int lane = 0; lane < WARP && first->latest >= second->latest; lane++)
        if (lane_time(first, lane) < lane_time(second, lane))
            return false;
    return first->latest >= second->latest;
}

static WarpTime warp_of_lanes(Machine *machine, const uint32_t times[WARP]) {
    WarpTime warp = {UINT32_MAX};
    for (int lane = 0; lane < WARP; lane++) {
        warp.earliest = times[lane] < warp.earliest ? times[lane] : warp.earliest;
        warp.latest = times[lane] > warp.latest ? times[lane] : warp.latest;
    }
    if (warp.earliest != warp.latest)
        warp.lanes = arena_copy(machine->run.arena, times, WARP * sizeof *times);
    return warp;
}

static WarpTime join_warps(Machine *machine, const WarpTime *first, const WarpTime *second) {
    if (warp_covers(first, second) || warp_covers(second, first))
        return warp_covers(first, second) ? *first : *second;
    uint32_t times[WARP];
    for (int lane = 0; lane < WARP; lane++)
        times[lane] = lane_time(lane_time(first, lane) > lane_time(second, lane) ? first : second, lane);
    return warp_of_lanes(machine, times);
}

static uint32_t progress_at(const Progress *progress, int milestone) {
    return progress && milestone < progress->count ? progress->values[milestone] : 0;
}

static bool progress_covers(const Progress *first, const Progress *second) {
    for (int milestone = 0; second && first != second && milestone < second->count; milestone++)
        if (progress_at(first, milestone) < second->values[milestone])
            return false;
    return true;
}

static Progress *copy_progress(Machine *machine, const Progress *progress) {
    int count = machine->run.milestones;
    Progress *copy = arena_alloc(machine->run.arena, sizeof *copy + sizeof(uint32_t) * (size_t)count);
    copy->count = count;
    if (progress)
        memcpy(copy->values, progress->values, sizeof(uint32_t) * (size_t)progress->count);
    machine->work += count / 8;
    return copy;
}

static const Progress *join_progress(Machine *machine, const Progress *first, const Progress *second) {
    if (progress_covers(first, second))
        return first;
    if (progress_covers(second, first))
        return second;
    Progress *joined = copy_progress(machine, first);
    for (int milestone = 0; milestone < second->count; milestone++)
        if (joined->values[milestone] < second->values[milestone])
            joined->values[milestone] = second->values[milestone];
    return joined;
}

static bool clock_covers(const Machine *machine, const Clock *first, const Clock *second) {
    for (int warp = 0; warp < warp_count(machine); warp++)
        if (!warp_covers(&first->warps[warp], &second->warps[warp]))
            return false;
    return progress_covers(first->progress, second->progress);
}

const Clock *join_clocks(Machine *machine, const Clock *first, const Clock *second) {
    if (!first || first == second)
        return second;
    machine->work += warp_count(machine) / 4;
    if (!second || clock_covers(machine, first, second))
        return first;
    if (clock_covers(machine, second, first))
        return second;
    Clock *joined = copy_clock(machine, first);
    joined->progress = join_progress(machine, first->progress, second->progress);
    for (int warp = 0; warp < warp_count(machine); warp++)
        joined->warps[warp] = join_warps(machine, &first->warps[warp], &second->warps[warp]);
    return joined;
}

const Clock *clock_release(Machine *machine, const Block *block, const Mask *threads) {
    const Clock *known = NULL, *last = NULL;
    FOR_THREADS (thread, threads)
        if (block->known[thread] != last)
            known = join_clocks(machine, known, last = block->known[thread]);
    Clock *clock = copy_clock(machine, known);
    uint32_t now = advance_time(machine);
    for (int warp = 0; warp < warps_in_block(machine); warp++) {
        WarpTime *own = &clock->warps[block->first_warp + warp];
        if (!threads->warps[warp])
            continue;
        if (!(block->all.warps[warp] & ~threads->warps[warp])) {
            *own = (WarpTime){now, now};
            continue;
        }
        uint32_t times[WARP];
        for (int lane = 0; lane < WARP; lane++)
            times[lane] = threads->warps[warp] >> lane & 1 ? now : lane_time(own, lane);
        *own = warp_of_lanes(machine, times);
    }
    return clock;
}

void clock_acquire(Machine *machine, Block *block, const Mask *threads, const Clock *clock) {
    const Clock *before = NULL, *after = clock;
    FOR_THREADS (thread, threads) {
        if (block->known[thread] != before)
            after = join_clocks(machine, clock, before = block->known[thread]);
        block->known[thread] = after;
    }
}

void synchronize_with(Machine *machine, const Mask *threads, const Mask *waiting) {
    const Clock *clock = clock_release(machine, machine->block, threads);
    FOR_THREADS (thread, waiting)
        machine->block->known[thread] = clock;
}

void synchronize(Machine *machine, const Mask *threads) {
    synchronize_with(machine, threads, threads);
}

uint32_t clock_time(const Clock *clock, const Block *block, int thread) {
    return clock ? lane_time(&clock->warps[block->first_warp + thread / WARP], thread % WARP) : 0;
}

uint32_t clock_time_of_warp(const Clock *clock, const Block *block, int thread) {
    return clock ? clock->warps[block->first_warp + thread / WARP].latest : 0;
}

int new_milestone(Machine *machine) {
    return machine->run.milestones++;
}

uint32_t clock_progress(const Clock *clock, int milestone) {
    return clock ? progress_at(clock->progress, milestone) : 0;
}

const Clock *clock_with_progress(Machine *machine, const Clock *clock, int milestone, uint32_t progress) {
    if (clock_progress(clock, milestone) >= progress)
        return clock;
    Clock *copy = copy_clock(machine, clock);
    Progress *advanced = copy_progress(machine, copy->progress);
    advanced->values[milestone] = progress;
    copy->progress = advanced;
    return copy;
}

const Clock *clock_milestones_only(Machine *machine, const Clock *clock) {
    Clock *bare = copy_clock(machine, NULL);
    bare->progress = clock ? clock->progress : NULL;
    return bare;
}
