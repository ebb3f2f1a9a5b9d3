// The model of one function with its calls inlined: a tree of loops, branches and events over symbolic terms.
// Locals are gone, having become terms; what is left is what other threads, or the runtime, can observe.
#pragma once

#include "analyzer/model/trace/event.h"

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
    const Guard *guard;       // of a leave or a branch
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
    Term *cluster_dims[3];  // from __cluster_dims__; NULL where absent
    GapList gaps;           // whatever could matter and was not understood
    bool has_lost_code;     // parse errors took statements away, and a barrier may have been among them
} Trace;

// Shared by the traces of a module.
typedef struct TraceContext {
    IrModule *module;
    Map symbols; // gives a template parameter or a missing macro the same identity in every trace
    Map host_relevance, host_apis, is_table;
    Map is_passed_over;               // instantiations of host templates that others stand for
    Map initialized_in;               // a static local with a costly initializer to the Frame that ran it
    int64_t host_steps, device_steps; // taken by all traces so far
} TraceContext;

// The trace owns an arena. A parameter's term is the TERM_INPUT whose source is its IrVariable.
Trace *trace_build(TraceContext *context, IrFunction *function, bool is_host);
void trace_destroy(Trace *trace);
// Did its budget of steps run out?
bool trace_is_too_large(const Trace *trace);

// Does the function, or anything that it calls, launch a kernel or call the runtime?
bool host_function_uses_cuda(TraceContext *context, IrFunction *function);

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

// Is the event under no condition that changes from round to round, other than those that end the loop?
bool happens_in_every_round(const Loop *loop, const Event *event);
// What a carried value grows by in each round, or NULL if that is not the same every time.
Term *carried_step(Terms *terms, const Carried *carried);
bool loop_is_tested_at_head(const Loop *loop);
// Can no thread pass both guards in the same round?
bool guards_exclude(const Guard *first, const Guard *second);
// Does every thread that passes `given` pass `wanted` too? Conditions that are the same for all threads are overlooked.
bool guard_implies(const Guard *given, const Guard *wanted);
// Does the guard, or one around it, hold the condition or its opposite?
bool guard_tests(const Guard *guard, const Term *condition);
const Guard *guards_common(const Guard *first, const Guard *second);
// The innermost loop around both events.
Loop *events_common_loop(const Event *first, const Event *second);
const Event *first_dependency_wait(const Trace *trace);
// The variable or member that an access names, for messages.
const char *event_subject(const Event *event);
// The variable, or the parameter of the trace's own function, that an address is based on.
const IrVariable *variable_behind(const Trace *trace, const Term *address);
