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
    const Term *base = address->base;
    if (!base || base->depends_on & ON_GUESS || base->kind == TERM_SELECT)
        return NULL;
    Buffer *buffer = map_get_pointer(&run->buffer_of, base);
    if (!buffer) {
        buffer = NEW(run->arena, Buffer);
        map_put_pointer(run->arena, &run->buffer_of, base, buffer);
        if (base->kind == TERM_OBJECT)
            *buffer = (Buffer){memory_of_variable(base->object->variable), name_of_pointer(base)};
    }
    return buffer;
}

static const char *doubt_about(HostRun *run, const Buffer *buffer, BufferUse *first, BufferUse *second) {
    const Work *work = first->work;
    if (first->doubt || second->doubt)
        return first->doubt ? first->doubt : second->doubt;
    if (work->doubt)
        return work->doubt;
    if (work->host_doubt && !second->work)
        return work->host_doubt;
    if (second->work && clock_covers(&run->before_allocation, work))
        return "the runtime may finish earlier work when it allocates memory in between";
    if (run->survey->trace->has_lost_code)
        return "some of the host code could not be read";
    if (!is_kernel_use(first) && buffer->memory == MEMORY_PAGEABLE)
        return "in practice, a copy to pageable memory is over when its call returns";
    if (!is_kernel_use(first) && buffer->memory == MEMORY_UNKNOWN && !second->work)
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

static Party party_of(const BufferUse *use) {
    if (!use->work)
        return (Party){use->event, use->deed, .is_host = true};
    return (Party){use->event, use->deed, false, use->work->stream->kind, use->work->stream->name};
}

static void add_race(HostRun *run, const Buffer *buffer, const BufferUse *first, const BufferUse *second,
                     const char *doubt) {
    Arena *arena = run->survey->program->arena;
    StreamRace race = {party_of(first), party_of(second), buffer->name ? buffer->name : buffer->allocated_as,
                       doubt ? arena_strdup(arena, doubt) : NULL};
    FOR_EACH (known, *run->survey->races) {
        if (known->first.event != first->event)
            continue;
        if (known->doubt && !doubt)
            *known = race;
        return;
    }
    PUSH(arena, *run->survey->races, race);
}

static bool may_conflict(const Buffer *buffer, const BufferUse *first, const BufferUse *second) {
    // A copy from pageable memory takes its bytes before the call returns.
    if (first->deed == DEED_READ &&
        (second->deed == DEED_READ || (buffer->memory == MEMORY_PAGEABLE && !is_kernel_use(first))))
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
            doubtful = doubtful ? doubtful : earlier;
            continue;
        }
        add_race(run, buffer, earlier, use, NULL);
        if (use->work)
            clock_join(&use->work->stream->clock, &earlier->work->stream->clock);
        else
            host_wait(run, device_clock(run));
        return;
    }
    if (doubtful)
        add_race(run, buffer, doubtful, use, doubt_about(run, buffer, doubtful, use));
}

void use_buffer(HostRun *run, BufferUse use, const Term *named) {
    Buffer *buffer = buffer_at(run, use.extent.address);
    if (!buffer)
        return;
    if (!buffer->name && named)
        buffer->name = name_of_pointer(named);
    drop_finished_uses(run, buffer);
    find_race(run, buffer, &use);
    if (use.work) {
        buffer->is_split |= use.extent.address != use.extent.address->base;
        buffer->generation += use.deed == DEED_WRITE;
        PUSH(run->arena, buffer->uses, arena_copy(run->arena, &use, sizeof use));
    }
}

// A host that polls what work writes has its own way to know how far that work has come.
static void poll_buffer(HostRun *run, const Buffer *buffer) {
    Clock polled = {0};
    FOR_EACH (use, buffer->uses)
        if ((*use)->deed == DEED_WRITE)
            polled.ticks[(*use)->work->stream->index] = (*use)->work->tick;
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
        if (event_reads(access))
            poll_buffer(run, buffer);
        else
            doubt_work(run, device_clock(run), "the host may be signalling to it through memory", true);
        return;
    }
    BufferUse use = {NULL, access, event_writes(access) ? DEED_WRITE : DEED_READ,
                     .extent = {address, term_constant(&run->terms, SHAPE_LONG, access->size)}};
    use_buffer(run, use, access->address);
    use.extent = buffer->uses.count ? extent_over_loops(run, access) : (Extent){0};
    if (use.extent.address)
        use_buffer(run, use, access->address);
}
