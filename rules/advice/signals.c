#include "rules/advice/advice.h"

void advise_poll(Reporter *reporter, Finding *finding, const Kernel *kernel, const Wait *wait) {
    (void)reporter;
    (void)kernel;
    (void)wait;
    finding->fix = "read it through a pointer to volatile, or with cuda::atomic_ref<T>::load";
}

void advise_early_signal(Reporter *reporter, Finding *finding, const Kernel *kernel, const Handoff *handoff,
                         const Event *write) {
    (void)write;
    bool is_fenced = weakest_before_signal(kernel, handoff).ordering.scope > SCOPE_BLOCK;
    finding->fix =
        say(reporter, "have all threads call %s__syncthreads() after their writes, before the branch that signals",
            is_fenced ? "" : "__threadfence() and then ");
}

void advise_release(Reporter *reporter, Finding *finding, const Kernel *kernel, const Handoff *handoff,
                    const Event *write) {
    (void)kernel;
    (void)write;
    finding->fix =
        say(reporter, "call %s between the write and line %u, or give that access release order",
            handoff->observer ? "__threadfence()" : "__threadfence_system()", handoff->signal->site.position.line);
}

void advise_acquire(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *acquire,
                    const Event *access) {
    (void)kernel;
    (void)access;
    finding->fix = say(reporter, "call __threadfence() after '%s' is seen on line %u, or read it with acquire order",
                       event_subject(acquire), acquire->site.position.line);
}

void advise_acquire_too(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *acquire,
                        const Event *access) {
    (void)access;
    finding->fix =
        say(reporter, "%s; also call __threadfence() after the %s on line %u", finding->fix,
            lock_acquired_by(&kernel->sync, acquire) ? "lock is taken" : "signal is seen", acquire->site.position.line);
}

void advise_narrow_atomic(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *atomic,
                          Scope needed) {
    (void)reporter;
    (void)kernel;
    (void)atomic;
    (void)needed;
    finding->fix = "use device scope: the form without _block, or cuda::thread_scope_device";
}

void advise_narrow_fence(Reporter *reporter, Finding *finding, const Kernel *kernel, const Event *fence,
                         const Event *word, Scope needed) {
    (void)reporter;
    (void)kernel;
    (void)fence;
    (void)word;
    (void)needed;
    finding->fix = "use __threadfence(), or cuda::thread_scope_device";
}

void advise_local_atomic(Finding *finding) {
    finding->fix = "keep the word in global or shared memory, and pass a pointer or a reference to it";
}

void advise_spin_lock(Finding *finding) {
    finding->fix = "let one lane per warp take the lock, or do the work and the release inside the branch where the "
                   "attempt succeeds";
}
