// Questions about host code: who owns this memory, is a stream still using it, and who else can reach it?
#pragma once

#include "analyzer/model/kernel.h"

// A copy after which two objects hold one pointer, and the destructor of each frees it.
typedef struct ShallowCopy {
    const Event *copy;
    const char *member;  // that holds the pointer
    const char *release; // "cudaFree"
    IrPosition release_position;
    bool is_kernel_argument;
    const char *doubt; // NULL, or the unknown on which it rests
} ShallowCopy;

typedef VECTOR(ShallowCopy) ShallowCopyList;

ShallowCopyList find_shallow_copies(Program *program);

typedef enum Deed { DEED_READ, DEED_WRITE, DEED_ALLOCATE, DEED_FREE } Deed;

typedef enum StreamKind {
    STREAM_LEGACY,
    STREAM_PER_THREAD,
    STREAM_BLOCKING,
    STREAM_NON_BLOCKING,
    STREAM_GIVEN,   // a parameter, a global or a member, whose creation is out of sight
    STREAM_CURRENT, // PyTorch's, as the caller left it
    STREAM_GRAPH,   // a chain of nodes in a graph
    STREAM_UNKNOWN, // may be any of the others
} StreamKind;

// The host, or a piece of work in a stream, as one side of a race.
typedef struct Party {
    const Event *event;
    Deed deed;
    bool is_host;
    bool is_callers; // work from before the function was called; the event is where it takes the buffer
    StreamKind stream;
    const char *stream_name;   // may be NULL
    int device;                // -1, unless the two sides are on different devices whose numbers are known
    const Event *graph_launch; // NULL unless it is a node of a graph that is launched in sight
} Party;

typedef struct RacingPair {
    const Event *first, *second;
    bool is_doubtful;
} RacingPair;

// `second` uses bytes that the work of `first` may still be using, or has freed.
typedef struct StreamRace {
    Party first, second;
    const char *buffer, *container; // its name, and that of the vector that holds it; either may be NULL
    const char *doubt;              // NULL, or the unknown on which it rests
    VECTOR(RacingPair) pairs;       // all that have this cause
} StreamRace;

typedef VECTOR(StreamRace) StreamRaceList;

// At most one race for each launch or call that is not waited for. Also fills the program's host_gaps, and
// enters a launch that could not be placed among the streams in its kernel's ledger.
StreamRaceList find_stream_races(Program *program);
// The side that went to the default stream where the other uses PyTorch's current one, if the race is of that kind.
const Party *party_outside_current_stream(const StreamRace *race);

// Work that only a function's first call queues, in the stream that this call was given, with no wait or event after
// it.
typedef struct FirstCallWork {
    const Event *work;
    const Node *branch; // that later calls skip
    const char *stream; // the parameter
} FirstCallWork;

typedef VECTOR(FirstCallWork) FirstCallList;

FirstCallList find_first_calls(Program *program);

// An access of a kernel that may start before the one ahead of it in its stream has finished.
typedef struct EarlyAccess {
    const Event *access;
    const Event *launch;                          // NULL if none is visible
    const Event *earlier_access, *earlier_launch; // NULL if that kernel is out of sight
    bool follows_wait;                            // but is a load that the compiler may move above it
    const char *doubt;                            // NULL, or the unknown on which it rests
} EarlyAccess;

typedef struct EarlyStart {
    const Trace *kernel;
    const Event *wait;            // its first; NULL if it has none
    VECTOR(EarlyAccess) accesses; // never empty
} EarlyStart;

typedef VECTOR(EarlyStart) EarlyStartList;

EarlyStartList find_early_starts(Program *program);

// Who, beyond its own device, can reach what a kernel accesses.
enum {
    REACHED_BY_HOST = 1, // it is pinned or managed memory
    POLLED_BY_HOST = 2,  // and the host accesses it, as volatile or atomic, while the kernel may be running
    REACHED_BY_PEER = 4, // it was allocated on another device or in another process
    USED_BY_PEER = 8,    // a kernel on another device uses it at the same time
};

// Those bits for the buffer behind an access's address, over the launches in sight; 0 if nothing is known.
// Call it only once the program is built.
unsigned outside_reach_of(Program *program, const Event *access);

// Two launches on different devices, which may run at once and use one word with atomics.
typedef struct PeerAtomic {
    const Event *first_launch, *second_launch;
    const char *doubt; // NULL, or the unknown on which it rests
} PeerAtomic;

// NULL unless the atomic meets one of another device and its scope ends at its own.
const PeerAtomic *peer_atomic_of(Program *program, const Event *atomic);
