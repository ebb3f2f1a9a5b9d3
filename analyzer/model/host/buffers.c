// The unfinished uses of each buffer, and the races of a new use with them.
#include "analyzer/model/host/run.h"

// A use is compared with this many of the latest ones.
enum { MOST_COMPARED = 512 };

static Memory memory_of_variable(const IrVariable *variable) {
    switch (variable ? variable->storage : IR_AUTOMATIC) {
    case IR_MANAGED:
        return MEMORY_MANAGED;
    case IR_DEVICE:
    case IR_CONSTANT_MEMORY:
        return MEMORY_DEVICE;
    default:
        return MEMORY_PAGEABLE;
    }
}

Buffer *buffer_at(HostRun *run, Term *address) {
    Term *base = address->base;
    if (!base || base->depends_on & ON_GUESS || base->kind == TERM_SELECT)
        return NULL;
    Buffer *buffer = map_get_pointer(&run->buffer_of, base);
    if (!buffer) {
        buffer = NEW(run->arena, Buffer);
        map_put_pointer(run->arena, &run->buffer_of, base, buffer);
        if (base->kind == TERM_OBJECT)
            *buffer = (Buffer){memory_of_variable(base->object->variable), name_of_pointer(base)};
        else
            *buffer = (Buffer){fact_about(run, base).memory, .is_member = is_member(run, base)};
    }
    return buffer;
}

static const char *doubt_about(HostRun *run, const Buffer *buffer, BufferUse *first, BufferUse *second) {
    const Work *work = first->work;
    if (first->doubt || second->doubt)
        return first->doubt ? first->doubt : second->doubt;
    if (run->purpose == RUN_LATER_CALL)
        return "whoever calls the two methods may wait in between";
    if (run->survey->is_without_callers && second->work)
        return "the function's callers, which were not followed this far, may pass streams that are in order";
    if (work->doubt)
        return work->doubt;
    if (work->host_doubt && !second->work)
        return work->host_doubt;
    const Clock *clock = second->work ? &second->work->stream->clock : &run->host;
    if (clock->if_blocking[work->stream->index] >= work->tick)
        return "that holds only if the stream that was passed in is a non-blocking one";
    if (second->work && clock_covers(&run->before_allocation, work))
        return "the runtime may finish earlier work when it allocates memory in between";
    if (run->survey->trace->has_lost_code)
        return "some of the host code could not be read";
    bool is_copy = !is_kernel_use(first) && !first->extent.is_open_ended;
    if (is_copy && buffer->memory == MEMORY_PAGEABLE)
        return "in practice, a copy to pageable memory is over when its call returns";
    bool may_be_pageable = buffer->memory == MEMORY_UNKNOWN || buffer->memory == MEMORY_CACHED;
    if (!is_kernel_use(first) && may_be_pageable && !second->work)
        return "that holds only if the memory is pinned or managed";
    if (is_kernel_use(first) && is_kernel_use(second) && (work->polls || second->work->polls))
        return "the kernels may wait for each other through memory";
    if (work->awaits_flag && second->deed == DEED_WRITE)
        return "the kernel may be waiting for this through memory";
    if ((second->work || buffer->is_split) && ((is_scattered(first) && !covers_buffer(run, second, buffer)) ||
                                               (is_scattered(second) && !covers_buffer(run, first, buffer))))
        return "the kernel's index comes from memory, and may lie elsewhere";
    return NULL;
}

static Party party_of(const HostRun *run, const BufferUse *use, const BufferUse *other) {
    if (!use->work)
        return (Party){use->event, use->deed, .is_host = true, .device = -1};
    const Stream *stream = use->work->stream;
    bool names_device = other->work && term_is_constant(stream->device) &&
                        !may_be_same_device(run, stream->device, other->work->stream->device);
    return (Party){use->event,
                   use->deed,
                   .is_callers = use->work == run->callers_work,
                   .stream = stream->kind,
                   .stream_name = stream->name,
                   .device = names_device ? (int)stream->device->value : -1,
                   .graph_launch = use->work->graph_launch};
}

const Party *party_outside_current_stream(const StreamRace *race) {
    const Party *first = &race->first, *second = &race->second;
    if (second->is_host || (first->stream != STREAM_CURRENT && second->stream != STREAM_CURRENT))
        return NULL;
    const Party *other = first->stream == STREAM_CURRENT ? second : first;
    return other->stream == STREAM_LEGACY || other->stream == STREAM_PER_THREAD ? other : NULL;
}

// The call that has to change.
static const Event *cause_of(const StreamRace *race) {
    const Party *outside = party_outside_current_stream(race);
    return outside ? outside->event : race->first.is_callers ? race->second.event : race->first.event;
}

static bool is_reportable(const HostRun *run, const Buffer *buffer, const BufferUse *first) {
    return run->purpose == RUN_TO_CHECK ||
           (run->purpose == RUN_LATER_CALL && buffer->is_member && first->work->is_from_earlier_call);
}

static void add_race(HostRun *run, const Buffer *buffer, const BufferUse *first, const BufferUse *second,
                     const char *doubt) {
    Program *program = run->survey->program;
    if (!is_reportable(run, buffer, first))
        return;
    StreamRace race = {party_of(run, first, second), party_of(run, second, first),
                       buffer->name ? buffer->name : buffer->allocated_as, buffer->container, doubt};
    StreamRace *known = NULL;
    FOR_EACH (other, program->host->races)
        known = cause_of(other) == cause_of(&race) ? other : known;
    if (!known) {
        race.doubt = doubt ? arena_strdup(program->arena, doubt) : NULL;
        PUSH(program->arena, program->host->races, race);
        known = &program->host->races.items[program->host->races.count - 1];
    } else if (known->doubt && !doubt) {
        race.pairs = known->pairs;
        *known = race;
    }
    FOR_EACH (pair, known->pairs) {
        if (pair->first == first->event && pair->second == second->event) {
            pair->is_doubtful &= doubt != NULL;
            return;
        }
    }
    PUSH(program->arena, known->pairs, (RacingPair){first->event, second->event, doubt != NULL});
}

static bool may_conflict(const Buffer *buffer, const BufferUse *first, const BufferUse *second) {
    // A copy from pageable memory takes its bytes before the call returns.
    if (first->deed == DEED_READ &&
        (second->deed == DEED_READ || (buffer->memory == MEMORY_PAGEABLE && !is_kernel_use(first))))
        return false;
    if ((first->concerns_only_host && second->work) ||
        (first->needs_device_memory && (!second->work || second->needs_host_memory)) ||
        (second->needs_device_memory && first->needs_host_memory))
        return false;
    return !(first->is_atomic && second->is_atomic) &&
           !(second->work && clock_covers(&second->work->stream->clock, first->work));
}

static void drop_finished_uses(HostRun *run, Buffer *buffer) {
    size_t kept = 0, excess = buffer->uses.count > MOST_COMPARED ? buffer->uses.count - MOST_COMPARED : 0;
    for (size_t i = excess; i < buffer->uses.count; i++)
        if (!clock_covers(&run->host, buffer->uses.items[i]->work))
            buffer->uses.items[kept++] = buffer->uses.items[i];
    buffer->uses.count = kept;
}

// After a race the run goes on as if the missing wait were there, so that one cause is found once.
static void find_race(HostRun *run, const Buffer *buffer, BufferUse *use) {
    BufferUse *doubtful = NULL;
    for (size_t i = buffer->uses.count; i-- > 0;) {
        BufferUse *earlier = buffer->uses.items[i];
        if (!may_conflict(buffer, earlier, use) || !uses_overlap(run, earlier, use))
            continue;
        if (doubt_about(run, buffer, earlier, use)) {
            doubtful = doubtful || !is_reportable(run, buffer, earlier) ? doubtful : earlier;
            continue;
        }
        add_race(run, buffer, earlier, use, NULL);
        if (use->work)
            clock_join(&use->work->stream->clock, &earlier->work->stream->clock);
        else
            host_wait(run, all_work(run));
        return;
    }
    if (doubtful)
        add_race(run, buffer, doubtful, use, doubt_about(run, buffer, doubtful, use));
}

// The memory is gone for all that comes after cudaFreeAsync in the host's order, in whichever stream.
static void find_use_after_free(HostRun *run, Buffer *buffer, const BufferUse *use) {
    const char *doubt = use->doubt ? use->doubt : buffer->freed_by->doubt;
    if (!doubt && run->survey->trace->has_lost_code)
        doubt = "some of the host code could not be read";
    if (run->purpose == RUN_TO_CHECK)
        add_race(run, buffer, buffer->freed_by, use, doubt);
}

void use_buffer(HostRun *run, BufferUse use, const Term *named) {
    Buffer *buffer = buffer_at(run, use.extent.address);
    if (!buffer || run->purpose == RUN_TO_LEARN)
        return;
    if (!buffer->name && named)
        buffer->name = name_of_pointer(named);
    if (use.work && use.work->node) {
        capture_use(run, use);
        return;
    }
    drop_finished_uses(run, buffer);
    if (buffer->freed_by) {
        // A kernel is often handed a pointer that it uses only under some condition.
        if (use.deed != DEED_FREE && uses_overlap(run, &(BufferUse){.extent = buffer->freed_by->extent}, &use))
            find_use_after_free(run, buffer, &use);
        return;
    }
    find_race(run, buffer, &use);
    if (!use.work)
        return;
    if (use.kernel_access) {
        note_kernel_reach(run, buffer, &use);
        find_early_access(run, buffer, &use);
    }
    buffer->is_used_by_kernel |= is_kernel_use(&use);
    run->has_used_member |= buffer->is_member;
    buffer->is_split |= use.extent.address != use.extent.address->base;
    buffer->generation += use.deed == DEED_WRITE;
    PUSH(run->arena, buffer->uses, arena_copy(run->arena, &use, sizeof use));
}

// A host that polls what work writes has its own way to know how far that work has come.
void perform_atomic_read(HostRun *run, Term *address) {
    const Buffer *buffer = buffer_at(run, address);
    if (!buffer)
        return;
    note_host_poll(run, buffer);
    Clock polled = {0};
    FOR_EACH (use, buffer->uses) {
        int stream = (*use)->work->stream->index;
        if ((*use)->deed == DEED_WRITE)
            polled.ticks[stream] = polled.if_blocking[stream] = (*use)->work->tick;
    }
    host_wait(run, polled);
}

void perform_host_access(HostRun *run, const Event *access) {
    Term *address = value_of(run, access->address);
    if (access->kind == EVENT_STORE)
        note_store(run, address, value_of(run, access->value));
    else
        note_load(run, access, address);
    Buffer *buffer = buffer_at(run, address);
    if (!buffer || !buffer->uses.count)
        return;
    if (access->access >= ACCESS_VOLATILE) {
        note_host_poll(run, buffer);
        if (event_reads(access))
            perform_atomic_read(run, address);
        else
            doubt_work(run, all_work(run), "the host may be signalling to it through memory", true);
        return;
    }
    BufferUse use = {NULL, access, event_writes(access) ? DEED_WRITE : DEED_READ,
                     .extent = {address, term_constant(&run->terms, SHAPE_LONG, access->size)}};
    use_buffer(run, use, access->address);
    use.extent = buffer->uses.count ? extent_over_loops(run, access) : (Extent){0};
    if (use.extent.address)
        use_buffer(run, use, access->address);
}
