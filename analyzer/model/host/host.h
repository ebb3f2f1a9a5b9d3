// Questions about host code: who owns this memory, and is a stream still using it?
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
    STREAM_UNKNOWN, // may be any of the others
} StreamKind;

// The host, or a piece of work in a stream, as one side of a race.
typedef struct Party {
    const Event *event;
    Deed deed;
    bool is_host;
    StreamKind stream;
    const char *stream_name; // may be NULL
} Party;

// `second` uses bytes that the work of `first` may still be using.
typedef struct StreamRace {
    Party first, second;
    const char *buffer; // its name, or NULL
    const char *doubt;  // NULL, or the unknown on which it rests
} StreamRace;

typedef VECTOR(StreamRace) StreamRaceList;

// At most one race for each launch or call that is not waited for.
StreamRaceList find_stream_races(Program *program);
