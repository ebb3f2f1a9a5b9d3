// What a thread does that others, or the runtime, can observe.
#pragma once

#include "analyzer/model/knowledge/effects.h"
#include "analyzer/model/symbolic/term.h"

typedef struct Node Node;

// One inlined call.
typedef struct Frame {
    const struct Frame *caller;
    IrFunction *function;
    IrPosition call;
    int depth;
    // While the trace is being built.
    bool is_cut_short;
    size_t first_event;
} Frame;

// Where something happens in the project's code. What happens inside a library stands at the call into it.
typedef struct Site {
    IrPosition position;
    const Frame *frame;
} Site;

// The conditions under which a point is reached, innermost first. NULL is "always".
typedef struct Guard {
    const struct Guard *outer;
    Term *condition;
    int depth;
} Guard;

// The bytes of an asynchronous access, where they are not simply `size` of them: runs at address + i * strides[0] +
// j * strides[1], for each i and j below their counts.
typedef struct Pattern {
    Term *bytes;                  // in each run; NULL for a tensor copy whose box is out of sight
    Term *counts[2], *strides[2]; // NULL where there is one run
    Term *swizzle;                // 0 to 3: that many bits from bit 7 of each address are XORed onto those from bit 4
    Term *tensor_map;             // of a tensor copy: copies with the same map have the same size
} Pattern;

struct Event {
    EventKind kind;
    uint32_t index;      // in program order
    uint32_t first_term; // terms with a lower id were made before it
    Site site;
    const Guard *guard;
    Loop *loop; // the innermost
    Node *node;
    const char *spelling; // "atomicCAS", "cudaMemcpy"; NULL for an ordinary access
    bool is_dead;         // known once the kernel has been run: no launch of it gets here
    bool is_in_library;   // site is the call that led here

    Term *address;
    Term *place; // in device code: the address, with repeated loads in it taken to give the same; see idioms/places.c
    int64_t size;
    Space space;
    Access access;
    Action action;
    Scope scope;
    Order order;
    Term *value;    // stored, added, voted or shuffled; for a host load with no result, what it found
    Term *expected; // by a compare-and-swap; what the original holds after a copy that a function made
    Term *mask;     // of a collective, NULL if it takes none; of a multicast copy or arrival, a bit for each block
    Term *lane;     // a shuffle's source or distance
    Term *width;    // of a shuffle, or of the tile that a barrier joins
    Term *result;
    Term *users; // of a load: only the threads in which this holds use the result; NULL if any may

    Term *identifier, *count; // of a named barrier, whose NULL count is the whole block; count also of an mbarrier
    Term *bytes;              // that an mbarrier is to expect
    bool is_token;
    bool is_by_warp; // a store that all lanes make in one instruction, so that in practice they see it at once
    Engine engine;
    const Pattern *pattern; // NULL if the access is to `size` bytes
    Term *barrier; // the mbarrier on which the access completes, counting a write's bytes; NULL in a commit group

    IrFunction *function; // called or launched
    TermList arguments;
    const IrType *type; // copied
    // A launch's attributes.
    bool is_cooperative;
    bool may_start_early;  // programmatic dependent launch
    Term *cluster_dims[3]; // NULL where not given
    Term *device;          // given to the last cudaSetDevice above it, if any
};

typedef VECTOR(Event *) EventList;

static inline bool event_reads(const Event *event) {
    return event->kind == EVENT_LOAD || event->kind == EVENT_ATOMIC;
}

static inline bool event_writes(const Event *event) {
    return event->kind == EVENT_STORE || event->kind == EVENT_ATOMIC || event->kind == EVENT_ASYNC_COPY;
}

static inline bool event_is_async(const Event *event) {
    return event->kind == EVENT_ASYNC_COPY || event->kind == EVENT_ASYNC_READ;
}

// Its event is that of the side in shared memory. The side in global memory has none.
static inline bool event_is_tensor_copy(const Event *event) {
    return event->pattern && event->pattern->tensor_map;
}

static inline bool event_is_shuffle(const Event *event) {
    return event->action >= SHUFFLE_INDEX && event->action <= SHUFFLE_XOR;
}
