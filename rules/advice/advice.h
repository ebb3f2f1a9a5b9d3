// What to change. A rule makes one call with the facts of its finding, and gets the finding's `fix` and `proposals`.
#pragma once

#include "rules/rule.h"

void advise_race(Reporter *reporter, Finding *finding, const Kernel *kernel, const RaceGroup *group);
void advise_lost_update(Reporter *reporter, Finding *finding, const Kernel *kernel, const Race *race, const Event *read,
                        const Event *write);
void advise_divergent_barrier(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault);
void advise_mask(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault);
void advise_async_wait(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault);
void advise_proxy_fence(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault);
void advise_cluster_lifetime(Reporter *reporter, Finding *finding, const Kernel *kernel, const Fault *fault);
// Leaves `fix` as it is. `access` is in `trace`.
void propose_dependency_wait(Reporter *reporter, Finding *finding, const Program *program, const Trace *trace,
                             const Event *access);

void advise_poll(Reporter *reporter, Finding *finding, const Kernel *kernel, const Wait *wait);
void advise_early_signal(Reporter *reporter, Finding *finding, const Kernel *kernel, const Handoff *handoff,
                         const Event *write);
void advise_release(Reporter *reporter, Finding *finding, const Kernel *kernel, const Handoff *handoff,
                    const Event *write);
void advise_acquire(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *acquire,
                    const Event *access);
// After advise_release, where the other side lacks its fence too.
void advise_acquire_too(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *acquire,
                        const Event *access);
// `needed` is the scope that reaches the other side.
void advise_narrow_atomic(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *atomic,
                          Scope needed);
void advise_narrow_fence(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *fence,
                         const Event *word, Scope needed);

void advise_local_atomic(Finding *finding);
void advise_spin_lock(Finding *finding);
void advise_grid_barrier(Finding *finding);
void advise_grid_sync(Finding *finding);
