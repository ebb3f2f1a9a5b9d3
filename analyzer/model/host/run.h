// One run of a host trace: along one path, round by round, keeping track of what the streams have yet to finish.
// Private to this folder.
//
// A *value* is a term in the run's own table, in which counters, handles and choices have been filled in, and only
// what the run cannot know is left symbolic.
#pragma once

#include "analyzer/model/host/host.h"
#include "analyzer/model/knowledge/host_api.h"
#include "analyzer/model/symbolic/substitute.h"

enum { MOST_STREAMS = 80 };

// How many pieces of work of each stream come before some point.
typedef struct Clock {
    uint32_t ticks[MOST_STREAMS];
} Clock;

typedef struct Stream {
    int index;
    StreamKind kind;
    const char *name;
    Term *handle;
    Clock clock; // at its end
} Stream;

typedef struct Work {
    const Event *event;
    Stream *stream;
    uint32_t tick;
    const char *doubt;      // why it may be over after all
    const char *host_doubt; // the same, but only where the host is the other side
    TermList arguments;     // of a launch, as values
    bool polls;             // a kernel that waits on memory, and so may keep an order of its own
    bool awaits_flag;       // the same, where it is no lock, so that the host may be whom it waits for
} Work;

// The threads of a launch and the rounds of loops, along which the address of an access varies.
enum { THREAD_AXES = 0, BLOCK_AXES = 3, ROUND_AXES = 6, AXIS_COUNT = 9 };

// The bytes that an access covers, as values over the run's axes.
typedef struct Extent {
    Term *address;
    Term *size;               // NULL for the whole buffer
    Term *counts[AXIS_COUNT]; // NULL where only the conditions end an axis
    TermList conditions;
} Extent;

typedef struct BufferUse {
    Work *work; // NULL for the host
    const Event *event;
    Deed deed;
    bool is_atomic;
    const char *doubt;
    Extent extent;
    const Event *kernel_access; // if set, the extent has only the pointer so far; see complete_extent
    Trace *kernel;
    VECTOR(struct Span) spans; // by sample, as far as they were needed
} BufferUse;

typedef struct Buffer {
    Memory memory;
    const char *name, *allocated_as; // either may be NULL
    Term *size;                      // may be NULL
    bool is_split;                   // some work was given a pointer into its middle
    uint32_t generation;             // how often work has written it
    VECTOR(BufferUse *) uses;        // by work that may be unfinished
} Buffer;

// What a stretch of the trace holds.
typedef struct Tally {
    uint32_t work, waits;
} Tally;

// What the runs of one trace share.
typedef struct Survey {
    Program *program;
    Trace *trace;
    const Api **apis;    // by event index; NULL unless it is a call
    Tally *tally_before; // by node id
    uint32_t *visits;    // by node id
    Map is_trace_term;
    Map address_of;  // a variable to the trace's term for its address
    Map *footprints; // a kernel's IrFunction to what it accesses
    StreamRaceList *races;
} Survey;

// What one execution of a call gave.
typedef struct Outcome {
    uint32_t serial;
    Term *returned, *handed_back; // NULL where that is unknown
} Outcome;

typedef struct HostRun {
    Survey *survey;
    Arena *arena;
    int number;
    int64_t steps;
    bool is_over, has_chosen;
    struct Round *round; // of the innermost loop

    Terms terms;
    Substitution values;
    Outcome *outcomes; // by event index
    uint32_t serial;
    Map bindings, memory, storage_of, buffer_of;
    Map verdicts, ranges;
    Term *axes[AXIS_COUNT];
    VECTOR(struct Sampled) sampled;
    uint32_t sample_stamp;
    bool has_overflowed; // the sample's sizes are too large for what is made of them

    VECTOR(Stream *) streams;
    Map stream_of, clock_of_event;
    Clock host;              // what the host has waited for
    Clock before_allocation; // what was queued before the latest allocation
    Clock unknown_event;     // recorded into events that could not be told apart
    VECTOR(Work *) pending;
    int captures;
    // Streams were created into the elements of a range, and are told apart when they are used by index.
    bool has_unplaced_streams;
    StreamKind unplaced_kind;
} HostRun;

// walk.c
// Returns whether the run made a choice, so that another could go differently.
bool run_trace(Survey *survey, int number);
Tally tally_of(const Survey *survey, const Node *first, const Node *last);

// values.c
void values_begin(HostRun *run);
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

// choices.c
// The truth of a value on this path. What is still open is settled as `wanted`, for the rest of the run.
bool decide(HostRun *run, Term *condition, bool wanted);

// streams.c; handles are terms of the trace, and NULL is the default stream.
Stream *stream_of(HostRun *run, const Event *event, Term *handle);
void create_stream(HostRun *run, Term *value, StreamKind kind, const char *name);
void create_event(HostRun *run, Term *value);
Work *enqueue(HostRun *run, const Event *event, Stream *stream);
// What work that is put in the stream now would come after.
Clock stream_clock(HostRun *run, const Stream *stream);
Clock device_clock(const HostRun *run);
Clock event_clock(HostRun *run, Term *handle);
void record_event(HostRun *run, Term *handle, const Stream *stream);
void clock_join(Clock *clock, const Clock *other);
void host_wait(HostRun *run, Clock clock);
void doubt_work(HostRun *run, Clock clock, const char *doubt, bool only_for_host);

static inline bool clock_covers(const Clock *clock, const Work *work) {
    return clock->ticks[work->stream->index] >= work->tick;
}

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
void perform_host_access(HostRun *run, const Event *access);

// footprints.c
void perform_launch(HostRun *run, const Event *launch);
void complete_extent(HostRun *run, BufferUse *use);
// What an access covers in all rounds of the loops around it that do not touch the device; no address if there are
// none.
Extent extent_over_loops(HostRun *run, const Event *access);

// spans.c
// The number that a value has when the unknowns in it are given the made-up sizes of one of many samples.
int64_t sample_value(HostRun *run, Term *value, int sample);
bool uses_overlap(HostRun *run, BufferUse *first, BufferUse *second);
bool covers_buffer(HostRun *run, BufferUse *use, const Buffer *buffer);
