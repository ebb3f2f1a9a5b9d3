#include "rules/advice/advice.h"

static void check_lock(Reporter *reporter, Kernel *kernel, const Lock *lock) {
    const Event *acquire = lock->acquire;
    const Reach *reach = reach_of(kernel, acquire);
    if (!lock->is_blocking || !reach->lanes.is_seen)
        return;
    const Witness *lanes = reach->same_word.is_seen ? &reach->same_word : &reach->lanes;
    const Event *meeting = meeting_while_held(kernel->trace, lock);
    bool is_old_gpu = runs_warps_in_lockstep(kernel);

    Severity severity = severity_of(lanes) == SEVERITY_NOTE ? SEVERITY_NOTE
                        : meeting || is_old_gpu             ? SEVERITY_ERROR
                                                            : SEVERITY_WARNING;
    const char *name = event_subject(acquire);
    Finding *finding = report(reporter, severity, acquire->site, name,
                              "lanes of one warp spin on '%s' together, which can deadlock %s", name,
                              meeting      ? "on any GPU, as the holder waits for them"
                              : is_old_gpu ? "on this target"
                                           : "before sm_70");
    point_at(reporter, finding, acquire->site, "several lanes of a warp try to take a lock here");
    point_at(reporter, finding, site_of_exit(lock->wait), "the loop ends only for the lane that succeeds");
    point_at(reporter, finding, lock->releases.items[0]->site, "the holder never gets to this release");
    if (meeting) {
        point_at(reporter, finding, meeting->site, "the holder waits here for lanes that still spin");
        kernel->is_explained[meeting->index] = true;
    }
    set_witness(reporter, finding, lanes, "%s takes a lock and is then held up by %s, which still spins",
                name_thread(reporter, lanes, 0), name_thread(reporter, lanes, 1));
    add_step(reporter, finding, 0, &acquire->site, "takes the lock");
    add_step(reporter, finding, 1, &acquire->site, "fails, and spins");
    add_step(reporter, finding, 0, meeting ? &meeting->site : NULL, "waits for the rest of its warp");
    advise_spin_lock(finding);
}

static void check(Reporter *reporter, Kernel *kernel) {
    FOR_EACH (lock, kernel->sync.locks)
        check_lock(reporter, kernel, lock);
}

const Rule warp_spin_lock_rule = {"warp-spin-lock", "Lanes of one warp spin on a lock together, which can deadlock",
                                  SEVERITY_WARNING, check};
