// The stages that one instantiation of a kernel goes through.
#include "analyzer/model/kernel.h"

#include "analyzer/model/search/memo.h"
#include "analyzer/model/verdict/exemptions.h"
#include "analyzer/model/verdict/ledger.h"

// A kernel that holds the wait is meant to start early, whether or not a launch in sight says so.
static bool may_start_early(const Kernel *kernel) {
    FOR_EACH (launch, kernel->launches)
        if (launch->event ? launch->event->may_start_early : first_dependency_wait(kernel->trace) != NULL)
            return true;
    return false;
}

void analyse_kernel(Kernel *kernel) {
    Trace *trace = kernel->trace;
    kernel->is_explained = NEW_ARRAY(trace->arena, bool, trace->events.count);
    find_synchronization(trace, &kernel->sync);
    kernel->seen = search_or_recall(kernel->program->memo, trace, &kernel->launches, &kernel->sync);
    FOR_EACH (event, trace->events)
        (*event)->is_dead = kernel->seen.reach[(*event)->index].is_dead;
    if (!kernel->definition)
        return;
    ledger_enter_events(kernel->program->arena, &kernel->definition->gaps, trace, &kernel->seen);
    if (may_start_early(kernel))
        ledger_enter_early_copies(kernel->program->arena, &kernel->definition->gaps, trace, &kernel->seen);
}

void relate_kernels(Program *program) {
    index_words(program);
    FOR_EACH (kernel, program->kernels)
        find_handoffs(*kernel);
    FOR_EACH (kernel, program->kernels)
        weigh_sightings(*kernel);
}
