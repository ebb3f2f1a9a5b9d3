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

void note_kernel_reach(HostRun *run, const Buffer *buffer, const BufferUse *use) {
    const Stream *stream = use->work->stream;
    if (buffer->memory == MEMORY_PINNED || buffer->memory == MEMORY_MANAGED)
        note_reach(run, use, REACHED_BY_HOST);
    if (buffer->memory == MEMORY_PEER || !may_be_same_device(buffer->device, stream->device))
        note_reach(run, use, REACHED_BY_PEER);
    FOR_EACH (at, buffer->uses) {
        const BufferUse *other = *at;
        if (!other->kernel_access || clock_covers(&stream->clock, other->work) ||
            may_be_same_device(other->work->stream->device, stream->device))
            continue;
        note_reach(run, use, USED_BY_PEER);
        note_reach(run, other, USED_BY_PEER);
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
