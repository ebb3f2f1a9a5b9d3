// What the functions of the runtime, and those of the C library that touch buffers, do.
#pragma once

#include "analyzer/model/trace/trace.h"

typedef enum Memory {
    MEMORY_UNKNOWN,
    MEMORY_PAGEABLE,
    MEMORY_PINNED,
    MEMORY_MANAGED,
    MEMORY_DEVICE,
    MEMORY_STREAM_ORDERED,
} Memory;

typedef enum Effect {
    EFFECT_NONE,
    EFFECT_UNSEEN, // code out of sight, which may wait for anything
    EFFECT_ALLOCATE,
    EFFECT_FREE,
    EFFECT_PIN,
    EFFECT_ALIAS,     // hands back another name for its source
    EFFECT_HOST_USE,  // the host writes the target and reads the source
    EFFECT_CONTAINER, // a method of a standard container or smart pointer
    EFFECT_TRANSFER,  // a copy or, with no source, a fill
    EFFECT_CREATE_STREAM,
    EFFECT_CREATE_EVENT,
    EFFECT_RECORD,
    EFFECT_CALLBACK,
    EFFECT_BEGIN_CAPTURE,
    EFFECT_END_CAPTURE,
    EFFECT_STREAM_WAIT, // the stream waits for the event
    EFFECT_WAIT,        // the host waits for the stream, for the event, or with neither for the device
    EFFECT_QUERY,       // the same, if it returns success
} Effect;

// The numbers are places in the argument list, counted from 1; 0 is "has none".
typedef struct Api {
    const char *name;
    Effect effect;
    Memory memory; // that is allocated or freed
    int8_t target, source, size, rows, target_pitch, source_pitch, target_offset, source_offset;
    int8_t direction, stream, event, flags;
} Api;

// The row for an EVENT_CALL; never NULL.
const Api *api_of(TraceContext *context, const Event *call);
// Does the call belong to the runtime, and so return a status?
bool is_runtime_call(const Event *call);
// Was the call compiled for per-thread default streams?
bool is_per_thread_call(const Event *call);

// NULL if the call has no such argument.
static inline Term *argument_at(const Event *call, int place) {
    return place > 0 && (size_t)place <= call->arguments.count ? call->arguments.items[place - 1] : NULL;
}
