// What a call does to the streams and buffers of a run.
#include "analyzer/base/text.h"
#include "analyzer/model/host/run.h"

// Values of the runtime's enumerations.
enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, INFERRED_DIRECTION };
enum { NON_BLOCKING_FLAG = 1, NOT_READY = 600 };

typedef struct HostCall {
    HostRun *run;
    const Event *event;
    const Api *api;
    Outcome *outcome;
} HostCall;

static Term *given(const HostCall *call, int place) {
    return value_of(call->run, argument_at(call->event, place));
}

static Stream *given_stream(const HostCall *call) {
    return stream_of(call->run, call->event, argument_at(call->event, call->api->stream));
}

static Term *hand_back(const HostCall *call, Term *value) {
    if (!call->api->target)
        return call->outcome->returned = value;
    note_store(call->run, given(call, call->api->target), value);
    return call->outcome->handed_back = value;
}

static Term *new_handle(const HostCall *call) {
    return hand_back(call, fresh_result(call->run, call->event, SHAPE_POINTER));
}

static void allocate(const HostCall *call) {
    HostRun *run = call->run;
    const Event *event = call->event;
    Term *pointer = new_handle(call);
    Buffer *buffer = buffer_at(run, pointer);
    buffer->memory = call->api->memory;
    const Term *target = argument_at(event, call->api->target);
    buffer->allocated_as = !target ? NULL : target->field ? target->field->name : name_of_pointer(target);
    buffer->size = given(call, call->api->size);
    if (buffer->memory == MEMORY_STREAM_ORDERED && !run->captures) {
        Work *work = enqueue(run, event, stream_of(run, event, argument_at(event, (int)event->arguments.count)));
        use_buffer(run, (BufferUse){work, event, DEED_ALLOCATE, .extent = {pointer}}, NULL);
    } else if (buffer->memory != MEMORY_PAGEABLE) {
        run->before_allocation = device_clock(run);
    }
}

static void release(const HostCall *call) {
    HostRun *run = call->run;
    Term *pointer = given(call, call->api->target);
    Buffer *buffer = buffer_at(run, pointer);
    Memory memory = call->api->memory;
    if (memory == MEMORY_DEVICE && (!buffer || buffer->memory != MEMORY_STREAM_ORDERED)) {
        host_wait(run, device_clock(run));
        return;
    }
    if (!buffer || run->captures)
        return;
    if (buffer->memory == MEMORY_UNKNOWN)
        buffer->memory = memory;
    Work *work = call->api->stream ? enqueue(run, call->event, given_stream(call)) : NULL;
    use_buffer(run, (BufferUse){work, call->event, DEED_FREE, .extent = {pointer}},
               argument_at(call->event, call->api->target));
}

// One side of a copy or a fill, whose rows lie along the first round axis.
static void use_side(const HostCall *call, Work *work, Deed deed) {
    HostRun *run = call->run;
    const Api *api = call->api;
    bool is_target = deed == DEED_WRITE;
    Term *named = argument_at(call->event, is_target ? api->target : api->source);
    if (!named || named->shape.form != FORM_POINTER)
        return;
    Term *size = given(call, api->size), *offset = given(call, is_target ? api->target_offset : api->source_offset);
    Extent extent = {value_of(run, named), size ? size : term_constant(&run->terms, SHAPE_LONG, 1)};
    Term *pitch = given(call, is_target ? api->target_pitch : api->source_pitch);
    if (pitch) {
        extent.counts[ROUND_AXES] = given(call, api->rows);
        offset = term_binary(&run->terms, OP_MULTIPLY, SHAPE_LONG, run->axes[ROUND_AXES], pitch);
    }
    if (offset)
        extent.address = term_binary(&run->terms, OP_ADD, SHAPE_POINTER, extent.address, offset);
    use_buffer(run, (BufferUse){work, call->event, deed, .extent = extent}, named);
}

static Memory memory_at(const HostCall *call, int place) {
    Term *pointer = given(call, place);
    const Buffer *buffer = pointer ? buffer_at(call->run, pointer) : NULL;
    return buffer ? buffer->memory : MEMORY_UNKNOWN;
}

static bool is_host_visible(Memory memory) {
    return memory == MEMORY_PAGEABLE || memory == MEMORY_PINNED || memory == MEMORY_MANAGED;
}

static int64_t direction_of(const HostCall *call) {
    const Term *direction = given(call, call->api->direction);
    return term_is_constant(direction) ? direction->value : INFERRED_DIRECTION;
}

// Of the calls without a stream, fills of device memory and copies within it return before they are done.
static bool blocks_host(const HostCall *call) {
    Memory target = memory_at(call, call->api->target), source = memory_at(call, call->api->source);
    if (call->api->stream)
        return direction_of(call) == HOST_TO_HOST;
    if (is_host_visible(target) || is_host_visible(source))
        return true;
    return target == MEMORY_UNKNOWN ||
           (call->api->source && source == MEMORY_UNKNOWN && direction_of(call) != DEVICE_TO_DEVICE);
}

static void transfer(const HostCall *call) {
    HostRun *run = call->run;
    if (run->captures && call->api->stream)
        return;
    Stream *stream = given_stream(call);
    Work *work = enqueue(run, call->event, stream);
    use_side(call, work, DEED_READ);
    use_side(call, work, DEED_WRITE);
    Memory target = memory_at(call, call->api->target);
    if (blocks_host(call))
        host_wait(run, stream->clock);
    else if (target == MEMORY_PAGEABLE)
        doubt_work(run, stream->clock, "in practice, a copy to pageable memory is over when its call returns", true);
    else if (target == MEMORY_UNKNOWN && direction_of(call) == DEVICE_TO_HOST)
        doubt_work(run, stream->clock, "a copy to memory that is not pinned is over when its call returns", true);
}

static Clock awaited_clock(const HostCall *call) {
    if (call->api->event)
        return event_clock(call->run, argument_at(call->event, call->api->event));
    return call->api->stream ? stream_clock(call->run, given_stream(call)) : device_clock(call->run);
}

// In every other run, the first query at each place finds the work unfinished.
static void query(const HostCall *call) {
    HostRun *run = call->run;
    bool is_first = !map_get_pointer(&run->verdicts, call->event);
    map_put_pointer(run->arena, &run->verdicts, call->event, call->event);
    run->has_chosen = true;
    if (is_first && run->number % 2 == 0)
        call->outcome->returned = term_constant(&run->terms, SHAPE_INT, NOT_READY);
    else
        host_wait(run, awaited_clock(call));
}

// A container's elements are a buffer, which is replaced by any call that could move them.
static void call_container(const HostCall *call) {
    HostRun *run = call->run;
    const IrFunction *method = call->event->function;
    Term *object = given(call, 1), *elements = map_get_pointer(&run->storage_of, object);
    bool is_indexed = string_equals(method->name, "operator[]") || string_equals(method->name, "at");
    if (!is_indexed && !string_equals(method->name, "data") && !string_equals(method->name, "get")) {
        if (!(method->read_only_parameters & 1) && !string_equals(method->name, "begin") &&
            !string_equals(method->name, "end"))
            map_put_pointer(run->arena, &run->storage_of, object, NULL);
        return;
    }
    if (!method->result || method->result->kind != IR_POINTER || (is_indexed && !given(call, 2)))
        return;
    if (!elements)
        map_put_pointer(run->arena, &run->storage_of, object, elements = fresh_result(run, call->event, SHAPE_POINTER));
    Term *index = is_indexed ? given(call, 2) : term_constant(&run->terms, SHAPE_LONG, 0);
    Term *stride = term_constant(&run->terms, SHAPE_LONG, method->result->element->size);
    Term *offset =
        term_binary(&run->terms, OP_MULTIPLY, SHAPE_LONG, term_convert(&run->terms, SHAPE_LONG, index), stride);
    call->outcome->returned = term_binary(&run->terms, OP_ADD, SHAPE_POINTER, elements, offset);
}

static void make_stream(const HostCall *call) {
    const Term *flags = given(call, call->api->flags);
    bool is_non_blocking = term_is_constant(flags) && flags->value & NON_BLOCKING_FLAG;
    StreamKind kind = is_non_blocking ? STREAM_NON_BLOCKING : STREAM_BLOCKING;
    HostRun *run = call->run;
    if (given(call, call->api->target)->depends_on & ON_GUESS) {
        run->unplaced_kind = run->has_unplaced_streams && run->unplaced_kind != kind ? STREAM_BLOCKING : kind;
        run->has_unplaced_streams = true;
    }
    create_stream(run, new_handle(call), kind, name_of_pointer(argument_at(call->event, call->api->target)));
}

static void pin(const HostCall *call) {
    Buffer *buffer = buffer_at(call->run, given(call, call->api->target));
    if (buffer)
        buffer->memory = MEMORY_PINNED;
}

static void stream_wait(const HostCall *call) {
    Clock awaited = awaited_clock(call);
    Stream *stream = given_stream(call);
    stream->clock = stream_clock(call->run, stream);
    clock_join(&stream->clock, &awaited);
}

// A declaration that was made up during recovery takes any number of arguments.
static bool has_arguments(const Event *event, const Api *api) {
    size_t count = event->arguments.count;
    return count >= (size_t)api->target && count >= (size_t)api->source && count >= (size_t)api->event &&
           count >= (size_t)api->rows && (count || api->effect != EFFECT_CONTAINER);
}

void perform_host_call(HostRun *run, const Event *event) {
    const HostCall call = {run, event, run->survey->apis[event->index], &run->outcomes[event->index]};
    if (!has_arguments(event, call.api))
        return;
    switch (call.api->effect) {
    case EFFECT_NONE:
        break;
    case EFFECT_UNSEEN:
        doubt_work(run, device_clock(run), arena_format(run->arena, "'%s' may wait for it", event->spelling), false);
        break;
    case EFFECT_ALLOCATE:
        allocate(&call);
        break;
    case EFFECT_FREE:
        release(&call);
        break;
    case EFFECT_PIN:
        pin(&call);
        break;
    case EFFECT_ALIAS:
        hand_back(&call, given(&call, call.api->source));
        break;
    case EFFECT_HOST_USE:
        use_side(&call, NULL, DEED_READ);
        use_side(&call, NULL, DEED_WRITE);
        break;
    case EFFECT_CONTAINER:
        call_container(&call);
        break;
    case EFFECT_TRANSFER:
        transfer(&call);
        break;
    case EFFECT_CREATE_STREAM:
        make_stream(&call);
        break;
    case EFFECT_CREATE_EVENT:
        create_event(run, new_handle(&call));
        break;
    case EFFECT_RECORD:
        record_event(run, argument_at(event, call.api->event), given_stream(&call));
        break;
    case EFFECT_CALLBACK:
        doubt_work(run, awaited_clock(&call), "a callback may tell the host that it is over", false);
        break;
    case EFFECT_BEGIN_CAPTURE:
        run->captures++;
        break;
    case EFFECT_END_CAPTURE:
        run->captures -= run->captures > 0;
        break;
    case EFFECT_STREAM_WAIT:
        stream_wait(&call);
        break;
    case EFFECT_WAIT:
        host_wait(run, awaited_clock(&call));
        break;
    case EFFECT_QUERY:
        query(&call);
        break;
    }
}
