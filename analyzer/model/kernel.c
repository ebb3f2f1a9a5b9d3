// The stages that one instantiation of a kernel goes through.
#include "analyzer/model/kernel.h"

#include "analyzer/model/search/search.h"
#include "analyzer/model/verdict/exemptions.h"
#include "analyzer/model/verdict/ledger.h"

void analyse_kernel(Kernel *kernel) {
    Trace *trace = kernel->trace;
    kernel->is_explained = NEW_ARRAY(trace->arena, bool, trace->events.count);
    find_synchronization(trace, &kernel->sync);
    kernel->seen = search_kernel(trace, &kernel->launches, &kernel->sync);
    if (kernel->definition)
        ledger_enter_events(kernel->program->arena, &kernel->definition->gaps, trace, &kernel->seen);
}

void relate_kernels(Program *program) {
    index_words(program);
    FOR_EACH (kernel, program->kernels)
        find_handoffs(*kernel);
    FOR_EACH (kernel, program->kernels)
        weigh_sightings(*kernel);
}
