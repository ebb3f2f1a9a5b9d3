// The order between streams, events, devices and the host within one run. Private to this folder.
#pragma once

#include "analyzer/model/host/host.h"

typedef struct HostRun HostRun;
typedef struct Graph Graph;
typedef struct GraphNode GraphNode;
typedef struct Work Work;

enum { MOST_STREAMS = 80 };

// How many pieces of work of each stream come before some point.
typedef struct Clock {
    uint32_t ticks[MOST_STREAMS];
    uint32_t if_blocking[MOST_STREAMS]; // the same, if the streams that the caller gave are blocking ones
} Clock;

// The end of a stream whose work goes into a graph: the next node depends on the tails.
typedef struct Capture {
    Graph *graph; // NULL if the stream's work runs
    VECTOR(GraphNode *) tails;
} Capture;

typedef struct Stream {
    int index;
    StreamKind kind;
    const char *name;
    Term *handle;
    Term *device;  // NULL if unknown
    bool is_given; // the handle was there before the function ran, so it may have other names
    bool awaits_events;
    Clock clock; // at its end
    Work *latest;
    Capture capture;
    GraphNode *head; // where the stream stands for a node that was added by hand
} Stream;

// Where an event was last recorded.
typedef struct Recording {
    const Stream *stream; // NULL until it is
    Clock clock;
} Recording;

struct Work {
    const Event *event;
    Stream *stream;
    uint32_t tick;
    const char *doubt;      // why it may be over after all
    const char *host_doubt; // the same, but only where the host is the other side
    TermList arguments;     // of a launch, as values
    bool polls;             // a kernel that waits on memory, and so may keep an order of its own
    bool awaits_flag;       // the same, where it is no lock, so that the host may be whom it waits for
    bool is_from_earlier_call;
    const Work *previous;      // in its stream; NULL if that is out of sight
    GraphNode *node;           // set if the work was only captured
    const Event *graph_launch; // that runs it
};

// streams.c; a NULL handle is the default stream.
// The stream for a term of the trace.
Stream *stream_of(HostRun *run, const Event *event, Term *handle);
// A stream on the current device, for a value.
Stream *create_stream(HostRun *run, Term *value, StreamKind kind, const char *name);
Stream *unknown_stream(HostRun *run);
// PyTorch's current stream on the device, as it was when the function was called. A NULL device may be any.
Stream *callers_stream(HostRun *run, Term *device);
Work *enqueue(HostRun *run, const Event *event, Stream *stream);
// What work that is put in the stream now would come after.
Clock stream_clock(HostRun *run, const Stream *stream);
// All work so far in the streams that may be on the device; NULL is any device.
Clock device_clock(const HostRun *run, Term *device);
void clock_join(Clock *clock, const Clock *other);
void stream_wait(HostRun *run, Stream *stream, Clock clock);
void host_wait(HostRun *run, Clock clock);
void doubt_work(HostRun *run, Clock clock, const char *doubt, bool only_for_host);
// Events are named by their values.
void create_event(HostRun *run, Term *event);
void record_event(HostRun *run, Term *event, Stream *stream);
Clock event_clock(HostRun *run, Term *event);
void stream_wait_for_event(HostRun *run, Stream *stream, Term *event);

// identity.c
// Is this a value that the function was given, at a fixed place?
bool is_given(HostRun *run, Term *value);
// The run has chosen a path on which the two values are equal.
void note_equal(HostRun *run, Term *first, Term *second);
// Are the two in different places of one object, or found in the same way from such places?
bool are_kept_apart(Term *first, Term *second);
bool may_be_same_device(const HostRun *run, Term *first, Term *second);
bool may_be_same_stream(const HostRun *run, const Stream *first, const Stream *second);
bool may_be_same_event(HostRun *run, Term *first, Term *second);

// graphs.c
// Returns the stream that work for this one really goes to, which differs if it may be the one being captured.
Stream *capturing_stream(HostRun *run, Stream *stream);
void capture_work(HostRun *run, Work *work);
// These two return whether the event belongs to a capture, and so is dealt with.
bool capture_record(HostRun *run, Term *event, const Stream *stream);
bool capture_wait(HostRun *run, Term *event, Stream *stream);
void doubt_capture(HostRun *run, const char *doubt);
// Runs, each on its own, the graphs that were built and not launched.
void launch_remaining_graphs(HostRun *run);

static inline Clock all_work(const HostRun *run) {
    return device_clock(run, NULL);
}

static inline bool clock_covers(const Clock *clock, const Work *work) {
    return clock->ticks[work->stream->index] >= work->tick;
}
