#include "rules/advice/advice.h"

static void check_handoff(Reporter *reporter, Kernel *kernel, const Handoff *handoff) {
    const Event *signal = handoff->signal;
    GuardedAccess write = weakest_before_signal(kernel, handoff);
    bool is_alone = handoff->observer == kernel && !kernel_has_many_threads(kernel);
    if (!write.access || write.ordering.scope >= SCOPE_BLOCK || is_alone || kernel->is_explained[signal->index])
        return;
    const char *data = event_subject(write.access), *flag = event_subject(signal);
    Finding *finding = report(reporter, SEVERITY_WARNING, signal->site, flag,
                              handoff->lock ? "'%s' is unlocked with no fence after the write to '%s'"
                                            : "'%s' signals with no fence after the write to '%s'",
                              flag, data);
    point_at(reporter, finding, signal->site, "this can become visible before the data does");
    point_at(reporter, finding, write.access->site, "the data is written here");
    point_at(reporter, finding, handoff->observed_at,
             handoff->lock ? "the lock is taken here" : "the signal is seen here");
    finding->witness = say(reporter, "%s can see '%s' change and still get the old '%s'",
                           handoff->observer ? "another thread" : "the host", flag, data);
    advise_release(reporter, finding, kernel, handoff, write.access);
    tell_stale_handoff(reporter, finding, data, flag);
    const Event *acquire = handoff->lock                 ? handoff->lock->acquire
                           : handoff->observer == kernel ? handoff->observation->read
                                                         : NULL;
    if (!acquire)
        return;
    GuardedAccess read = handoff->lock ? weakest_after_lock(kernel, handoff->lock)
                                       : weakest_after_observation(kernel, handoff->observation);
    if (read.access && read.ordering.scope < SCOPE_BLOCK) {
        advise_acquire_too(reporter, finding, kernel, acquire, read.access);
        point_at(reporter, finding, read.access->site, "this side has no fence either");
        kernel->is_explained[acquire->index] = true;
    }
}

static void check(Reporter *reporter, Kernel *kernel) {
    FOR_EACH (handoff, kernel->handoffs)
        check_handoff(reporter, kernel, handoff);
}

const Rule missing_release_fence_rule = {
    "missing-release-fence", "An unlock, flag or ticket follows writes with no fence between", SEVERITY_WARNING, check};
