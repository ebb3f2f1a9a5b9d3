#include "rules/advice/advice.h"

static void check_access(Reporter *reporter, const Kernel *kernel, const Event *acquire, GuardedAccess guarded,
                         bool is_flag, bool is_inconsistent) {
    const Event *access = guarded.access;
    if (!access || guarded.ordering.scope >= SCOPE_BLOCK || kernel->is_explained[acquire->index])
        return;
    const char *data = event_subject(access), *flag = event_subject(acquire);
    bool is_read = access->kind == EVENT_LOAD;
    Finding *finding =
        report(reporter, (is_flag && is_read) || is_inconsistent ? SEVERITY_WARNING : SEVERITY_NOTE, access->site, data,
               "'%s' is %s after '%s' is seen, with no fence between", data, is_read ? "read" : "written", flag);
    point_at(reporter, finding, access->site,
             is_read ? "this may be served from a stale cache line"
                     : "nothing orders this after the other side's accesses");
    point_at(reporter, finding, acquire->site, "the signal is seen here");
    finding->witness = say(reporter, "a thread can see '%s' change and still get the old '%s'", flag, data);
    advise_acquire(reporter, finding, kernel, acquire, access);
    tell_stale_handoff(reporter, finding, data, flag);
}

static void check(Reporter *reporter, Kernel *kernel) {
    FOR_EACH (lock, kernel->sync.locks)
        if (kernel_has_many_threads(kernel))
            check_access(reporter, kernel, lock->acquire, weakest_after_lock(kernel, lock), false,
                         is_fenced_elsewhere(kernel, lock));
    FOR_EACH (observation, kernel->sync.observations)
        check_access(reporter, kernel, observation->read, weakest_after_observation(kernel, observation),
                     observation->kind != OBSERVED_BY_TICKET, false);
}

const Rule missing_acquire_fence_rule = {"missing-acquire-fence",
                                         "Guarded data is read after a flag or lock with no fence between",
                                         SEVERITY_WARNING, check};
