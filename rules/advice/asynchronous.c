#include "rules/advice/advice.h"

void advise_async_wait(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault) {
    (void)reporter;
    (void)kernel;
    bool is_own = fault->witness.threads[0].rank == fault->witness.threads[1].rank;
    finding->fix = fault->kind != FAULT_COPY_PENDING
                       ? "call __syncthreads() after the wait: a wait covers only the thread's own copies"
                   : is_own ? "commit the copy, and wait with a count that leaves only later groups pending"
                            : "commit the copy, wait for its group, then call __syncthreads()";
}
