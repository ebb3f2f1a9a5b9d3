// Which of a kernel's buffers the host or another GPU can reach.
#include "analyzer/model/host/run.h"

static void note_reach(HostRun *run, const BufferUse *use, unsigned bits) {
    Program *program = run->survey->program;
    if (!use->kernel_access || !bits || run->purpose != RUN_TO_CHECK)
        return;
    const Term *base = use->kernel_access->address->base;
    unsigned *known = map_get_pointer(&program->host->outside_reach, base);
    if (!known)
        map_put_pointer(program->arena, &program->host->outside_reach, base, known = NEW(program->arena, unsigned));
    *known |= bits;
}

// Devices that share out an index still meet where it wraps round:
//
//     atomicAdd(&totals[(first + blockIdx.x * blockDim.x + threadIdx.x) % columns], 1);   // atomics_of_peers.cu
static bool wrap_alike(HostRun *run, const BufferUse *first, const BufferUse *second) {
    const Term *address = address_without_wraps(run, first);
    return address && address == address_without_wraps(run, second);
}

static const char *doubt_about_atomics(const HostRun *run, const BufferUse *first, const BufferUse *second,
                                       bool wraps) {
    if (first->work->doubt)
        return first->work->doubt;
    if (run->survey->is_without_callers || run->survey->trace->has_lost_code)
        return "some of the host code was not followed, and may order the two launches";
    if (first->work->polls || second->work->polls)
        return "the kernels may wait for each other through memory";
    return !wraps && (is_scattered(first) || is_scattered(second))
               ? "the index comes from memory, and each GPU may have elements of its own"
               : NULL;
}

static void note_peer_atomics(HostRun *run, BufferUse *first, BufferUse *second) {
    Program *program = run->survey->program;
    const Event *earlier = first->kernel_access, *later = second->kernel_access;
    const Event *narrow = earlier->scope < later->scope ? earlier : later;
    if (run->purpose != RUN_TO_CHECK || earlier->access != ACCESS_ATOMIC || later->access != ACCESS_ATOMIC ||
        narrow->scope == SCOPE_SYSTEM || (first->deed == DEED_READ && second->deed == DEED_READ))
        return;
    PeerAtomic *known = map_get_pointer(&program->host->peer_atomics, narrow);
    if (known && !known->doubt)
        return;
    bool wraps = wrap_alike(run, first, second);
    if (!wraps && !uses_overlap(run, first, second))
        return;
    const char *doubt = doubt_about_atomics(run, first, second, wraps);
    if (known && doubt)
        return;
    PeerAtomic found = {first->event, second->event, doubt ? arena_strdup(program->arena, doubt) : NULL};
    map_put_pointer(program->arena, &program->host->peer_atomics, narrow,
                    arena_copy(program->arena, &found, sizeof found));
}

void note_kernel_reach(HostRun *run, const Buffer *buffer, BufferUse *use) {
    const Stream *stream = use->work->stream;
    if (buffer->memory == MEMORY_PINNED || buffer->memory == MEMORY_MANAGED)
        note_reach(run, use, REACHED_BY_HOST);
    if (buffer->memory == MEMORY_PEER || !may_be_same_device(run, buffer->device, stream->device))
        note_reach(run, use, REACHED_BY_PEER);
    FOR_EACH (at, buffer->uses) {
        BufferUse *other = *at;
        if (!other->kernel_access || clock_covers(&stream->clock, other->work) ||
            may_be_same_device(run, other->work->stream->device, stream->device))
            continue;
        note_reach(run, use, USED_BY_PEER);
        note_reach(run, other, USED_BY_PEER);
        note_peer_atomics(run, other, use);
    }
}

void note_host_poll(HostRun *run, const Buffer *buffer) {
    FOR_EACH (use, buffer->uses)
        if (!clock_covers(&run->host, (*use)->work))
            note_reach(run, *use, REACHED_BY_HOST | POLLED_BY_HOST);
}

unsigned outside_reach_of(Program *program, const Event *access) {
    const unsigned *bits = map_get_pointer(&host_findings(program)->outside_reach, access->address->base);
    return bits ? *bits : 0;
}

const PeerAtomic *peer_atomic_of(Program *program, const Event *atomic) {
    return map_get_pointer(&host_findings(program)->peer_atomics, atomic);
}
