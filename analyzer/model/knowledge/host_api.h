// What the functions that host code calls do to streams and buffers.
#pragma once

#include "analyzer/model/trace/trace.h"

typedef enum Memory {
    MEMORY_UNKNOWN,
    MEMORY_PAGEABLE,
    MEMORY_PINNED,
    MEMORY_MANAGED,
    MEMORY_DEVICE,
    MEMORY_STREAM_ORDERED,
    MEMORY_CACHED, // by PyTorch's allocator, which reuses it in the order of one stream
    MEMORY_PEER,   // another process's, most often on another GPU
} Memory;

// The values of cudaMemcpyKind, plus 1.
typedef enum Direction {
    DIRECTION_NONE,
    HOST_TO_HOST,
    HOST_TO_DEVICE,
    DEVICE_TO_HOST,
    DEVICE_TO_DEVICE,
    DIRECTION_INFERRED,
} Direction;

typedef enum Effect {
    EFFECT_NONE,
    EFFECT_UNSEEN,       // code out of sight, which may wait for anything
    EFFECT_NOT_MODELLED, // queues work, of which nothing is known

    EFFECT_ALLOCATE,
    EFFECT_FREE,
    EFFECT_PIN,
    EFFECT_ALIAS,       // hands back another name for its source
    EFFECT_FROM_CALLER, // the source is a tensor, which the caller's operators may still be writing
    EFFECT_KEEP,        // the allocator will not reuse the source while any stream needs it

    EFFECT_HOST_USE,  // the host writes the target and reads the source
    EFFECT_POLL,      // the host reads the source atomically
    EFFECT_CONTAINER, // a method of a standard container or smart pointer

    EFFECT_TRANSFER,  // a copy or, with no source, a fill
    EFFECT_PEER_COPY, // a transfer that is serialized with all work on its devices
    EFFECT_WORK,      // a library's kernels, which read the inputs and write the outputs
    EFFECT_REDUCTION, // the same, and the target is its result, on the host unless the handle's flags say otherwise
    EFFECT_WORK_USES, // the latest work also writes the target or reads the source
    EFFECT_BEGIN_GROUP,
    EFFECT_END_GROUP, // the work since the beginning runs as one

    EFFECT_CREATE_STREAM,
    EFFECT_CREATE_EVENT,
    EFFECT_RECORD,
    EFFECT_CALLBACK,
    EFFECT_SET_DEVICE, // to one that is not known, if it has no such argument
    EFFECT_GET_DEVICE,
    EFFECT_SET_CURRENT_STREAM,
    EFFECT_GET_CURRENT_STREAM,
    EFFECT_CREATE_HANDLE, // of a library, which holds a stream and flags
    EFFECT_SET_HANDLE,
    EFFECT_GET_HANDLE_STREAM,

    EFFECT_BEGIN_CAPTURE,
    EFFECT_END_CAPTURE,
    EFFECT_CREATE_GRAPH,
    EFFECT_ADD_NODE,     // one that does nothing itself, or runs the source, a child graph
    EFFECT_ADD_EDGES,    // from each source node to its target node
    EFFECT_CHANGE_GRAPH, // in a way that is not followed
    EFFECT_LAUNCH_GRAPH,

    // The waits come last.
    EFFECT_STREAM_WAIT, // the stream waits for the event, or with none for something unknown
    EFFECT_WAIT,        // the host waits for the stream, for the event, or with neither for the current device
    EFFECT_QUERY,       // the same, if it returns success
} Effect;

// A place in the argument list, counted from 1, or from -1 at its end. 0 is "has none".
typedef int8_t ArgumentPlace;

typedef struct Api {
    Effect effect;
    Memory memory;             // that is allocated or freed
    Direction fixed_direction; // of a copy with no such argument
    int element_size;          // in which the size is counted; 0 for bytes
    bool returns_status;
    uint32_t inputs, outputs; // bit i: argument i, counted from 0
    ArgumentPlace result;     // where a new pointer or handle is handed back; with none, it is returned
    ArgumentPlace target, source, size, rows, target_pitch, source_pitch, target_offset, source_offset, direction;
    ArgumentPlace copy_parameters, fill_parameters; // cudaMemcpy3DParms and cudaMemsetParams
    ArgumentPlace stream, event, flags, device, handle;
    ArgumentPlace graph, nodes, count; // a new node's graph, and the nodes that it depends on
    size_t least_arguments;
} Api;

// What an EVENT_CALL does; never NULL.
const Api *api_of(TraceContext *context, const Event *call);
// Does the function belong to the runtime, the driver or a library that queues work?
bool is_gpu_api(const IrFunction *function);
// Does it give access to the elements of a standard container or smart pointer, or change them?
bool is_container_method(const IrFunction *function);
// Was the call compiled for per-thread default streams?
bool is_per_thread_call(const Event *call);

// NULL if the call has no such argument.
static inline Term *argument_at(const Event *call, int place) {
    place += place < 0 ? (int)call->arguments.count + 1 : 0;
    return place > 0 && (size_t)place <= call->arguments.count ? call->arguments.items[place - 1] : NULL;
}
