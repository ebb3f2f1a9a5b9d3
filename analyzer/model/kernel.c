// The stages that one instantiation of a kernel goes through.
#include "analyzer/model/kernel.h"

#include "analyzer/model/verdict/ledger.h"

void analyse_kernel(Kernel *kernel) {
    Trace *trace = kernel->trace;
    kernel->is_explained = NEW_ARRAY(trace->arena, bool, trace->events.count);
    find_synchronization(trace, &kernel->sync);
    kernel->seen = simulate(trace, &kernel->launches, kernel->sync.is_split_update);
    if (kernel->seen.is_cut_short && kernel->definition)
        ledger_enter(kernel->program->arena, &kernel->definition->gaps,
                     (Gap){CAUSE_TOO_LARGE, trace->function->position, "it is too large to simulate"});
}
