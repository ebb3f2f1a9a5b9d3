// Asynchronous operations. Each is an agent of its own: it starts after what its issuer knew, and is over only for
// those who know of a wait that covered it.
#pragma once

#include "analyzer/model/machine/sightings.h"
#include "analyzer/model/machine/strand.h"

// One asynchronous access by one thread.
typedef struct Agent {
    const Event *event;
    const Block *block;
    int thread;
    uint32_t sequence; // among that thread's accesses on the engine
    Awaited phase;     // that it counts in, if it completes on an mbarrier
} Agent;

// queues.c: commit groups.
uint32_t issue_operation(Machine *machine, Engine engine, int thread);
void run_commit_or_wait(Machine *machine, const Event *event);
// All that the thread has issued on the engine is done once the phase is over.
void complete_in_phase(Machine *machine, Engine engine, int thread, Awaited phase);
// Is the agent done, as far as a thread with this clock knows? `block` and `thread` are its own, or NULL and -1.
bool is_known_done(const Agent *agent, const Clock *clock, const Block *block, int thread);
// Has any thread waited for it?
bool is_awaited(const Agent *agent);

// spans.c: agents that use a range of shared memory or registers.
typedef struct Span Span;
typedef struct Touch Touch;

static inline bool is_span(const Event *event) {
    bool is_small_copy = event->engine == ENGINE_COPY && !event->pattern && !event->barrier && event->size <= 16;
    return event_is_async(event) && !is_small_copy && (event->space == SPACE_SHARED || event->space == SPACE_LOCAL);
}

void run_span(Machine *machine, const Event *event);
// Compares an ordinary access by these threads with the spans that may still be in use.
void check_against_spans(Machine *machine, const Event *event, const Lanes *address, const Mask *threads);
// Thread `thread` of the running block touches what the agent may still use.
void record_busy(Machine *machine, const Agent *agent, int64_t round, uint32_t time, const Event *event, int thread,
                 int64_t address, Taint taint, Doubts doubts);

// boxes.c: the size of a tensor copy, whose map is out of sight.
int64_t size_of_box(Machine *machine, const Event *copy, int64_t address);
void note_box_boundary(Machine *machine, int64_t address);
// After a run. Returns whether a size has changed, so that the run is worth repeating.
bool learn_box_sizes(Machine *machine);

// proxies.c
void run_proxy_fence(Machine *machine);
// Checks an ordinary access that is ordered before the thread's asynchronous one.
void check_proxies(Machine *machine, const Touch *touch, const Event *event, int thread, const Clock *clock,
                   int64_t address);

// One lane stands for its warp in these instructions, which also make the warp meet.
static inline bool is_issued_by_warp(Engine engine) {
    return engine == ENGINE_WGMMA || engine == ENGINE_TCGEN_LOAD || engine == ENGINE_TCGEN_STORE;
}
