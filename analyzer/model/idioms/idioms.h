// What a loop or an atomic is for: the waits, locks, flags and tickets that threads build out of memory words.
// All of it is recognised from data flow, before anything is run, so the spelling does not matter.
#pragma once

#include "analyzer/model/trace/trace.h"

// A loop whose exit depends on reading one word again and again.
typedef struct Wait {
    const Loop *loop;
    const Event *read;
    const Node *exit;    // the leave that the word decides
    bool has_other_exit; // a counter, a clock or other data can end it too
    bool is_idle;        // it accesses nothing else
} Wait;

typedef struct Lock {
    const Event *acquire;
    const Wait *wait;   // NULL for a single try
    bool is_blocking;   // a lane that gets the lock must wait at the loop's end for the others
    EventList releases; // never empty
} Lock;

typedef enum ObservationKind {
    OBSERVED_BY_WAIT,
    OBSERVED_BY_TEST,   // if (flag) ...
    OBSERVED_BY_TICKET, // if (atomicAdd(count, 1) == last) ...
} ObservationKind;

// A read after which a thread takes other threads' data to be ready.
typedef struct Observation {
    ObservationKind kind;
    const Event *read;
    const Wait *wait;
    Term *condition; // of a test or ticket
    const Node *branch;
} Observation;

typedef struct Sync {
    VECTOR(Wait) waits;
    VECTOR(Lock) locks;
    VECTOR(Observation) observations;
    bool *is_split_update; // by event index: an atomic load or exchange that is half of a read-modify-write
} Sync;

// Can threads wait here for arrivals that other code makes, or is it such an arrival?
static inline bool event_has_phases(const Event *event) {
    return event->kind == EVENT_NAMED_BARRIER || event->kind == EVENT_MBARRIER || event->kind == EVENT_CLUSTER_ARRIVE ||
           event->kind == EVENT_CLUSTER_WAIT || (event->kind == EVENT_BARRIER && event->scope == SCOPE_CLUSTER);
}

// sources.c

// The reads that decide a condition, followed through locals, votes and values relayed in shared memory.
typedef struct Sources {
    EventList reads;
    bool advances;       // something that changes by itself from round to round decides it too
    unsigned depends_on; // as in Term
} Sources;

// With a loop, only what happens inside it is followed.
Sources sources_of(const Trace *trace, const Loop *loop, const TermList *conditions);
// The reads that decide the conditions, those of inner loops too, if every round of the loop is like the one before.
EventList reads_repeated_by(const Trace *trace, const Loop *loop, const TermList *conditions);
bool term_depends_on_event(Arena *arena, Term *term, const Event *event);
bool is_guarded_by(const Trace *trace, const Event *event, const Event *read);
// The load whose value this write puts back, changed, in the same place; NULL if it is no such write.
const Event *read_of_update(const Trace *trace, const Event *write);
// Is this the plain load that gives a compare-and-swap loop its first guess?
bool is_first_guess_of_cas(const Trace *trace, const Event *load);
// if (x > *p) atomicMax(p, x): an old value costs one needless atomic and nothing more.
bool only_spares_atomic(const Trace *trace, const Event *load, const Event *atomic);

// places.c
void find_places(Trace *trace);
// Is the access to the same address in every round?
bool stays_in_place(const Trace *trace, const Loop *loop, const Event *access);
// Could the two accesses be to the same variable, member or array?
bool same_word(const Event *first, const Event *second);

// offsets.c
// Would the two accesses keep to different bytes even if they were based on the same pointer?
bool lie_apart(const Event *first, const Event *second);

// uses.c
void find_users_of_loads(Trace *trace);

// Is the load's value first used only after the later event?
bool is_unused_until(const Trace *trace, const Event *load, const Event *later);

// Does the stored value come from the load through a collective, which every lane reaches with its load done?
bool awaits_loads_of_warp(const Trace *trace, const Event *store, const Event *load);

// uniqueness.c
bool is_guarded_by_search(const Event *store);

// waits.c
// Does an arrival publish the thread's accesses, by its own order or by a fence just before it?
bool event_releases(const Trace *trace, const Event *arrival);
void find_synchronization(Trace *trace, Sync *sync);
// Only reads, even if spelled atomicAdd(p, 0).
bool only_reads(const Event *event);
bool lock_is_held(const Lock *lock, const Event *event);
const Lock *lock_acquired_by(const Sync *sync, const Event *event);
bool follows_observation(const Observation *observation, const Event *event);
// Could the wait end on reading what this event writes?
bool may_end_wait(const Wait *wait, const Event *write);
