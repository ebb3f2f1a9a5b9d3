#include "analyzer/model/knowledge/host_api.h"

#include "analyzer/base/text.h"

#define COPY .target = 1, .source = 2, .size = 3
#define COPY_2D .target = 1, .target_pitch = 2, .source = 3, .source_pitch = 4, .size = 5, .rows = 6, .direction = 7
#define FILL_2D .target = 1, .target_pitch = 2, .size = 4, .rows = 5

static const Api known[] = {
    {"cudaMalloc", EFFECT_ALLOCATE, MEMORY_DEVICE, .target = 1, .size = 2},
    {"cudaMallocPitch", EFFECT_ALLOCATE, MEMORY_DEVICE, .target = 1},
    {"cudaMallocManaged", EFFECT_ALLOCATE, MEMORY_MANAGED, .target = 1, .size = 2},
    {"cudaMallocHost", EFFECT_ALLOCATE, MEMORY_PINNED, .target = 1, .size = 2},
    {"cudaHostAlloc", EFFECT_ALLOCATE, MEMORY_PINNED, .target = 1, .size = 2},
    // These two take their stream last, after a pool or not.
    {"cudaMallocAsync", EFFECT_ALLOCATE, MEMORY_STREAM_ORDERED, .target = 1, .size = 2},
    {"cudaMallocFromPoolAsync", EFFECT_ALLOCATE, MEMORY_STREAM_ORDERED, .target = 1, .size = 2},
    {"malloc", EFFECT_ALLOCATE, MEMORY_PAGEABLE, .size = 1},
    {"calloc", EFFECT_ALLOCATE, MEMORY_PAGEABLE},
    {"aligned_alloc", EFFECT_ALLOCATE, MEMORY_PAGEABLE, .size = 2},
    {"operator new", EFFECT_ALLOCATE, MEMORY_PAGEABLE, .size = 1},
    {"cudaHostRegister", EFFECT_PIN, .target = 1},
    {"cudaHostGetDevicePointer", EFFECT_ALIAS, .target = 1, .source = 2},
    {"cudaGetSymbolAddress", EFFECT_ALIAS, .target = 1, .source = 2},

    {"cudaFree", EFFECT_FREE, MEMORY_DEVICE, .target = 1},
    {"cudaFreeArray", EFFECT_FREE, MEMORY_DEVICE, .target = 1},
    {"cuMemFree", EFFECT_FREE, MEMORY_DEVICE, .target = 1},
    {"cudaFreeAsync", EFFECT_FREE, MEMORY_STREAM_ORDERED, .target = 1, .stream = 2},
    {"cudaFreeHost", EFFECT_FREE, MEMORY_PINNED, .target = 1},
    {"free", EFFECT_FREE, MEMORY_PAGEABLE, .target = 1},
    {"operator delete", EFFECT_FREE, MEMORY_PAGEABLE, .target = 1},

    {"memcpy", EFFECT_HOST_USE, COPY},
    {"memmove", EFFECT_HOST_USE, COPY},
    {"memset", EFFECT_HOST_USE, .target = 1, .size = 3},
    {"memcmp", EFFECT_HOST_USE, .source = 1, .size = 3},
    {"fread", EFFECT_HOST_USE, .target = 1, .size = 2},
    {"fwrite", EFFECT_HOST_USE, .source = 1, .size = 2},
    {"fill", EFFECT_HOST_USE, .target = 1},
    {"fill_n", EFFECT_HOST_USE, .target = 1},
    {"iota", EFFECT_HOST_USE, .target = 1},
    {"generate", EFFECT_HOST_USE, .target = 1},
    {"sort", EFFECT_HOST_USE, .target = 1},
    {"copy", EFFECT_HOST_USE, .target = 3, .source = 1},
    {"copy_n", EFFECT_HOST_USE, .target = 3, .source = 1},
    {"accumulate", EFFECT_HOST_USE, .source = 1},
    {"equal", EFFECT_HOST_USE, .source = 1},
    {"min_element", EFFECT_HOST_USE, .source = 1},
    {"max_element", EFFECT_HOST_USE, .source = 1},

    {"cudaMemcpy", EFFECT_TRANSFER, COPY, .direction = 4},
    {"cudaMemcpyAsync", EFFECT_TRANSFER, COPY, .direction = 4, .stream = 5},
    {"cudaMemcpy2D", EFFECT_TRANSFER, COPY_2D},
    {"cudaMemcpy2DAsync", EFFECT_TRANSFER, COPY_2D, .stream = 8},
    {"cudaMemcpyPeerAsync", EFFECT_TRANSFER, .target = 1, .source = 3, .size = 5, .stream = 6},
    {"cudaMemcpyToSymbol", EFFECT_TRANSFER, COPY, .target_offset = 4, .direction = 5},
    {"cudaMemcpyToSymbolAsync", EFFECT_TRANSFER, COPY, .target_offset = 4, .direction = 5, .stream = 6},
    {"cudaMemcpyFromSymbol", EFFECT_TRANSFER, COPY, .source_offset = 4, .direction = 5},
    {"cudaMemcpyFromSymbolAsync", EFFECT_TRANSFER, COPY, .source_offset = 4, .direction = 5, .stream = 6},
    {"cudaMemset", EFFECT_TRANSFER, .target = 1, .size = 3},
    {"cudaMemsetAsync", EFFECT_TRANSFER, .target = 1, .size = 3, .stream = 4},
    {"cudaMemset2D", EFFECT_TRANSFER, FILL_2D},
    {"cudaMemset2DAsync", EFFECT_TRANSFER, FILL_2D, .stream = 6},

    {"cudaStreamCreate", EFFECT_CREATE_STREAM, .target = 1},
    {"cudaStreamCreateWithFlags", EFFECT_CREATE_STREAM, .target = 1, .flags = 2},
    {"cudaStreamCreateWithPriority", EFFECT_CREATE_STREAM, .target = 1, .flags = 2},
    {"cudaEventCreate", EFFECT_CREATE_EVENT, .target = 1},
    {"cudaEventCreateWithFlags", EFFECT_CREATE_EVENT, .target = 1},
    {"cudaEventRecord", EFFECT_RECORD, .event = 1, .stream = 2},
    {"cudaEventRecordWithFlags", EFFECT_RECORD, .event = 1, .stream = 2},
    {"cudaLaunchHostFunc", EFFECT_CALLBACK, .stream = 1},
    {"cudaStreamAddCallback", EFFECT_CALLBACK, .stream = 1},
    {"cudaStreamBeginCapture", EFFECT_BEGIN_CAPTURE},
    {"cudaStreamBeginCaptureToGraph", EFFECT_BEGIN_CAPTURE},
    {"cudaStreamEndCapture", EFFECT_END_CAPTURE},
    {"cudaStreamWaitEvent", EFFECT_STREAM_WAIT, .stream = 1, .event = 2},
    {"cudaStreamSynchronize", EFFECT_WAIT, .stream = 1},
    {"cudaEventSynchronize", EFFECT_WAIT, .event = 1},
    {"cudaStreamQuery", EFFECT_QUERY, .stream = 1},
    {"cudaEventQuery", EFFECT_QUERY, .event = 1},
};

static const Api harmless = {"", EFFECT_NONE}, unseen = {"", EFFECT_UNSEEN}, device_wait = {"", EFFECT_WAIT},
                 container = {"", EFFECT_CONTAINER};

#define MATCHES_ANY(text, test, ...) matches_any((text), (test), (const char *const[]){__VA_ARGS__, NULL})

static bool matches_any(const char *text, bool (*test)(const char *, const char *), const char *const *patterns) {
    while (*patterns && !test(text, *patterns))
        patterns++;
    return *patterns;
}

static bool contains(const char *text, const char *part) {
    return strstr(text, part);
}

bool is_runtime_call(const Event *call) {
    const IrFunction *function = call->function;
    return string_starts_with(function->name, "cuda") && function->role == IR_PLAIN_FUNCTION &&
           (function->position.file->origin != IR_PROJECT || function->is_unresolved);
}

bool is_per_thread_call(const Event *call) {
    return MATCHES_ANY(call->spelling, string_ends_with, "_ptds", "_ptsz");
}

// The toolkit's macros add a suffix to some names.
static bool has_name(const Event *call, const char *name) {
    return string_starts_with(call->spelling, name) &&
           (!call->spelling[strlen(name)] ||
            MATCHES_ANY(call->spelling + strlen(name), string_equals, "_ptds", "_ptsz", "_v2"));
}

// Whatever else may wait is taken to wait for everything, which can hide a race but not invent one.
static const Api *other_runtime_call(const char *name) {
    if (contains(name, "Graph") && !contains(name, "Graphics"))
        return &harmless;
    if (MATCHES_ANY(name, contains, "Synchronize", "Memcpy", "Memset", "Free", "Wait", "DeviceReset", "Unregister"))
        return &device_wait;
    return &harmless;
}

static const Api *other_library_call(const IrFunction *function) {
    const char *name = function->qualified_name;
    if (MATCHES_ANY(name, string_starts_with, "std::vector::", "std::array::", "std::unique_ptr::"))
        return &container;
    bool may_wait =
        MATCHES_ANY(name, string_starts_with, "cu", "nccl", "npp", "nvshmem", "MPI_", "pthread_", "sem_", "std::thread",
                    "std::function", "std::future", "std::condition_variable", "std::atomic", "std::__atomic");
    return may_wait && function->position.file->origin == IR_SYSTEM ? &unseen : &harmless;
}

const Api *api_of(TraceContext *context, const Event *call) {
    IrFunction *function = call->function;
    if (function->position.file->origin == IR_PROJECT && !function->is_unresolved &&
        !string_starts_with(function->name, "operator "))
        return function->body && !host_function_uses_cuda(context, function) ? &harmless : &unseen;
    bool is_standard = string_equals(function->name, function->qualified_name) ||
                       string_starts_with(function->qualified_name, "std::");
    for (size_t i = 0; i < COUNT_OF(known) && function->role == IR_PLAIN_FUNCTION && is_standard; i++)
        if (has_name(call, known[i].name))
            return &known[i];
    if (is_runtime_call(call))
        return other_runtime_call(function->name);
    if (string_starts_with(function->name, "__builtin_"))
        return &harmless;
    return function->is_unresolved ? &unseen : other_library_call(function);
}
