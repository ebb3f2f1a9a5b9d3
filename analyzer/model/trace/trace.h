// The model of one function with its calls inlined: a tree of loops, branches and events over symbolic terms.
// Locals are gone, having become terms; what is left is what other threads, or the runtime, can observe.
#pragma once

#include "analyzer/model/symbolic/term.h"

typedef struct Node Node;

// One inlined call.
typedef struct Frame {
    const struct Frame *caller;
    IrFunction *function;
    IrPosition call;
    int depth;
    // While the trace is being built.
    bool is_running, is_cut_short;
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

typedef enum EventKind {
    EVENT_LOAD,
    EVENT_STORE,
    EVENT_ATOMIC, // a read-modify-write
    EVENT_FENCE,
    EVENT_BARRIER,
    EVENT_COLLECTIVE,
    EVENT_ASYNC_COPY, // to address
    EVENT_ASYNC_COMMIT,
    EVENT_ASYNC_WAIT, // value is how many groups may stay pending; NULL waits for the oldest only
    EVENT_OPAQUE_SYNC,
    EVENT_CALL,   // of a function whose body is not followed; in host code, the runtime API
    EVENT_LAUNCH, // arguments are laid out as IR_LAUNCH_KERNEL describes
    EVENT_COPY,   // of the object at address, whose type has a destructor; value is what the copy holds
    EVENT_STOP,   // a trap, a failed assertion or assumption, exit()
} EventKind;

typedef enum Access {
    ACCESS_PLAIN,
    ACCESS_HINTED, // __ldg, __ldcg and their relatives: plain, with a cache hint
    ACCESS_VOLATILE,
    ACCESS_ATOMIC,
} Access;

typedef enum Action {
    ACTION_NONE,
    // Atomics.
    ATOMIC_ADD,
    ATOMIC_SUBTRACT,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_OTHER,
    // Collectives; the votes and the count also serve barriers.
    WARP_SYNC,
    SHUFFLE_INDEX,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    VOTE_ALL,
    VOTE_ANY,
    VOTE_COUNT,
    VOTE_BALLOT,
    ACTIVE_MASK,
    MATCH_ANY,
    GROUP_SUM,
    GROUP_MIN,
    GROUP_MAX,
    GROUP_VALUE, // some value that groups of `width` threads share
} Action;

typedef enum Scope { SCOPE_THREAD, SCOPE_WARP, SCOPE_BLOCK, SCOPE_CLUSTER, SCOPE_DEVICE, SCOPE_SYSTEM } Scope;
typedef enum Order { ORDER_RELAXED, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_BOTH } Order;

struct Event {
    EventKind kind;
    uint32_t index; // in program order
    Site site;
    const Guard *guard;
    Loop *loop; // the innermost
    Node *node;
    const char *spelling; // "atomicCAS", "cudaMemcpy"; NULL for an ordinary access
    bool is_in_library;   // site is the call that led here

    Term *address;
    Term *place; // in device code: the address, with repeated loads in it taken to give the same; see sync/places.c
    int64_t size;
    Space space;
    Access access;
    Action action;
    Scope scope;
    Order order;
    Term *value;    // stored, added, voted or shuffled; for a host load with no result, what it found
    Term *expected; // by a compare-and-swap; what the original holds after a copy that a function made
    Term *mask;     // NULL for a collective that takes none
    Term *lane;     // a shuffle's source or distance
    Term *width;    // of a shuffle, or of the tile that a barrier joins
    Term *result;
    Term *users; // of a load: only the threads in which this holds use the result; NULL if any may

    IrFunction *function; // called or launched
    TermList arguments;
    const IrType *type;  // copied
    bool is_cooperative; // a launch
};

typedef VECTOR(Event *) EventList;

typedef struct NodeList {
    Node *first, *last;
} NodeList;

typedef enum NodeKind { NODE_EVENT, NODE_BRANCH, NODE_BLOCK, NODE_LOOP, NODE_LEAVE } NodeKind;

struct Node {
    NodeKind kind;
    uint32_t id, end_id; // in program order; the nodes inside it have the ids between the two
    Node *next, *parent;
    Site site;
    Event *event;
    Term *condition;
    NodeList body, otherwise; // a branch has both; a block or loop only the body
    Loop *loop;               // a loop's own
    bool is_call;             // a block that is the body of an inlined function
    Node *target;             // of a leave: the root block if the thread returns
    const Guard *guard;       // of a leave
    VECTOR(Node *) leaves;    // those whose target this is
};

struct Loop {
    Node *node;
    Loop *outer;
    const Guard *guard;              // at its entry
    uint32_t first_event, end_event; // the events inside are those from the first up to, not including, the end
    uint32_t first_term;             // terms with a lower id were made before it
    VECTOR(Carried *) carried;
    VECTOR(Node *) exits; // every leave that ends it
};

typedef struct Trace {
    Arena *arena;
    IrFunction *function;
    bool is_host;
    Terms terms;
    Node *root;
    VECTOR(Node *) nodes;
    EventList events;
    VECTOR(Loop *) loops;
    IrFunctionList inlined; // each once, the function itself first
    Term *max_threads;      // from __launch_bounds__
    const char *incomplete; // NULL, or the first reason why something that could matter was not understood
    bool has_lost_code;     // parse errors took statements away, and a barrier may have been among them
} Trace;

// Shared by the traces of a module.
typedef struct TraceContext {
    IrModule *module;
    Map symbols; // gives a template parameter or a missing macro the same identity in every trace
    Map host_relevance, is_table;
    Map is_passed_over; // instantiations of host templates that others stand for
    int64_t host_steps; // taken by all host traces so far
} TraceContext;

// The trace owns an arena. A parameter's term is the TERM_INPUT whose source is its IrVariable.
Trace *trace_build(TraceContext *context, IrFunction *function, bool is_host);
void trace_destroy(Trace *trace);

// Does the function, or anything that it calls, launch a kernel or call the runtime?
bool host_function_uses_cuda(TraceContext *context, IrFunction *function);

static inline bool event_reads(const Event *event) {
    return event->kind == EVENT_LOAD || event->kind == EVENT_ATOMIC;
}

static inline bool event_writes(const Event *event) {
    return event->kind == EVENT_STORE || event->kind == EVENT_ATOMIC || event->kind == EVENT_ASYNC_COPY;
}

static inline bool event_is_shuffle(const Event *event) {
    return event->action >= SHUFFLE_INDEX && event->action <= SHUFFLE_XOR;
}

static inline bool loop_contains(const Loop *loop, const Event *event) {
    return loop->first_event <= event->index && event->index < loop->end_event;
}

// The loop in which a result or a carried value is made, if any.
static inline Loop *loop_of_term(const Term *term) {
    return term->kind == TERM_CARRIED ? term->carried->loop : term->event->loop;
}

// For a term that is used inside the loop: is it the same in every round?
static inline bool loop_is_invariant(const Loop *loop, const Term *term) {
    return !term || !term->latest || term->latest->id < loop->first_term;
}

// What a carried value grows by in each round, or NULL if that is not the same every time.
Term *carried_step(Terms *terms, const Carried *carried);
// Can no thread pass both guards in the same round?
bool guards_exclude(const Guard *first, const Guard *second);
// Does every thread that passes `given` pass `wanted` too? Conditions that are the same for all threads are overlooked.
bool guard_implies(const Guard *given, const Guard *wanted);
// Does the guard, or one around it, hold the condition or its opposite?
bool guard_tests(const Guard *guard, const Term *condition);
const Guard *guards_common(const Guard *first, const Guard *second);
// The innermost loop around both events.
Loop *events_common_loop(const Event *first, const Event *second);
// The variable or member that an access names, for messages.
const char *event_subject(const Event *event);
// The variable, or the parameter of the trace's own function, that an address is based on.
const IrVariable *variable_behind(const Trace *trace, const Term *address);
