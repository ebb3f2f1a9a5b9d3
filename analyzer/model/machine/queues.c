// Commit groups: which of a thread's asynchronous accesses each wait has covered, and who knows of that wait.
#include "analyzer/model/machine/machine.h"

enum { KEPT_GROUPS = 16 };

// From some point on, the first `covered` accesses of the queue are done.
typedef struct Completion {
    const struct Completion *earlier;
    uint32_t covered;
    bool is_of_reads; // only their sources are free
    int thread;       // that waited, at that time
    uint32_t time;
    Awaited phase; // or whose end says so
} Completion;

struct Queue {
    uint32_t issued, groups;
    uint32_t group_ends[KEPT_GROUPS]; // `issued` at each of the latest commits
    uint32_t groups_awaited[2];       // in full, and for their reads
    const Completion *completions;
    const Clock *issue_clock; // of wgmma, in the warpgroup's first thread
};

static Queue *queue_of(Machine *machine, Engine engine, int thread) {
    Block *block = machine->block;
    if (!block->queues[engine])
        block->queues[engine] = NEW_ARRAY(machine->run.arena, Queue, machine->thread_count);
    return &block->queues[engine][thread];
}

// The four warps of a warpgroup run wgmma as one, so a wait in any of them shows that it is done.
static int keeper_of(Engine engine, int thread) {
    return engine == ENGINE_WGMMA ? thread - thread % WARPGROUP : thread;
}

uint32_t issue_operation(Machine *machine, Engine engine, int thread) {
    return queue_of(machine, engine, thread)->issued++;
}

static void add_completion(Machine *machine, Engine engine, int thread, Completion completion) {
    Queue *keeper = queue_of(machine, engine, keeper_of(engine, thread));
    completion.earlier = keeper->completions;
    keeper->completions = arena_copy(machine->run.arena, &completion, sizeof completion);
}

void complete_in_phase(Machine *machine, Engine engine, int thread, Awaited phase) {
    add_completion(machine, engine, thread,
                   (Completion){.covered = queue_of(machine, engine, thread)->issued, .phase = phase});
}

static void wait_in_thread(Machine *machine, const Event *event, int thread, const Lanes *pending) {
    Queue *queue = queue_of(machine, event->engine, thread);
    bool is_of_reads = event->action == WAIT_FOR_READS;
    uint32_t *awaited = &queue->groups_awaited[is_of_reads];
    // An unknown count is taken to be enough.
    int64_t left = !pending                                                     ? queue->groups - (int64_t)*awaited - 1
                   : pending->taint & (TAINT_INPUTS | TAINT_DATA | TAINT_GUESS) ? 0
                                                                                : lane_value(pending, thread);
    left = left >= KEPT_GROUPS ? KEPT_GROUPS - 1 : left;
    if (left < 0 || queue->groups - left <= *awaited)
        return;
    *awaited = (uint32_t)(queue->groups - left);
    uint32_t covered = queue->group_ends[(*awaited - 1) % KEPT_GROUPS];
    const Completion *last = queue->completions;
    if (covered &&
        (event->engine == ENGINE_WGMMA || !last || last->covered < covered || last->is_of_reads || last->phase.barrier))
        add_completion(machine, event->engine, thread,
                       (Completion){NULL, covered, is_of_reads, thread, current_time(machine)});
}

// Each warp's wgmma needs the other three, so whoever sees it complete knows that they all got as far as the commit.
static void meet_in_warpgroup(Machine *machine, const Event *event, const Mask *warp) {
    Queue *keeper = queue_of(machine, ENGINE_WGMMA, keeper_of(ENGINE_WGMMA, mask_next(warp, 0)));
    if (event->kind == EVENT_ASYNC_COMMIT)
        keeper->issue_clock = join_clocks(machine, keeper->issue_clock, machine->block->known[mask_next(warp, 0)]);
    else
        clock_acquire(machine, machine->block, warp, keeper->issue_clock);
}

void run_commit_or_wait(Machine *machine, const Event *event) {
    const Lanes *pending = event->value ? lanes_of(machine, event->value) : NULL;
    const Mask *active = &machine->strand->active;
    bool is_by_warp = is_issued_by_warp(event->engine);
    machine->work += machine->thread_count / 4;
    for (int thread = mask_next(active, 0); thread >= 0;
         thread = mask_next(active, is_by_warp ? (thread / WARP + 1) * WARP : thread + 1)) {
        Queue *queue = queue_of(machine, event->engine, thread);
        if (event->kind == EVENT_ASYNC_COMMIT)
            queue->group_ends[queue->groups++ % KEPT_GROUPS] = queue->issued;
        else
            wait_in_thread(machine, event, thread, pending);
        if (!is_by_warp)
            continue;
        Mask warp = mask_of_lanes(thread / WARP, active->warps[thread / WARP]);
        synchronize(machine, &warp);
        if (event->engine == ENGINE_WGMMA)
            meet_in_warpgroup(machine, event, &warp);
    }
}

static bool knows_phase(const Clock *clock, Awaited phase) {
    return clock_progress(clock, phase.barrier->milestone) > phase.phases;
}

// The next completion, from `from` on, that covers the agent.
static const Completion *find_cover(const Agent *agent, const Completion *from) {
    // The warps of a warpgroup share one list, in which a slower warp's entries may follow those of a faster one.
    int patience = agent->event->engine == ENGINE_WGMMA ? 4 * KEPT_GROUPS : 1;
    for (; from && patience >= 0; from = from->earlier) {
        if (from->covered <= agent->sequence)
            patience--;
        else if (!from->is_of_reads || agent->event->kind == EVENT_ASYNC_READ)
            return from;
    }
    return NULL;
}

static const Completion *first_cover(const Agent *agent) {
    const Queue *queues = agent->block->queues[agent->event->engine];
    return queues ? find_cover(agent, queues[keeper_of(agent->event->engine, agent->thread)].completions) : NULL;
}

bool is_known_done(const Agent *agent, const Clock *clock, const Block *block, int thread) {
    if (agent->phase.barrier)
        return knows_phase(clock, agent->phase);
    for (const Completion *cover = first_cover(agent); cover; cover = find_cover(agent, cover->earlier))
        if (cover->phase.barrier ? knows_phase(clock, cover->phase)
                                 : (block == agent->block && thread == cover->thread) ||
                                       cover->time < clock_time(clock, agent->block, cover->thread))
            return true;
    return false;
}

bool is_awaited(const Agent *agent) {
    const Completion *cover = first_cover(agent);
    return !agent->phase.barrier && cover && !cover->phase.barrier;
}
