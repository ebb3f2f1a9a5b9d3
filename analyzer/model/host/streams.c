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

Stream *callers_stream(HostRun *run, Term *device) {
    Term *handle = term_unknown(&run->terms, TERM_OPAQUE, SHAPE_POINTER, "current", &device, device != NULL);
    return find_stream(run, (Stream){.kind = STREAM_CURRENT, .handle = handle, .device = device});
}

Stream *create_stream(HostRun *run, Term *value, StreamKind kind, const char *name) {
    return find_stream(run, (Stream){.kind = kind, .name = name, .handle = value, .device = run->device});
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

// The kind of the other stream, if one of the two is the legacy stream of the other's device.
static StreamKind kind_beside_legacy(const HostRun *run, const Stream *first, const Stream *second) {
    if ((first->kind != STREAM_LEGACY && second->kind != STREAM_LEGACY) ||
        !may_be_same_device(run, first->device, second->device))
        return STREAM_NON_BLOCKING;
    return first->kind == STREAM_LEGACY ? second->kind : first->kind;
}

Clock stream_clock(HostRun *run, const Stream *stream) {
    Clock clock = run->host;
    clock_join(&clock, &run->serialized);
    FOR_EACH (at, run->streams) {
        const Stream *other = *at;
        StreamKind kind = kind_beside_legacy(run, stream, other);
        if (may_be_same_stream(run, stream, other) || kind == STREAM_BLOCKING || kind == STREAM_PER_THREAD)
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
        if (may_be_same_device(run, (*stream)->device, device))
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

void create_event(HostRun *run, Term *event) {
    map_put_pointer(run->arena, &run->recording_of, event, NEW(run->arena, Recording));
}

// A record is an action like any other, so one in the legacy stream orders the blocking streams.
void record_event(HostRun *run, Term *event, Stream *stream) {
    enum { MOST_GIVEN_EVENTS = 128 };
    stream->clock = stream_clock(run, stream);
    if (!map_get_pointer(&run->recording_of, event) && is_given(run, event) &&
        run->given_events.count < MOST_GIVEN_EVENTS) {
        create_event(run, event);
        PUSH(run->arena, run->given_events, event);
    }
    Recording *recording = map_get_pointer(&run->recording_of, event);
    if (recording)
        *recording = (Recording){stream, stream->clock};
    else
        clock_join(&run->unknown_event, &stream->clock);
}

Clock event_clock(HostRun *run, Term *event) {
    const Recording *recording = map_get_pointer(&run->recording_of, event);
    if (!recording && !is_given(run, event))
        return all_work(run);
    Clock clock = run->unknown_event;
    if (recording)
        clock_join(&clock, &recording->clock);
    FOR_EACH (other, run->given_events)
        if (may_be_same_event(run, event, *other))
            clock_join(&clock, &((const Recording *)map_get_pointer(&run->recording_of, *other))->clock);
    return clock;
}

void stream_wait_for_event(HostRun *run, Stream *stream, Term *event) {
    const Recording *recording = map_get_pointer(&run->recording_of, event);
    const Stream *awaited = recording ? recording->stream : NULL;
    run->orders_streams_of_objects |=
        awaited && awaited->is_given && stream->is_given && are_kept_apart(awaited->handle, stream->handle);
    stream->awaits_events = true;
    stream_wait(run, stream, event_clock(run, event));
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
