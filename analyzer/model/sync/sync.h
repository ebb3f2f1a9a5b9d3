// Synchronization that threads build for themselves out of memory words: waits, locks, flags and tickets.
// All of it is recognised from data flow, so the spelling does not matter.
#pragma once

#include "analyzer/model/machine/simulation.h"

typedef struct Kernel Kernel;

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

// A write that tells other threads that data is ready: a flag, a ticket or an unlock.
typedef struct Handoff {
    const Event *signal;
    const Lock *lock;
    const Observation *observation; // NULL for a lock, or if the host observes
    const Kernel *observer;         // NULL if the host does
    Site observed_at;
    bool crosses_blocks;
    EventList writes; // to global memory, that it publishes
} Handoff;

typedef struct Sync {
    VECTOR(Wait) waits;
    VECTOR(Lock) locks;
    VECTOR(Observation) observations;
    VECTOR(Handoff) handoffs;
    bool *is_split_update; // by event index: an atomic load or exchange that is half of a read-modify-write
} Sync;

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

// uses.c
void find_users_of_loads(Trace *trace);

// waits.c
void find_synchronization(Trace *trace, Sync *sync);
// Only reads, even if spelled atomicAdd(p, 0).
bool only_reads(const Event *event);
bool lock_is_held(const Lock *lock, const Event *event);
const Lock *lock_acquired_by(const Sync *sync, const Event *event);
bool follows_observation(const Observation *observation, const Event *event);
// Could the wait end on reading what this event writes?
bool may_end_wait(const Wait *wait, const Event *write);

// handoffs.c
void find_handoffs(Kernel *kernel);
// The same word in two traces: one variable, one member, one allocation or one name.
bool same_word_across(const Kernel *first_kernel, const Event *first, const Kernel *second_kernel, const Event *second);
// Is the access to what the write wrote, by its name or through the pointer that the signal hands over?
bool touches_published(const Kernel *signaller, const Handoff *handoff, const Event *write, const Event *access);
// Does any kernel, or the host, write the word that this kernel reads?
const Event *find_writer(const Kernel *kernel, const Event *read, const Kernel **writer);
bool lock_crosses_blocks(const Kernel *kernel, const Lock *lock);

// order.c

// The strongest thing that orders one event before another, in the threads that run them.
typedef struct Ordering {
    Scope scope;     // SCOPE_THREAD if nothing does
    const Event *by; // a fence, a barrier, or one of the two events
} Ordering;

Ordering release_ordering(const Trace *trace, const Event *write, const Event *signal);
Ordering acquire_ordering(const Trace *trace, const Event *read, const Event *access);
const Event *barrier_between(const Trace *trace, const Event *first, const Event *second);
// Do locks, flags or tickets stand between the two sides of the conflict? Whether their fences suffice is asked apart.
bool is_protected(const Kernel *kernel, const Conflict *conflict, Distance distance);
bool is_sync_word(const Kernel *kernel, const Event *event);

// An access that relies on a lock or an observation, and the best ordering that it has.
typedef struct GuardedAccess {
    const Event *access; // NULL if there is none
    Ordering ordering;
    bool crosses_blocks;
} GuardedAccess;

// The least well ordered access to guarded global data; plain reads come before others.
GuardedAccess weakest_after_lock(const Kernel *kernel, const Lock *lock);
GuardedAccess weakest_after_observation(const Kernel *kernel, const Observation *observation);
// The least well ordered write that the handoff publishes.
GuardedAccess weakest_before_signal(const Kernel *kernel, const Handoff *handoff);
// A write by other threads of the block than the one that signals, with no barrier before the signal.
const Event *unawaited_write(const Kernel *kernel, const Handoff *handoff);

// races.c
// A device function's caller may pass each thread a pointer of its own, even to a local.
bool rests_on_caller(const Kernel *kernel, const Event *event);

// polls.c
// A plain test of a word is a poll only if nothing else ends the loop, and the block does not go round it together.
bool wait_polls(const Kernel *kernel, const Wait *wait);
// Does a plain wait really depend on another thread, rather than re-read a word that nobody changes?
bool waits_for_another_thread(const Kernel *kernel, const Wait *wait);
// The write by which each block announces itself, if the wait ends only once all blocks have.
const Event *arrival_of_grid_barrier(const Kernel *kernel, const Wait *wait);
const Event *first_in_loop(const Trace *trace, const Loop *loop, EventKind kind, Scope scope);

// meetings.c; both take a FAULT_MASK_NAMES_ABSENT.
// From sm_70 on, lanes may meet in the same kind of collective from the two arms of a branch.
bool meets_in_other_arm(const Trace *trace, const Fault *fault);
// Do the absent lanes go on to a write, a barrier or another collective, rather than straight to their exit?
bool stays_live(const Trace *trace, const Fault *fault);
