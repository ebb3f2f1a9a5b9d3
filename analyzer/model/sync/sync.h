// Whether the waits, locks and flags of a kernel do their job: who signals to whom, and what the fences order.
#pragma once

#include "analyzer/model/idioms/idioms.h"
#include "analyzer/model/machine/sightings.h"

typedef struct Kernel Kernel;
typedef struct Program Program;
typedef VECTOR(const Kernel *) KernelList;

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

// words.c

typedef enum WordRole { WORD_WRITTEN, WORD_OBSERVED } WordRole;

typedef struct WordUse {
    const Kernel *kernel; // NULL for the host
    const Event *event;
    size_t number; // of the kernel or host function in the program
} WordUse;

typedef VECTOR(WordUse) WordUses;

void index_words(Program *program);
// The uses of the same word by other kernels and by the host.
WordUses uses_elsewhere(const Kernel *kernel, const Event *event, WordRole role);
// What the host passed for the pointer that an access goes through, if that is visible.
const Term *host_pointer(const Kernel *kernel, const Term *base);
// The same word in two traces: one variable, one member, one allocation or one name.
bool same_word_across(const Kernel *first_kernel, const Event *first, const Kernel *second_kernel, const Event *second);

// handoffs.c
void find_handoffs(Kernel *kernel);
// A flag whose reader is out of sight is known by the fence that the whole block calls before it, which is then the
// handoff's `observed_at`. It has no writes if the event is no such flag.
Handoff handoff_known_by_fence(const Kernel *kernel, const Event *signal);
// The same for a store that releases to the whole system, after writes that several warps make.
Handoff handoff_known_by_release(const Kernel *kernel, const Event *signal);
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
// Does a sequence lock's reader look at the counter again, and repeat the load if it has changed?
bool is_validated(const Kernel *kernel, const Event *load);
// The exemption that a lock, flag or ticket between the two sides gives. Whether its fences suffice is asked apart.
Doubts protection_of(const Kernel *kernel, const Conflict *conflict, Distance distance);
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
// Is the same lock taken somewhere else with a fence after it? Then the code counts on that fence.
bool is_fenced_elsewhere(const Kernel *kernel, const Lock *lock);
// The least well ordered write that the handoff publishes.
GuardedAccess weakest_before_signal(const Kernel *kernel, const Handoff *handoff);
// The last write to global memory before a store that is spelled with system scope.
GuardedAccess write_before_system_flag(const Kernel *kernel, const Event *flag);

// leaders.c

// Does it stand under a test such as `threadIdx.x == 0`?
bool is_for_one_thread(const Event *event);
// The call that holds the innermost test of the thread's index around the event, or else the event's own.
const Frame *frame_choosing_threads(const Event *event);
// A write by other threads of the block than the one that signals, with no barrier before the signal.
const Event *unawaited_write(const Kernel *kernel, const Handoff *handoff);

// polls.c
// A device function's caller may pass each thread a pointer of its own, even to a local.
bool rests_on_caller(const Kernel *kernel, const Event *event);
// A plain test of a word is a poll only if nothing else ends the loop, and the block does not go round it together.
bool wait_polls(const Kernel *kernel, const Wait *wait);
// In `while (*slot != EMPTY) {} *slot = sum;` the wait is for room: it brings no data, and the store does not end it.
const Event *store_that_fills(const Trace *trace, const Wait *wait);
// Does a plain wait really depend on another thread, rather than re-read a word that nobody changes?
bool waits_for_another_thread(const Kernel *kernel, const Wait *wait);
// Does a loop spin until this atomic takes a word that nothing frees, with more takers than there are words?
bool is_never_given_back(const Kernel *kernel, const Event *claim);
// The write by which each block announces itself, if the wait ends only once all blocks have.
const Event *arrival_of_grid_barrier(const Kernel *kernel, const Wait *wait);
const Event *first_in_loop(const Trace *trace, const Loop *loop, EventKind kind, Scope scope);

// meetings.c
// A barrier or collective at which the holder waits for the lanes that came to the lock with it.
const Event *meeting_while_held(const Trace *trace, const Lock *lock);
// For a collective whose mask is __activemask(): does the code count on the result being that of the whole warp?
bool is_taken_for_whole_warp(const Trace *trace, const Event *collective);
// The next two take a FAULT_MASK_NAMES_ABSENT.
// From sm_70 on, lanes may meet in the same kind of collective from the two arms of a branch.
bool meets_in_other_arm(const Trace *trace, const Fault *fault);
// Do the absent lanes go on to a write, a barrier or another collective, rather than straight to their exit?
bool stays_live(const Trace *trace, const Fault *fault);
