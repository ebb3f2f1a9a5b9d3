// Copies and fills: which bytes they touch, and whether their call blocks the host.
#include "analyzer/model/host/call.h"

// The target or the source. Its rows lie along the first round axis.
typedef struct Side {
    Term *named; // the trace's term for the pointer; NULL if there is no such side
    Extent extent;
    const Buffer *buffer;
} Side;

typedef struct Transfer {
    Side target, source;
    Direction direction; // DIRECTION_NONE for a fill
} Transfer;

static Term *product(HostRun *run, Term *left, Term *right) {
    return term_binary(&run->terms, OP_MULTIPLY, SHAPE_LONG, left, right);
}

// A member of a record argument. Where the argument is no record, as after a parse error, nothing is known of it.
static Term *member_at(HostRun *run, Term *record, int64_t offset, Shape shape) {
    return record->shape.form == FORM_BYTES ? term_extract(&run->terms, record, offset, shape) : lost_value(run, shape);
}

// cudaMemset3D takes a cudaPitchedPtr and a cudaExtent, which open with the pointer and the width.
static Term *first_member(HostRun *run, Term *value, Shape shape) {
    return value && value->shape.form == FORM_BYTES ? term_extract(&run->terms, value, 0, shape) : value;
}

static Side make_side(HostRun *run, Term *named, Term *address, Term *size) {
    return (Side){named, {address, size}, buffer_at(run, address)};
}

static Side read_side(const HostCall *call, int pointer_place, int offset_place, int pitch_place) {
    HostRun *run = call->run;
    Term *named = argument_at(call->event, pointer_place);
    // The iterators that a standard algorithm takes may be classes.
    if (!named || (call->api->effect == EFFECT_HOST_USE && named->shape.form != FORM_POINTER))
        return (Side){0};
    Term *address = term_convert(&run->terms, SHAPE_POINTER, first_member(run, value_of(run, named), SHAPE_POINTER));
    Term *size = first_member(run, given(call, call->api->size), SHAPE_LONG), *offset = given(call, offset_place);
    Term *element_size = term_constant(&run->terms, SHAPE_LONG, call->api->element_size ? call->api->element_size : 1);
    Side side = make_side(run, named, address, size ? product(run, size, element_size) : element_size);
    if (pitch_place) {
        side.extent.counts[ROUND_AXES] = given(call, call->api->rows);
        offset = product(run, run->axes[ROUND_AXES], given(call, pitch_place));
    }
    if (offset)
        side.extent.address = term_binary(&run->terms, OP_ADD, SHAPE_POINTER, address, offset);
    return side;
}

static Direction direction_from(const Term *kind) {
    return term_is_constant(kind) && (uint64_t)kind->value < DIRECTION_INFERRED ? (Direction)(kind->value + 1)
                                                                                : DIRECTION_INFERRED;
}

// One side of a cudaMemcpy3DParms: an array, a position, and a cudaPitchedPtr. Its first row stands for all.
static Side read_volume(const HostCall *call, int64_t at, Term *width) {
    enum { X = 8, Y = 16, Z = 24, POINTER = 32, PITCH = 40, HEIGHT = 56 };
    HostRun *run = call->run;
    Terms *terms = &run->terms;
    Term *record = given(call, call->api->copy_parameters);
    Term *slices =
        product(run, member_at(run, record, at + Z, SHAPE_LONG), member_at(run, record, at + HEIGHT, SHAPE_LONG));
    Term *row = term_binary(terms, OP_ADD, SHAPE_LONG, slices, member_at(run, record, at + Y, SHAPE_LONG));
    Term *offset =
        term_binary(terms, OP_ADD, SHAPE_LONG, product(run, row, member_at(run, record, at + PITCH, SHAPE_LONG)),
                    member_at(run, record, at + X, SHAPE_LONG));
    Term *address =
        term_binary(terms, OP_ADD, SHAPE_POINTER, member_at(run, record, at + POINTER, SHAPE_POINTER), offset);
    return make_side(run, argument_at(call->event, call->api->copy_parameters), address, width);
}

static Transfer read_transfer(const HostCall *call) {
    enum { COPY_SOURCE = 0, COPY_TARGET = 64, COPY_WIDTH = 128, COPY_KIND = 152, FILL_WIDTH = 24 };
    HostRun *run = call->run;
    const Api *api = call->api;
    if (api->copy_parameters) {
        Term *record = given(call, api->copy_parameters), *width = member_at(run, record, COPY_WIDTH, SHAPE_LONG);
        return (Transfer){read_volume(call, COPY_TARGET, width), read_volume(call, COPY_SOURCE, width),
                          direction_from(member_at(run, record, COPY_KIND, SHAPE_UNSIGNED))};
    }
    if (api->fill_parameters) {
        Term *record = given(call, api->fill_parameters);
        return (Transfer){make_side(run, argument_at(call->event, api->fill_parameters),
                                    member_at(run, record, 0, SHAPE_POINTER),
                                    member_at(run, record, FILL_WIDTH, SHAPE_LONG))};
    }
    return (Transfer){read_side(call, api->target, api->target_offset, api->target_pitch),
                      read_side(call, api->source, api->source_offset, api->source_pitch),
                      api->direction ? direction_from(given(call, api->direction)) : api->fixed_direction};
}

static Memory memory_of(const Side *side) {
    return side->buffer ? side->buffer->memory : MEMORY_UNKNOWN;
}

static bool is_host_visible(const Side *side) {
    Memory memory = memory_of(side);
    return memory == MEMORY_PAGEABLE || memory == MEMORY_PINNED || memory == MEMORY_MANAGED;
}

static bool is_in_device_memory(const Side *side) {
    return memory_of(side) == MEMORY_DEVICE || memory_of(side) == MEMORY_STREAM_ORDERED;
}

// What cudaMemcpyDefault comes to, where the buffers say.
static Direction infer_direction(const Transfer *transfer) {
    if (transfer->direction != DIRECTION_INFERRED || !is_in_device_memory(&transfer->target))
        return transfer->direction;
    if (is_in_device_memory(&transfer->source))
        return DEVICE_TO_DEVICE;
    return memory_of(&transfer->source) == MEMORY_PAGEABLE ? HOST_TO_DEVICE : DIRECTION_INFERRED;
}

typedef enum Blocking {
    BLOCKS_NOT,
    BLOCKS_IF_HOST_VISIBLE, // a fill or a copy within the device, whose buffers may be pinned or managed after all
    BLOCKS_UNTIL_STAGED,    // an upload waits for the stream's earlier work, but not for its own arrival
    BLOCKS,
} Blocking;

// The sync page's list, for calls with no stream.
static Blocking blocking_without_stream(const Transfer *transfer) {
    const Side *target = &transfer->target, *source = &transfer->source;
    if (is_host_visible(target))
        return BLOCKS;
    if (transfer->direction == HOST_TO_DEVICE)
        return memory_of(source) == MEMORY_PINNED || memory_of(source) == MEMORY_MANAGED ? BLOCKS : BLOCKS_UNTIL_STAGED;
    if (is_host_visible(source) || (transfer->direction != DIRECTION_NONE && transfer->direction != DEVICE_TO_DEVICE))
        return BLOCKS;
    return is_in_device_memory(target) && (!source->named || is_in_device_memory(source)) ? BLOCKS_NOT
                                                                                          : BLOCKS_IF_HOST_VISIBLE;
}

static void use_side(const HostCall *call, const Side *side, BufferUse use) {
    use.event = call->event;
    use.extent = side->extent;
    if (side->named)
        use_buffer(call->run, use, side->named);
    if (side->named && !side->buffer && use.work && call->api->stream && !term_is_constant(side->extent.address))
        host_give_up(call->run, call->event->site.position, CAUSE_ADDRESS_UNKNOWN,
                     "which buffer '%s' uses is not known", call->event->spelling);
}

static void use_sides(const HostCall *call, const Transfer *transfer, Work *work, Blocking blocking) {
    bool is_over_if_on_host = blocking == BLOCKS_IF_HOST_VISIBLE || blocking == BLOCKS_UNTIL_STAGED;
    Direction direction = transfer->direction;
    use_side(call, &transfer->source,
             (BufferUse){work, .deed = DEED_READ, .needs_device_memory = is_over_if_on_host,
                         .needs_host_memory = direction != DEVICE_TO_HOST && direction != DEVICE_TO_DEVICE});
    use_side(call, &transfer->target,
             (BufferUse){work, .deed = DEED_WRITE, .needs_device_memory = is_over_if_on_host,
                         .needs_host_memory = direction != DIRECTION_NONE && direction != HOST_TO_DEVICE &&
                                              direction != DEVICE_TO_DEVICE});
}

static bool is_on_other_device(const HostRun *run, const Side *side) {
    return side->buffer && !may_be_same_device(run, side->buffer->device, run->device);
}

static void return_to_host(HostRun *run, const Transfer *transfer, Work *work, Blocking blocking) {
    Clock clock = work->stream->clock;
    if (blocking == BLOCKS_UNTIL_STAGED) {
        clock.ticks[work->stream->index]--;
        clock.if_blocking[work->stream->index]--;
        if (memory_of(&transfer->source) == MEMORY_UNKNOWN)
            work->doubt = "a copy from pinned memory is over when its call returns";
    }
    if (blocking == BLOCKS || blocking == BLOCKS_UNTIL_STAGED)
        host_wait(run, clock);
    else if (blocking == BLOCKS_IF_HOST_VISIBLE)
        doubt_work(run, clock, "a fill or a copy of pinned or managed memory waits for earlier work", true);
    else if (memory_of(&transfer->target) == MEMORY_PAGEABLE)
        doubt_work(run, clock, "in practice, a copy to pageable memory is over when its call returns", true);
    else if (memory_of(&transfer->target) == MEMORY_UNKNOWN &&
             (transfer->direction == DEVICE_TO_HOST || transfer->direction == DIRECTION_INFERRED))
        doubt_work(run, clock, "a copy to memory that is not pinned is over when its call returns", true);
}

void transfer(const HostCall *call) {
    HostRun *run = call->run;
    Transfer transfer = read_transfer(call);
    transfer.direction = infer_direction(&transfer);
    bool has_stream = call->api->stream || call->api->nodes;
    Blocking blocking = !has_stream && call->api->effect != EFFECT_PEER_COPY ? blocking_without_stream(&transfer)
                        : transfer.direction == HOST_TO_HOST                 ? BLOCKS
                                                                             : BLOCKS_NOT;
    // The programming guide, on peer-to-peer copies: one with no stream is ordered with the work of both devices.
    bool is_serialized =
        call->api->effect == EFFECT_PEER_COPY ||
        (!has_stream && (is_on_other_device(run, &transfer.target) || is_on_other_device(run, &transfer.source)));
    Stream *stream = call->api->nodes ? add_node(call) : given_stream(call);
    if (is_serialized)
        stream_wait(run, stream, all_work(run));
    Work *work = enqueue(run, call->event, stream);
    use_sides(call, &transfer, work, blocking);
    if (work->node)
        return;
    if (is_serialized)
        run->serialized = stream->clock;
    return_to_host(run, &transfer, work, blocking);
}

void use_on_host(const HostCall *call) {
    Transfer transfer = read_transfer(call);
    use_sides(call, &transfer, NULL, BLOCKS);
}
