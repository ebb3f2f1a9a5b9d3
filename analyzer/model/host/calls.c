// Carries out a call by its effect. Those on streams, events and devices are here.
#include "analyzer/model/host/call.h"

// Values of the runtime's enumerations, which the driver shares.
enum { NON_BLOCKING_FLAG = 1, NOT_READY = 600 };

Term *given(const HostCall *call, int place) {
    return value_of(call->run, argument_at(call->event, place));
}

Term *given_handle(const HostCall *call, int place) {
    Term *handle = given(call, place);
    return handle ? term_without_conversions(handle) : NULL;
}

Stream *given_stream(const HostCall *call) {
    return stream_of(call->run, call->event, argument_at(call->event, call->api->stream));
}

void hand_back(const HostCall *call, Term *value) {
    if (!call->api->result) {
        call->outcome->returned = value;
        return;
    }
    note_store(call->run, given(call, call->api->result), value);
    call->outcome->handed_back = value;
    call->outcome->place = (int)call->api->result;
}

Term *fresh_handle(const HostCall *call) {
    return fresh_result(call->run, call->event, SHAPE_POINTER);
}

static void alias(const HostCall *call) {
    hand_back(call, given(call, call->api->source));
}

static void poll(const HostCall *call) {
    perform_atomic_read(call->run, given(call, call->api->source));
}

static void call_unseen(const HostCall *call) {
    HostRun *run = call->run;
    const char *name = call->event->spelling;
    const char *doubt = arena_format(run->arena, "'%s' may wait for it", name);
    if (run->pending.count && run->pending.items[run->pending.count - 1] != run->callers_work)
        host_give_up(run, call->event->site.position,
                     call->event->function->qualified_name[0] ? CAUSE_MISSING_BODY : CAUSE_INDIRECT_CALL,
                     "what '%s' does to the work in flight is not known", name);
    doubt_work(run, all_work(run), doubt, false);
    doubt_capture(run, doubt);
    run->device = NULL;
}

static void call_not_modelled(const HostCall *call) {
    host_give_up(call->run, call->event->site.position, CAUSE_NOT_MODELLED, "what '%s' touches is not followed",
                 call->event->spelling);
}

static void make_stream(const HostCall *call) {
    HostRun *run = call->run;
    const Term *flags = given(call, call->api->flags);
    bool is_non_blocking = term_is_constant(flags) && flags->value & NON_BLOCKING_FLAG;
    StreamKind kind = is_non_blocking ? STREAM_NON_BLOCKING : STREAM_BLOCKING;
    if (given(call, call->api->result)->depends_on & ON_GUESS) {
        run->unplaced_kind = run->has_unplaced_streams && run->unplaced_kind != kind ? STREAM_BLOCKING : kind;
        run->has_unplaced_streams = true;
    }
    Term *handle = fresh_handle(call);
    const Term *variable = argument_at(call->event, call->api->result);
    const char *name = variable->field ? variable->field->name : name_of_pointer(variable);
    create_stream(run, handle, kind, call->event->is_in_library ? NULL : name);
    hand_back(call, handle);
}

static void make_event(const HostCall *call) {
    Term *handle = fresh_handle(call);
    create_event(call->run, handle);
    hand_back(call, handle);
}

static void record(const HostCall *call) {
    Term *event = given_handle(call, call->api->event);
    Stream *stream = capturing_stream(call->run, given_stream(call));
    if (!capture_record(call->run, event, stream))
        record_event(call->run, event, stream);
}

static Clock awaited_clock(const HostCall *call) {
    HostRun *run = call->run;
    if (call->api->event)
        return event_clock(run, given_handle(call, call->api->event));
    return call->api->stream ? stream_clock(run, given_stream(call)) : device_clock(run, run->device);
}

static void add_callback(const HostCall *call) {
    doubt_work(call->run, awaited_clock(call), "a callback may tell the host that it is over", false);
}

static void wait_in_stream(const HostCall *call) {
    HostRun *run = call->run;
    Stream *stream = capturing_stream(run, given_stream(call));
    Term *event = given_handle(call, call->api->event);
    if (capture_wait(run, event, stream))
        return;
    if (!event) {
        stream_wait(run, stream, all_work(run));
        return;
    }
    if (stream->kind == STREAM_UNKNOWN)
        host_give_up(run, call->event->site.position, CAUSE_ADDRESS_UNKNOWN, "which stream waits here is not known");
    stream_wait_for_event(run, stream, event);
}

static void wait_on_host(const HostCall *call) {
    host_wait(call->run, awaited_clock(call));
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
        wait_on_host(call);
}

// NULL if the call names none.
static Term *given_device(const HostCall *call) {
    Term *device = given_handle(call, call->api->device);
    if (!term_is_constant(device))
        return device;
    return device->value < 0 ? NULL : term_convert(&call->run->terms, SHAPE_INT, device);
}

static void set_device(const HostCall *call) {
    call->run->device = given_device(call);
}

static void get_device(const HostCall *call) {
    HostRun *run = call->run;
    if (!run->device)
        run->device = fresh_result(run, call->event, SHAPE_INT);
    hand_back(call, run->device);
}

static void set_current_stream(const HostCall *call) {
    Term *handle = given(call, call->api->stream);
    const Stream *stream = map_get_pointer(&call->run->stream_of, handle);
    call->run->current_stream = stream && stream->kind == STREAM_CURRENT ? NULL : handle;
}

static void get_current_stream(const HostCall *call) {
    HostRun *run = call->run;
    hand_back(call, run->current_stream ? run->current_stream : callers_stream(run, given_device(call))->handle);
}

void perform_host_call(HostRun *run, const Event *event) {
    static void (*const actions[])(const HostCall *) = {
        [EFFECT_NONE] = forget_container_sizes,
        [EFFECT_UNSEEN] = call_unseen,
        [EFFECT_NOT_MODELLED] = call_not_modelled,
        [EFFECT_ALLOCATE] = allocate,
        [EFFECT_FREE] = release,
        [EFFECT_PIN] = pin,
        [EFFECT_ALIAS] = alias,
        [EFFECT_FROM_CALLER] = take_from_caller,
        [EFFECT_KEEP] = keep_from_reuse,
        [EFFECT_HOST_USE] = use_on_host,
        [EFFECT_POLL] = poll,
        [EFFECT_CONTAINER] = call_container,
        [EFFECT_TRANSFER] = transfer,
        [EFFECT_PEER_COPY] = transfer,
        [EFFECT_WORK] = queue_library_work,
        [EFFECT_REDUCTION] = queue_library_work,
        [EFFECT_WORK_USES] = add_library_use,
        [EFFECT_BEGIN_GROUP] = begin_group,
        [EFFECT_END_GROUP] = end_group,
        [EFFECT_CREATE_STREAM] = make_stream,
        [EFFECT_CREATE_EVENT] = make_event,
        [EFFECT_RECORD] = record,
        [EFFECT_CALLBACK] = add_callback,
        [EFFECT_SET_DEVICE] = set_device,
        [EFFECT_GET_DEVICE] = get_device,
        [EFFECT_SET_CURRENT_STREAM] = set_current_stream,
        [EFFECT_GET_CURRENT_STREAM] = get_current_stream,
        [EFFECT_CREATE_HANDLE] = create_handle,
        [EFFECT_SET_HANDLE] = set_handle,
        [EFFECT_GET_HANDLE_STREAM] = get_handle_stream,
        [EFFECT_BEGIN_CAPTURE] = begin_capture,
        [EFFECT_END_CAPTURE] = end_capture,
        [EFFECT_CREATE_GRAPH] = create_graph,
        [EFFECT_ADD_NODE] = add_plain_node,
        [EFFECT_ADD_EDGES] = add_edges,
        [EFFECT_CHANGE_GRAPH] = change_graph,
        [EFFECT_LAUNCH_GRAPH] = launch_graph,
        [EFFECT_STREAM_WAIT] = wait_in_stream,
        [EFFECT_WAIT] = wait_on_host,
        [EFFECT_QUERY] = query,
    };
    const HostCall call = {run, event, run->survey->apis[event->index], &run->outcomes[event->index]};
    if (call.api->effect == EFFECT_UNSEEN)
        forget_container_sizes(&call);
    actions[call.api->effect](&call);
}
