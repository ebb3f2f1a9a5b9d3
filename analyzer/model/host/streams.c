// The order between streams, events and the host, kept in vector clocks.
#include "analyzer/model/host/run.h"

// The values of cudaStreamLegacy and cudaStreamPerThread.
enum { LEGACY_HANDLE = 1, PER_THREAD_HANDLE = 2 };

void clock_join(Clock *clock, const Clock *other) {
    for (int i = 0; i < MOST_STREAMS; i++)
        if (clock->ticks[i] < other->ticks[i])
            clock->ticks[i] = other->ticks[i];
}

// All unknown streams are one, which has no handle, and takes in those for which the clocks have no room.
static Stream *find_stream(HostRun *run, Term *value, StreamKind kind, const char *name) {
    Stream *stream = map_get_pointer(&run->stream_of, value);
    if (stream)
        return stream;
    if (value && (kind == STREAM_UNKNOWN || run->streams.count >= MOST_STREAMS - 1))
        return find_stream(run, NULL, STREAM_UNKNOWN, NULL);
    stream = NEW(run->arena, Stream);
    *stream = (Stream){(int)run->streams.count, kind, name, value};
    PUSH(run->arena, run->streams, stream);
    map_put_pointer(run->arena, &run->stream_of, value, stream);
    return stream;
}

void create_stream(HostRun *run, Term *value, StreamKind kind, const char *name) {
    find_stream(run, value, kind, name);
}

// Is this a handle that the function was given, at a fixed place?
static bool is_given(const Term *value) {
    Term *address = origin_in_memory(value);
    if (!address)
        return value->kind == TERM_INPUT;
    int64_t offset;
    const Term *root = term_split_offset(address, &offset);
    return root->kind == TERM_OBJECT ? root->object->space != SPACE_LOCAL : is_given(root);
}

static bool is_element_of_container(const HostRun *run, const Term *value) {
    Term *address = origin_in_memory(value);
    int64_t offset;
    const Term *root = address ? term_split_offset(address, &offset) : NULL;
    const Api *api = root && root->kind == TERM_RESULT ? run->survey->apis[root->event->index] : NULL;
    return api && api->effect == EFFECT_CONTAINER;
}

Stream *stream_of(HostRun *run, const Event *event, Term *handle) {
    Term *value = handle ? term_without_conversions(value_of(run, handle)) : NULL;
    if (value && run->has_unplaced_streams && is_element_of_container(run, value))
        return find_stream(run, value, run->unplaced_kind, name_of_pointer(handle));
    if (value && !term_is_constant(value))
        return find_stream(run, value, is_given(value) ? STREAM_GIVEN : STREAM_UNKNOWN, name_of_pointer(handle));
    bool is_per_thread = value && value->value ? value->value == PER_THREAD_HANDLE
                                               : run->survey->program->module->per_thread_stream ||
                                                     (event->kind == EVENT_CALL && is_per_thread_call(event));
    value = term_constant(&run->terms, SHAPE_POINTER, is_per_thread ? PER_THREAD_HANDLE : LEGACY_HANDLE);
    return find_stream(run, value, is_per_thread ? STREAM_PER_THREAD : STREAM_LEGACY, NULL);
}

// Two parameters, or two members of one object, are taken to differ. A parameter may well repeat a member.
static bool may_be_same_handle(const Term *first, const Term *second) {
    Term *first_address = origin_in_memory(first), *second_address = origin_in_memory(second);
    if (first_address && second_address)
        return first_address->base != second_address->base;
    return first_address || second_address;
}

static bool are_ordered(const Stream *first, const Stream *second) {
    if (first == second || first->kind == STREAM_UNKNOWN || second->kind == STREAM_UNKNOWN)
        return true;
    if (first->kind == STREAM_LEGACY || second->kind == STREAM_LEGACY)
        return first->kind != STREAM_NON_BLOCKING && second->kind != STREAM_NON_BLOCKING;
    return first->kind == STREAM_GIVEN && second->kind == STREAM_GIVEN &&
           may_be_same_handle(first->handle, second->handle);
}

Clock stream_clock(HostRun *run, const Stream *stream) {
    Clock clock = run->host;
    FOR_EACH (other, run->streams)
        if (are_ordered(stream, *other))
            clock_join(&clock, &(*other)->clock);
    return clock;
}

Clock device_clock(const HostRun *run) {
    Clock clock = {0};
    FOR_EACH (stream, run->streams)
        clock.ticks[(*stream)->index] = (*stream)->clock.ticks[(*stream)->index];
    return clock;
}

Work *enqueue(HostRun *run, const Event *event, Stream *stream) {
    stream->clock = stream_clock(run, stream);
    Work *work = NEW(run->arena, Work);
    *work = (Work){event, stream, ++stream->clock.ticks[stream->index]};
    PUSH(run->arena, run->pending, work);
    return work;
}

// Only events that were created in sight have a clock. Any two of the others may be the same.
void create_event(HostRun *run, Term *value) {
    map_put_pointer(run->arena, &run->clock_of_event, value, NEW(run->arena, Clock));
}

void record_event(HostRun *run, Term *handle, const Stream *stream) {
    Clock *recorded = map_get_pointer(&run->clock_of_event, value_of(run, handle)), now = stream_clock(run, stream);
    if (recorded)
        *recorded = now;
    else
        clock_join(&run->unknown_event, &now);
}

Clock event_clock(HostRun *run, Term *handle) {
    Term *value = value_of(run, handle);
    const Clock *recorded = map_get_pointer(&run->clock_of_event, value);
    if (!recorded && !is_given(value))
        return device_clock(run);
    Clock clock = run->unknown_event;
    if (recorded)
        clock_join(&clock, recorded);
    return clock;
}

void host_wait(HostRun *run, Clock clock) {
    clock_join(&run->host, &clock);
    size_t kept = 0;
    FOR_EACH (work, run->pending)
        if (!clock_covers(&run->host, *work))
            run->pending.items[kept++] = *work;
    run->pending.count = kept;
}

void doubt_work(HostRun *run, Clock clock, const char *doubt, bool only_for_host) {
    FOR_EACH (work, run->pending) {
        const char **field = only_for_host ? &(*work)->host_doubt : &(*work)->doubt;
        if (!*field && clock_covers(&clock, *work))
            *field = doubt;
    }
}
