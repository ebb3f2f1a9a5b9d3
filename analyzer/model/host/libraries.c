// The work that libraries queue: cuBLAS, cuFFT and NCCL by their rows, and our own renderings by their primitives.
#include "analyzer/model/host/call.h"

enum { DEVICE_POINTER_MODE = 1 };

// What a cuBLAS handle, a cuFFT plan or a cuRAND generator holds.
typedef struct Handle {
    Stream *stream;
    Term *stream_value; // NULL if unknown
    bool returns_on_device;
} Handle;

static Handle *handle_of(HostRun *run, Term *value) {
    Handle *handle = map_get_pointer(&run->handle_of, value);
    if (!handle) {
        handle = NEW(run->arena, Handle);
        handle->stream = unknown_stream(run);
        map_put_pointer(run->arena, &run->handle_of, value, handle);
    }
    return handle;
}

void create_handle(const HostCall *call) {
    HostRun *run = call->run;
    Term *value = fresh_handle(call), *null = term_constant(&run->terms, SHAPE_POINTER, 0);
    *handle_of(run, value) = (Handle){stream_of(run, call->event, NULL), null};
    hand_back(call, value);
}

void set_handle(const HostCall *call) {
    Handle *handle = handle_of(call->run, given_handle(call, call->api->handle));
    const Term *mode = given(call, call->api->flags);
    if (call->api->flags)
        handle->returns_on_device = term_is_constant(mode) && mode->value == DEVICE_POINTER_MODE;
    else
        *handle = (Handle){given_stream(call), given(call, call->api->stream), handle->returns_on_device};
}

void get_handle_stream(const HostCall *call) {
    Term *stream = handle_of(call->run, given_handle(call, call->api->handle))->stream_value;
    if (stream)
        hand_back(call, stream);
}

// A size of 0 is one that is not known.
static void use_from(const HostCall *call, BufferUse use, int place, Term *size) {
    HostRun *run = call->run;
    bool is_open_ended = !size || (term_is_constant(size) && !size->value);
    use.event = use.work->event;
    use.extent = (Extent){given(call, place), is_open_ended ? term_constant(&run->terms, SHAPE_LONG, 1) : size,
                          .is_open_ended = is_open_ended};
    use_buffer(run, use, argument_at(call->event, place));
}

// Each of a group's streams waits for the others on its device.
static void join_group(HostRun *run, Stream *stream) {
    FOR_EACH (other, run->group)
        if (may_be_same_device(run, (*other)->device, stream->device))
            stream_wait(run, stream, (*other)->clock);
}

void begin_group(const HostCall *call) {
    call->run->group_depth++;
}

void end_group(const HostCall *call) {
    HostRun *run = call->run;
    run->group_depth -= run->group_depth > 0;
    if (run->group_depth)
        return;
    FOR_EACH (stream, run->group)
        join_group(run, *stream);
    run->group.count = 0;
}

void queue_library_work(const HostCall *call) {
    HostRun *run = call->run;
    const Api *api = call->api;
    const Handle *handle = api->handle ? handle_of(run, given_handle(call, api->handle)) : NULL;
    Stream *stream = handle ? handle->stream : given_stream(call);
    if (run->group_depth && !capturing_stream(run, stream)->capture.graph) {
        join_group(run, stream);
        PUSH(run->arena, run->group, stream);
    }
    Work *work = run->latest_work = enqueue(run, call->event, stream);
    for (int i = 0; (api->inputs | api->outputs) >> i; i++)
        if ((api->inputs | api->outputs) >> i & 1)
            use_from(call, (BufferUse){work, .deed = api->outputs >> i & 1 ? DEED_WRITE : DEED_READ}, i + 1, NULL);
    if (api->effect != EFFECT_REDUCTION || !handle)
        return;
    if (handle->returns_on_device)
        use_from(call, (BufferUse){work, .deed = DEED_WRITE}, api->target, term_constant(&run->terms, SHAPE_LONG, 1));
    else if (!work->node)
        host_wait(run, stream->clock);
}

void add_library_use(const HostCall *call) {
    const Api *api = call->api;
    const Term *is_device_only = given(call, api->flags);
    BufferUse use = {call->run->latest_work, .deed = api->target ? DEED_WRITE : DEED_READ,
                     .needs_device_memory = term_is_constant(is_device_only) && is_device_only->value};
    if (use.work)
        use_from(call, use, api->target ? api->target : api->source, given(call, api->size));
}
