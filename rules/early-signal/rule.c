#include "rules/advice/advice.h"
#include "rules/wrappers.h"

static void check_handoff(Reporter *reporter, Kernel *kernel, const Handoff *handoff, const char *evidence) {
    const Event *signal = handoff->signal, *write = unawaited_write(kernel, handoff);
    if (!write || signal->space != SPACE_GLOBAL || !kernel->trace->function->is_kernel)
        return;
    const char *data = event_subject(write), *flag = event_subject(signal);
    int leader = reach_of(kernel, signal)->first_thread;
    // The barrier belongs where the thread is chosen, and not in a helper that all signals go through.
    const Frame *chooser = frame_choosing_threads(signal);
    Finding *finding =
        report_in_caller(reporter, SEVERITY_WARNING, signal->site, chooser, flag,
                         say(reporter, "one thread %s '%s' for its block while the others may still be writing '%s'",
                             handoff->lock ? "unlocks" : "signals through", flag, data));
    point_at(reporter, finding, site_in_caller(signal->site, chooser), "only thread %d gets here", leader);
    point_at(reporter, finding, write->site, "other threads write here, and nothing waits for them");
    point_at(reporter, finding, handoff->observed_at, "%s", evidence);
    finding->witness = say(reporter,
                           "thread %d can signal before the rest of its block has written; a fence orders only the "
                           "writes that are already made",
                           leader);
    point_at(reporter, finding, signal->site, "the signal is made here");
    advise_early_signal(reporter, finding, kernel, handoff, write);
    finding->actors[0] = say(reporter, "thread %d", leader);
    finding->actors[1] = "another thread of the block";
    add_step(reporter, finding, 0, &signal->site, "signals through '%s'", flag);
    add_step(reporter, finding, 1, &write->site, "only now writes '%s'", data);
    kernel->is_explained[signal->index] = true;
}

static void check(Reporter *reporter, Kernel *kernel) {
    Map is_observed = {0};
    FOR_EACH (handoff, kernel->handoffs) {
        check_handoff(reporter, kernel, handoff, "another block then takes the data to be complete");
        map_put_pointer(kernel->trace->arena, &is_observed, handoff->signal, handoff);
    }
    FOR_EACH (event, kernel->trace->events) {
        if (map_get_pointer(&is_observed, *event))
            continue;
        Handoff fenced = handoff_known_by_fence(kernel, *event);
        if (fenced.writes.count)
            check_handoff(reporter, kernel, &fenced,
                          "this fence shows that the signal is meant to publish what was written");
        else
            check_handoff(reporter, kernel, (Handoff[]){handoff_known_by_release(kernel, *event)},
                          "its release order shows that it is meant to publish what was written");
    }
}

const Rule early_signal_rule = {"early-signal",
                                "One thread signals for its block before the others have finished writing",
                                SEVERITY_WARNING, check};
