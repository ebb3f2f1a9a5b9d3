// Calls that allocate, free or pin a buffer.
#include "analyzer/model/host/call.h"

static Buffer *given_buffer(const HostCall *call, int place) {
    return buffer_at(call->run, given(call, place));
}

// In a capture, the graph owns the memory, and the runtime checks the order of its nodes.
static const BufferUse *use_in_stream_order(const HostCall *call, Stream *stream, Deed deed, Term *pointer,
                                            const char *doubt) {
    HostRun *run = call->run;
    if (capturing_stream(run, stream)->capture.graph)
        return NULL;
    if (deed == DEED_FREE && call->event->is_in_library && call->event->site.frame->function->is_dependent)
        doubt = "in a template that nothing instantiates, a move of the buffer may have been missed";
    BufferUse use = {enqueue(run, call->event, stream),
                     call->event,
                     deed,
                     .needs_device_memory = call->event->is_in_library,
                     .doubt = doubt,
                     .extent = {pointer}};
    use_buffer(run, use, argument_at(call->event, call->api->target));
    return arena_copy(run->arena, &use, sizeof use);
}

// If the host can touch a tensor that lies on a kernel's device, the memory is unified, and the allocator gives it out
// in the order of a stream. Tested by stream-race/pytorch.cu.
static void allocate_tensor(const HostCall *call, Buffer *buffer, Term *pointer) {
    HostRun *run = call->run;
    const Buffer *beside = given_buffer(call, call->api->source);
    Stream *stream = buffer->cached_for = given_stream(call);
    if (!beside || !beside->is_used_by_kernel || capturing_stream(run, stream)->capture.graph)
        return;
    Work *latest = stream->latest;
    BufferUse use = {enqueue(run, call->event, stream),
                     call->event,
                     DEED_ALLOCATE,
                     .concerns_only_host = true,
                     .doubt = "that holds only if the tensor is in unified memory",
                     .extent = {pointer}};
    stream->latest = latest;
    use_buffer(run, use, NULL);
}

void allocate(const HostCall *call) {
    HostRun *run = call->run;
    Term *pointer = fresh_handle(call);
    Buffer *buffer = buffer_at(run, pointer);
    const Term *variable = call->event->is_in_library ? NULL : argument_at(call->event, call->api->result);
    buffer->memory = call->api->memory;
    buffer->allocated_as = !variable ? NULL : variable->field ? variable->field->name : name_of_pointer(variable);
    buffer->size = given(call, call->api->size);
    buffer->device = buffer->memory == MEMORY_DEVICE ? run->device : NULL;
    hand_back(call, pointer);
    if (buffer->memory == MEMORY_STREAM_ORDERED)
        buffer->is_allocated_in_stream = use_in_stream_order(call, given_stream(call), DEED_ALLOCATE, pointer, NULL);
    else if (buffer->memory == MEMORY_CACHED)
        allocate_tensor(call, buffer, pointer);
    else if (buffer->memory != MEMORY_PAGEABLE && !call->event->is_in_library)
        run->before_allocation = all_work(run);
}

// PyTorch hands the memory to the next tensor of the stream that it was allocated in.
static void release_to_cache(const HostCall *call, const Buffer *buffer, Term *pointer) {
    const char *doubt = NULL;
    FOR_EACH (use, buffer->uses)
        if ((*use)->work->stream->kind == STREAM_LEGACY)
            doubt = "that holds only if the caller has chosen a stream";
    if (buffer->cached_for)
        use_in_stream_order(call, buffer->cached_for, DEED_FREE, pointer, doubt);
}

void release(const HostCall *call) {
    HostRun *run = call->run;
    Term *pointer = given(call, call->api->target);
    if (term_is_constant(pointer))
        return;
    Buffer *buffer = buffer_at(run, pointer);
    Memory memory = call->api->memory;
    if (memory == MEMORY_DEVICE && (!buffer || buffer->memory != MEMORY_STREAM_ORDERED)) {
        bool is_on_current_device = buffer && buffer->device && buffer->device == run->device;
        host_wait(run, device_clock(run, is_on_current_device ? run->device : NULL));
        return;
    }
    if (memory == MEMORY_PINNED)
        doubt_work(run, all_work(run), "in practice, freeing pinned memory waits for the device", false);
    if (!buffer)
        return;
    if (memory == MEMORY_CACHED) {
        release_to_cache(call, buffer, pointer);
        return;
    }
    if (buffer->memory == MEMORY_UNKNOWN)
        buffer->memory = memory;
    if (call->api->stream && !buffer->is_allocated_in_stream)
        PUSH(run->arena, run->freed_outside_graphs, buffer);
    if (call->api->stream)
        buffer->freed_by = use_in_stream_order(call, given_stream(call), DEED_FREE, pointer, NULL);
    else
        use_buffer(run, (BufferUse){NULL, call->event, DEED_FREE, .extent = {pointer}},
                   argument_at(call->event, call->api->target));
}

void pin(const HostCall *call) {
    Buffer *buffer = given_buffer(call, call->api->target);
    if (!buffer)
        return;
    buffer->memory = MEMORY_PINNED;
    learn_pinned(call->run, given(call, call->api->target));
}

void keep_from_reuse(const HostCall *call) {
    Buffer *buffer = given_buffer(call, call->api->source);
    if (buffer)
        buffer->cached_for = NULL;
}

void take_from_caller(const HostCall *call) {
    HostRun *run = call->run;
    Term *pointer = given(call, call->api->source);
    Buffer *buffer = buffer_at(run, pointer);
    if (!buffer || buffer->was_seen_from_caller || !run->callers_work || !is_from_parameter(run, pointer->base))
        return;
    buffer->was_seen_from_caller = true;
    BufferUse use = {run->callers_work,
                     call->event,
                     DEED_WRITE,
                     .needs_device_memory = true,
                     .doubt = "that holds only if the caller has chosen a stream, and has not waited for it",
                     .extent = {pointer}};
    PUSH(run->arena, buffer->uses, arena_copy(run->arena, &use, sizeof use));
}
