// The order between streams, events and the host, kept in vector clocks.
#include "analyzer/model/host/run.h"

// The values of cudaStreamLegacy and cudaStreamPerThread.
enum { LEGACY_HANDLE = 1, PER_THREAD_HANDLE = 2 };

static void join_ticks(uint32_t *ticks, const uint32_t *other) {
    for (int i = 0; i < MOST_STREAMS; i++)
        ticks[i] = ticks[i] < other[i] ? other[i] : ticks[i];
}

void clock_join(Clock *clock, const Clock *other) {
    join_ticks(clock->ticks, other->ticks);
    join_ticks(clock->if_blocking, other->if_blocking);
}

// All unknown streams are one, which has no handle, and takes in those for which the clocks have no room.
static Stream *find_stream(HostRun *run, Stream wanted) {
    Stream *stream = map_get_pointer(&run->stream_of, wanted.handle);
    if (stream)
        return stream;
    if (wanted.handle && (wanted.kind == STREAM_UNKNOWN || run->streams.count >= MOST_STREAMS - 1))
        return unknown_stream(run);
    wanted.index = (int)run->streams.count;
    stream = arena_copy(run->arena, &wanted, sizeof wanted);
    PUSH(run->arena, run->streams, stream);
    map_put_pointer(run->arena, &run->stream_of, wanted.handle, stream);
    return stream;
}

Stream *unknown_stream(HostRun *run) {
    return find_stream(run, (Stream){.kind = STREAM_UNKNOWN});
}

Stream *callers_stream(HostRun *run) {
    Term *handle = term_input(&run->terms, SHAPE_POINTER, &run->current_stream, NULL);
    return find_stream(run, (Stream){.kind = STREAM_CURRENT, .handle = handle});
}

Stream *create_stream(HostRun *run, Term *value, StreamKind kind, const char *name) {
    return find_stream(run, (Stream){.kind = kind, .name = name, .handle = value, .device = run->device});
}

// Is this a handle that the function was given, at a fixed place?
static bool is_given(HostRun *run, Term *value) {
    Term *address = origin_in_memory(value);
    if (!address)
        return value->kind == TERM_INPUT;
    int64_t offset;
    Term *root = term_split_offset(address, &offset);
    return root->kind == TERM_OBJECT ? root->object->space != SPACE_LOCAL
                                     : is_member(run, value) || is_given(run, root);
}

static bool is_element_of_container(const Term *value) {
    Term *address = origin_in_memory(value);
    int64_t offset;
    const Term *root = address ? term_split_offset(address, &offset) : NULL;
    return root && root->kind == TERM_RESULT && root->event->kind == EVENT_CALL &&
           is_container_method(root->event->function);
}

// Each device has default streams of its own.
static Stream *default_stream(HostRun *run, bool is_per_thread) {
    Term *handle = term_unknown(&run->terms, TERM_OPAQUE, SHAPE_POINTER, is_per_thread ? "per thread" : "legacy",
                                &run->device, run->device != NULL);
    return create_stream(run, handle, is_per_thread ? STREAM_PER_THREAD : STREAM_LEGACY, NULL);
}

static Stream *stream_from_elsewhere(HostRun *run, Term *value, const char *name) {
    Stream stream = {.kind = STREAM_UNKNOWN, .name = name, .handle = value};
    if (run->has_unplaced_streams && is_element_of_container(value))
        stream.kind = run->unplaced_kind;
    else if (is_given(run, value)) {
        MemberFact fact = fact_about(run, value);
        stream.kind = fact.thing == THING_STREAM ? fact.stream : STREAM_GIVEN;
        stream.is_given = true;
    }
    return find_stream(run, stream);
}

Stream *stream_of(HostRun *run, const Event *event, Term *handle) {
    Term *value = handle ? term_without_conversions(value_of(run, handle)) : NULL;
    // In a template that is read as written, a class that wraps a stream arrives unconverted.
    if (value && value->shape.form == FORM_BYTES && value->shape.size == SHAPE_POINTER.size)
        value = term_without_conversions(term_extract(&run->terms, value, 0, SHAPE_POINTER));
    if (value && !term_is_constant(value)) {
        Stream *stream = map_get_pointer(&run->stream_of, value);
        return stream ? stream : stream_from_elsewhere(run, value, name_of_pointer(handle));
    }
    if (value && value->value)
        return default_stream(run, value->value == PER_THREAD_HANDLE);
    return default_stream(run, run->survey->program->module->per_thread_stream ||
                                   (event->kind == EVENT_CALL && is_per_thread_call(event)));
}

// Two parameters, or two members of one object, are taken to differ. A parameter may well repeat a member.
static bool may_be_same_handle(const Term *first, const Term *second) {
    Term *first_address = origin_in_memory(first), *second_address = origin_in_memory(second);
    if (first_address && second_address)
        return first_address->base != second_address->base;
    return first_address || second_address;
}

static bool is_named_value(const Term *value) {
    return (value->kind == TERM_INPUT || origin_in_memory(value)) && !(value->depends_on & ON_GUESS);
}

// Devices differ as 0 and 1 do, as `device` and `device + 1` do, and as two parameters or two elements of a list do.
bool may_be_same_device(Term *first, Term *second) {
    if (!first || !second || first == second)
        return true;
    if (term_is_constant(first) && term_is_constant(second))
        return false;
    int64_t first_offset, second_offset;
    if (term_split_offset(first, &first_offset) == term_split_offset(second, &second_offset))
        return first_offset == second_offset;
    return !is_named_value(first) || !is_named_value(second) || may_be_same_handle(first, second);
}

bool may_be_same_stream(const Stream *first, const Stream *second) {
    if (first == second || first->kind == STREAM_UNKNOWN || second->kind == STREAM_UNKNOWN)
        return true;
    if (first->kind == STREAM_CURRENT || second->kind == STREAM_CURRENT)
        return first->kind == STREAM_GIVEN || second->kind == STREAM_GIVEN;
    if (first->kind == second->kind && (first->kind == STREAM_LEGACY || first->kind == STREAM_PER_THREAD))
        return may_be_same_device(first->device, second->device);
    return first->is_given && second->is_given && may_be_same_handle(first->handle, second->handle);
}

// The kind of the other stream, if one of the two is the legacy stream of the other's device.
static StreamKind kind_beside_legacy(const Stream *first, const Stream *second) {
    if ((first->kind != STREAM_LEGACY && second->kind != STREAM_LEGACY) ||
        !may_be_same_device(first->device, second->device))
        return STREAM_NON_BLOCKING;
    return first->kind == STREAM_LEGACY ? second->kind : first->kind;
}

Clock stream_clock(HostRun *run, const Stream *stream) {
    Clock clock = run->host;
    clock_join(&clock, &run->serialized);
    FOR_EACH (at, run->streams) {
        const Stream *other = *at;
        StreamKind kind = kind_beside_legacy(stream, other);
        if (may_be_same_stream(stream, other) || kind == STREAM_BLOCKING || kind == STREAM_PER_THREAD)
            clock_join(&clock, &other->clock);
        else if (kind == STREAM_GIVEN)
            join_ticks(clock.if_blocking, other->clock.if_blocking);
    }
    return clock;
}

// A stream's work ends after all that it waited for, on other devices too.
Clock device_clock(const HostRun *run, Term *device) {
    Clock clock = {0};
    FOR_EACH (stream, run->streams)
        if (may_be_same_device((*stream)->device, device))
            clock_join(&clock, &(*stream)->clock);
    return clock;
}

void stream_wait(HostRun *run, Stream *stream, Clock clock) {
    stream->clock = stream_clock(run, stream);
    clock_join(&stream->clock, &clock);
}

// An unknown stream is taken to be ordered with all others, which may hide a race.
static void admit_unknown_order(HostRun *run, const Event *event, const Stream *stream) {
    const Work *latest = run->pending.count ? run->pending.items[run->pending.count - 1] : NULL;
    if (latest && latest != run->callers_work &&
        (latest->stream->kind == STREAM_UNKNOWN) != (stream->kind == STREAM_UNKNOWN))
        host_give_up(run, (stream->kind == STREAM_UNKNOWN ? event : latest->event)->site.position,
                     CAUSE_ADDRESS_UNKNOWN, "which stream this is queued in is not known");
}

Work *enqueue(HostRun *run, const Event *event, Stream *stream) {
    stream = capturing_stream(run, stream);
    Work *work = NEW(run->arena, Work);
    *work = (Work){event, stream, .is_from_earlier_call = run->purpose == RUN_EARLIER_CALL};
    if (stream->capture.graph) {
        capture_work(run, work);
        return work;
    }
    admit_unknown_order(run, event, stream);
    stream->clock = stream_clock(run, stream);
    work->tick = stream->clock.if_blocking[stream->index] = ++stream->clock.ticks[stream->index];
    work->previous = stream->latest;
    stream->latest = work;
    PUSH(run->arena, run->pending, work);
    return work;
}

// Only events that were created in sight have a clock. Any two of the others may be the same.
void create_event(HostRun *run, Term *event) {
    map_put_pointer(run->arena, &run->clock_of_event, event, NEW(run->arena, Clock));
}

// A record is an action like any other, so one in the legacy stream orders the blocking streams.
void record_event(HostRun *run, Term *event, Stream *stream) {
    stream->clock = stream_clock(run, stream);
    if (!map_get_pointer(&run->clock_of_event, event) && fact_about(run, event).thing == THING_EVENT)
        create_event(run, event);
    Clock *recorded = map_get_pointer(&run->clock_of_event, event);
    if (recorded)
        *recorded = stream->clock;
    else
        clock_join(&run->unknown_event, &stream->clock);
    if (recorded && event->kind != TERM_RESULT)
        clock_join(&run->member_events, &stream->clock);
}

Clock event_clock(HostRun *run, Term *event) {
    const Clock *recorded = map_get_pointer(&run->clock_of_event, event);
    if (!recorded && !is_given(run, event))
        return all_work(run);
    Clock clock = run->unknown_event;
    if (recorded)
        clock_join(&clock, recorded);
    else if (fact_about(run, event).thing != THING_EVENT)
        clock_join(&clock, &run->member_events);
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
