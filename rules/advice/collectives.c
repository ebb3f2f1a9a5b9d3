#include "rules/advice/advice.h"

void advise_divergent_barrier(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault) {
    (void)reporter;
    (void)kernel;
    finding->fix =
        fault->kind != FAULT_BARRIER_SKIPPED
            ? "guard the work instead of returning, and let every thread write its slot and reach the barrier"
            : "make the condition the same for the whole block, and guard the work inside it rather than the barrier";
}

void advise_mask(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault) {
    (void)reporter;
    (void)kernel;
    finding->fix = fault->kind == FAULT_BAD_WIDTH ? "use a width of 2, 4, 8, 16 or 32"
                                                  : "let the whole warp make the call, or take the mask from a "
                                                    "__ballot_sync of the condition before the branch";
}

void advise_grid_barrier(Finding *finding) {
    finding->fix = "split the kernel in two, or launch it with cudaLaunchCooperativeKernel and use grid.sync()";
}

void advise_grid_sync(Finding *finding) {
    finding->fix = "launch it with cudaLaunchCooperativeKernel, or split the kernel in two";
}
