// One run of a host trace: along one path, round by round, keeping track of what the streams have yet to finish.
// Private to this folder.
//
// A *value* is a term in the run's own table, in which counters, handles and choices have been filled in, and only
// what the run cannot know is left symbolic.
#pragma once

#include "analyzer/model/host/order.h"
#include "analyzer/model/knowledge/host_api.h"
#include "analyzer/model/symbolic/substitute.h"

// The threads of a launch and the rounds of loops, along which the address of an access varies.
enum { THREAD_AXES = 0, BLOCK_AXES = 3, ROUND_AXES = 6, AXIS_COUNT = 9 };

// The bytes that an access covers, as values over the run's axes.
typedef struct Extent {
    Term *address;
    Term *size;               // NULL for the whole buffer
    Term *counts[AXIS_COUNT]; // NULL where only the conditions end an axis
    TermList conditions;
    bool is_open_ended; // it goes on past its size, to an end that is not known
} Extent;

typedef struct BufferUse {
    Work *work; // NULL for the host
    const Event *event;
    Deed deed;
    bool is_atomic;
    bool needs_device_memory; // if the buffer turns out to be the host's, this use was over at once
    bool needs_host_memory;   // the host's side of a copy
    bool concerns_only_host;  // other work is never taken to race with it
    const char *doubt;
    Extent extent;
    const Event *kernel_access;
    bool is_early;    // some thread makes that access before it waits for the previous kernel
    bool is_complete; // until then, a kernel's extent has only the pointer; see complete_extent
    Trace *kernel;
    VECTOR(struct ByteRuns) spans; // by sample, as far as they were needed
} BufferUse;

typedef struct Buffer {
    Memory memory;
    const char *name, *allocated_as, *container; // each may be NULL
    Term *size;                                  // may be NULL
    bool is_split;                               // some work was given a pointer into its middle
    uint32_t generation;                         // how often work has written it
    VECTOR(BufferUse *) uses;                    // by work that may be unfinished
    Term *device;                                // on which it was allocated; NULL if unknown
    Stream *cached_for;                          // in whose order PyTorch would reuse it
    const BufferUse *freed_by;                   // in a stream's order
    bool is_allocated_in_stream, is_member, was_seen_from_caller, is_used_by_kernel;
} Buffer;

// What a stretch of the trace holds.
typedef struct Tally {
    uint32_t work, waits;
    uint32_t unreached; // pieces of work that no run has got to yet
} Tally;

// What the runs of all traces have found.
typedef struct HostFindings {
    StreamRaceList races;
    EarlyStartList early_starts;
    FirstCallList first_calls;
    Map outside_reach;       // the base of a kernel's addresses to its bits
    Map peer_atomics;        // an atomic's Event to its PeerAtomic
    Map unplaced_launches;   // a kernel's pattern to a Gap
    Map footprints;          // a kernel's IrFunction to what it accesses
    int64_t footprint_steps; // spent on tracing kernels for their footprints alone
    Map member_facts;        // see members.c
} HostFindings;

// What the runs of one trace share.
typedef struct Survey {
    Program *program;
    Trace *trace;
    const Api **apis;    // by event index; NULL unless it is a call
    Tally *tally_before; // by node id
    uint32_t *visits;    // by node id
    int *ring_sizes;     // by a loop's node id: the largest n of a `counter % n` in it, or 0
    Map is_trace_term;
    Map address_of; // a variable to the trace's term for its address
    const Event *first_from_caller;
    bool is_without_callers; // a function that is called in sight, and is run on its own because no run got there
    int64_t steps;           // taken by all its runs
    unsigned causes;         // a bit for each kind of gap that was entered
    bool leaves_work;        // on a member, when it returns
} Survey;

// What one execution of a call gave.
typedef struct Outcome {
    uint32_t serial;
    Term *returned, *handed_back; // NULL where that is unknown
    int place;                    // of the argument through which it is handed back
} Outcome;

typedef enum RunPurpose {
    RUN_TO_LEARN, // what members hold; nothing is reported
    RUN_TO_CHECK,
    RUN_EARLIER_CALL, // the first of two methods that are run one after the other
    RUN_LATER_CALL,
} RunPurpose;

struct HostRun {
    Survey *survey;
    Arena *arena;
    int number;
    RunPurpose purpose;
    int64_t steps;
    bool is_over, has_chosen;
    struct Round *round; // of the innermost loop

    Terms terms;
    Substitution values;
    Outcome *outcomes; // by event index
    uint32_t serial;
    Map bindings, memory, container_of, buffer_of;
    Term *object; // in the later of two calls: what both are called on
    Map home_of;  // see members.c
    Map verdicts, ranges, is_equal;
    Term *axes[AXIS_COUNT];
    VECTOR(struct Sampled) sampled;
    uint32_t sample_stamp;
    bool has_overflowed; // the sample's sizes are too large for what is made of them
    bool has_used_member;

    VECTOR(Stream *) streams;
    Map stream_of, recording_of, handle_of;
    Term *device;                   // the current one; NULL if unknown
    Term *current_stream;           // PyTorch's; NULL while it is the caller's
    Clock host;                     // what the host has waited for
    Clock before_allocation;        // what was queued before the latest allocation
    Clock serialized;               // what all later work comes after
    Clock unknown_event;            // recorded into events that could not be told apart
    TermList given_events;          // that were recorded, and were there before the function ran
    bool orders_streams_of_objects; // see may_be_same_stream
    VECTOR(Work *) pending;
    Work *latest_work, *callers_work;
    int group_depth;
    VECTOR(Stream *) group;
    // Streams were created into the elements of a range, and are told apart when they are used by index.
    bool has_unplaced_streams;
    StreamKind unplaced_kind;

    VECTOR(Graph *) graphs;
    VECTOR(Buffer *) freed_outside_graphs; // which a graph may own, and allocate again at each launch
    Map graph_of, capture_of_event;
    Stream *captured; // the stream in which a capture began
};

// survey.c
// Runs all host traces, the first time that it is called.
const HostFindings *host_findings(Program *program);
// Enters the place in the program's host gaps, unless this trace has one of that cause already.
void host_give_up(HostRun *run, IrPosition position, Cause cause, const char *format, ...) PRINTF_LIKE(4, 5);
// A launch among streams that wait for each other was not checked against their work, which makes its kernel partial.
void note_unplaced_launch(Program *program, const Event *launch, const char *why);

// walk.c
// The runs from this one on head for the work that is still unreached.
enum { FIRST_SEEKING_RUN = 8 };
// Returns whether the run made a choice, so that another could go differently.
bool run_trace(Survey *survey, int number, RunPurpose purpose);
// Runs two methods on one object.
void run_calls_in_turn(Survey *earlier, Survey *later);
Tally tally_of(const Survey *survey, const Node *first, const Node *last);

// values.c
void values_begin(HostRun *run);
// Goes on with another trace, a method of the same object.
void values_begin_later_call(HostRun *run, Survey *later);
Term *value_of(HostRun *run, Term *term);
void bind_term(HostRun *run, const Term *term, Term *value);
// A value that equals no other: made by a call, or lost track of.
Term *fresh_result(HostRun *run, const Event *event, Shape shape);
Term *lost_value(HostRun *run, Shape shape);
void note_load(HostRun *run, const Event *load, Term *address);
void note_store(HostRun *run, Term *address, Term *value);
// What the host's memory holds at an address.
Term *recall(HostRun *run, Term *address, Shape shape);
// For a value that was in memory before the run began: its address. Otherwise NULL.
Term *origin_in_memory(const Term *value);
const char *name_of_pointer(const Term *term);
// The root function's parameter that a term is, or is part of. Otherwise NULL.
const IrVariable *parameter_of(const HostRun *run, const Term *term);

// Is the value a parameter, or found through one?
bool is_from_parameter(const HostRun *run, Term *value);

// members.c
typedef enum Thing { THING_UNKNOWN, THING_STREAM, THING_EVENT, THING_BUFFER } Thing;

// What some function of the file puts in a member or a global.
typedef struct MemberFact {
    Thing thing;
    StreamKind stream;
    Memory memory;
} MemberFact;

// For a value that was in memory before the run began. Its thing is THING_UNKNOWN if nothing is known.
MemberFact fact_about(HostRun *run, Term *value);
void learn_member(HostRun *run, Term *address, Term *value);
void learn_pinned(HostRun *run, Term *value);
// Was the value in a member or a global before the run began?
bool is_member(HostRun *run, Term *value);
// Notes that a container keeps its elements there.
void note_elements(HostRun *run, Term *container, Term *elements, const IrType *type);
// The class of a method, as a number; 0 for other functions.
uint64_t class_of(const IrFunction *function);

// choices.c
// The truth of a value on this path. What is still open is settled as `wanted`, for the rest of the run.
bool decide(HostRun *run, Term *condition, bool wanted);
// `dividend % divisor`, if the run's choices settle it; otherwise NULL.
Term *settled_remainder(HostRun *run, Term *dividend, Term *divisor);

static inline bool is_kernel_use(const BufferUse *use) {
    return use->work && use->work->event->kind == EVENT_LAUNCH;
}

// Is it a kernel's access at an index that comes from memory?
static inline bool is_scattered(const BufferUse *use) {
    return is_kernel_use(use) && use->extent.address->depends_on & ON_GUESS;
}

// calls.c
void perform_host_call(HostRun *run, const Event *event);

// buffers.c
// NULL if it is not known what the address, a value, points into.
Buffer *buffer_at(HostRun *run, Term *address);
// Reports the earlier use that this one races with, if any. `named` is the trace's term for the pointer.
void use_buffer(HostRun *run, BufferUse use, const Term *named);
void perform_atomic_read(HostRun *run, Term *address);
void perform_host_access(HostRun *run, const Event *access);

// graphs.c
void capture_use(HostRun *run, BufferUse use);

// footprints.c
void perform_launch(HostRun *run, const Event *launch);
void complete_extent(HostRun *run, BufferUse *use);
// A kernel's address, with 0 for each index that wraps round as `i % size` does; NULL if none does.
Term *address_without_wraps(HostRun *run, const BufferUse *use);
// What an access covers in all rounds of the loops around it that do not touch the device; no address if there are
// none.
Extent extent_over_loops(HostRun *run, const Event *access);

// first_calls.c
void find_first_call_work(Arena *arena, const Survey *survey);

// early_starts.c
// `kernel` is NULL for an instantiation that was not simulated.
bool precedes_wait(const Kernel *kernel, const Event *access);
// A kernel's use is about to be added to the buffer's.
void find_early_access(HostRun *run, const Buffer *buffer, BufferUse *use);
void note_unknown_predecessor(Program *program, const Kernel *kernel, const Event *launch);
void note_unlaunched_dependents(Program *program);

// outside_reach.c
// A kernel's use is about to be added to the buffer's.
void note_kernel_reach(HostRun *run, const Buffer *buffer, BufferUse *use);
void note_host_poll(HostRun *run, const Buffer *buffer);

// spans.c
// The number that a value has when the unknowns in it are given the made-up sizes of one of many samples.
int64_t sample_value(HostRun *run, Term *value, int sample);
bool uses_overlap(HostRun *run, BufferUse *first, BufferUse *second);
bool covers_buffer(HostRun *run, BufferUse *use, const Buffer *buffer);
