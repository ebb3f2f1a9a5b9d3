// Programmatic dependent launch: what a kernel that may start early touches before it waits for the kernel before it.
#include "analyzer/base/text.h"
#include "analyzer/model/host/run.h"

// An instantiation that was not simulated is like one that was, which speaks for it. In a kernel with no wait, a load
// may never have been run.
bool precedes_wait(const Kernel *kernel, const Event *access) {
    if (!kernel || !access->node || (access->space != SPACE_GLOBAL && !event_is_tensor_copy(access)))
        return false;
    const Reach *reach = reach_of(kernel, access);
    return reach->precedes_dependency_wait || (!reach->is_dead && !first_dependency_wait(kernel->trace));
}

// The compiler turns such a load into ld.global.nc, which it is free to move above the wait.
static bool is_read_only_load(const Trace *trace, const Event *access) {
    const IrVariable *pointer = variable_behind(trace, access->address);
    if (access->kind != EVENT_LOAD || access->access >= ACCESS_VOLATILE)
        return false;
    if (access->spelling && string_equals(access->spelling, "__ldg"))
        return true;
    FOR_EACH (other, trace->events)
        if (event_writes(*other) && (*other)->address->base == access->address->base)
            return false;
    return pointer && pointer->is_restrict;
}

static EarlyStart *start_of(Program *program, const Trace *trace) {
    FOR_EACH (start, program->host->early_starts)
        if (start->kernel == trace)
            return start;
    PUSH(program->arena, program->host->early_starts, (EarlyStart){trace, first_dependency_wait(trace)});
    return &program->host->early_starts.items[program->host->early_starts.count - 1];
}

static void add_access(Program *program, const Trace *trace, EarlyAccess access) {
    EarlyStart *start = start_of(program, trace);
    access.doubt = access.doubt ? arena_strdup(program->arena, access.doubt) : NULL;
    FOR_EACH (known, start->accesses) {
        if (known->access != access.access)
            continue;
        if (known->doubt && (!access.doubt || (!known->earlier_access && access.earlier_access)))
            *known = access;
        return;
    }
    PUSH(program->arena, start->accesses, access);
}

static const char *doubt_about_overlap(const HostRun *run, const BufferUse *earlier, const BufferUse *use) {
    if (!use->is_early)
        return "the load follows the wait in the source, and only the compiler can move it above";
    if (use->work->stream->kind == STREAM_UNKNOWN)
        return "it is not known that both kernels are in one stream";
    if (earlier->work->polls || use->work->polls)
        return "the kernels may wait for each other through memory";
    if (run->survey->trace->has_lost_code)
        return "some of the host code could not be read";
    return earlier->work->doubt;
}

static bool may_conflict_early(const BufferUse *earlier, const BufferUse *use) {
    if (earlier->work != use->work->previous || !earlier->kernel_access || (earlier->is_atomic && use->is_atomic))
        return false;
    if (use->is_early)
        return earlier->deed == DEED_WRITE || use->deed == DEED_WRITE;
    return earlier->deed == DEED_WRITE && first_dependency_wait(use->kernel) &&
           is_read_only_load(use->kernel, use->kernel_access);
}

void find_early_access(HostRun *run, const Buffer *buffer, BufferUse *use) {
    if (run->purpose != RUN_TO_CHECK || !use->kernel_access->node || !use->event->may_start_early)
        return;
    FOR_EACH (at, buffer->uses) {
        BufferUse *earlier = *at;
        if (may_conflict_early(earlier, use) && uses_overlap(run, earlier, use))
            add_access(run->survey->program, use->kernel,
                       (EarlyAccess){use->kernel_access, use->event, earlier->kernel_access, earlier->event,
                                     .follows_wait = !use->is_early, .doubt = doubt_about_overlap(run, earlier, use)});
    }
}

// Its first early access stands for all.
void note_unknown_predecessor(Program *program, const Kernel *kernel, const Event *launch) {
    FOR_EACH (event, kernel->trace->events) {
        if ((*event)->address && (event_reads(*event) || event_writes(*event) || event_is_async(*event)) &&
            precedes_wait(kernel, *event)) {
            add_access(program, kernel->trace,
                       (EarlyAccess){*event, launch, .doubt = "that kernel is out of sight, and may leave it alone"});
            return;
        }
    }
}

// A kernel that holds the wait is meant to start early, whether or not a launch says so.
void note_unlaunched_dependents(Program *program) {
    FOR_EACH (kernel, program->kernels)
        if ((*kernel)->definition && !(*kernel)->launches.items[0].event && first_dependency_wait((*kernel)->trace))
            note_unknown_predecessor(program, *kernel, NULL);
}

EarlyStartList find_early_starts(Program *program) {
    return host_findings(program)->early_starts;
}
