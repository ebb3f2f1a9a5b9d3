#include "rules/advice/advice.h"

static bool is_narrow(Scope scope) {
    return scope == SCOPE_BLOCK;
}

// One finding for a word, however many of its atomics and fences are too narrow.
static void explain_word(Reporter *reporter, Finding *finding, Kernel *kernel, const Event *word) {
    FOR_EACH (at, kernel->trace->events) {
        const Event *event = *at;
        if (event->access != ACCESS_ATOMIC || !same_word(event, word))
            continue;
        kernel->is_explained[event->index] = true;
        if (event->scope <= SCOPE_BLOCK)
            point_at(reporter, finding, event->site, "this has block scope too");
    }
}

static void check_atomics(Reporter *reporter, Kernel *kernel, const Race *race) {
    const Event *narrow = race->second->scope <= SCOPE_BLOCK ? race->second : race->first;
    if (race->first->access != ACCESS_ATOMIC || race->second->access != ACCESS_ATOMIC || narrow->scope > SCOPE_BLOCK ||
        kernel->is_explained[narrow->index])
        return;
    const char *name = event_subject(narrow), *element = name_element(reporter, narrow, race->witness);
    Finding *finding = report(reporter, severity_of(race->witness), narrow->site, name,
                              "%s is atomic only within its %s, but other blocks use '%s' too", narrow->spelling,
                              narrow->scope == SCOPE_BLOCK ? "block" : "thread", name);
    point_at(reporter, finding, narrow->site, "the scope does not reach other blocks");
    point_at(reporter, finding, narrow == race->first ? race->second->site : race->first->site,
             "another block gets there too");
    set_witness(reporter, finding, race->witness, "%s and %s both access %s", name_thread(reporter, race->witness, 0),
                name_thread(reporter, race->witness, 1), element);
    add_step(reporter, finding, 0, &race->first->site, "%s %s", verb_of(race->first), element);
    add_step(reporter, finding, 1, &race->second->site, "%s %s, unordered with that", verb_of(race->second), element);
    advise_narrow_atomic(reporter, finding, kernel, narrow, SCOPE_DEVICE);
    explain_word(reporter, finding, kernel, narrow);
}

static void check_fence(Reporter *reporter, Kernel *kernel, GuardedAccess guarded, const Event *word) {
    if (!guarded.access || !guarded.crosses_blocks || !is_narrow(guarded.ordering.scope) ||
        kernel->is_explained[word->index])
        return;
    const Event *fence = guarded.ordering.by;
    const char *data = event_subject(guarded.access), *flag = event_subject(word);
    Finding *finding =
        report(reporter, SEVERITY_WARNING, fence->site, data,
               "%s orders '%s' only within the block, but '%s' hands it between blocks", fence->spelling, data, flag);
    point_at(reporter, finding, fence->site, "the scope does not reach other blocks");
    point_at(reporter, finding, guarded.access->site, "the data");
    point_at(reporter, finding, word->site, "blocks signal to each other here");
    finding->witness = say(reporter, "a block can see '%s' change and still get the old '%s'", flag, data);
    advise_narrow_fence(reporter, finding, kernel, fence, word, SCOPE_DEVICE);
    tell_stale_handoff(reporter, finding, data, flag);
    explain_word(reporter, finding, kernel, word);
    kernel->is_explained[word->index] = true;
}

static void check(Reporter *reporter, Kernel *kernel) {
    RaceList races = races_in(kernel, SPACE_GLOBAL);
    FOR_EACH (race, races)
        if (race->distance == OTHER_BLOCK)
            check_atomics(reporter, kernel, race);
    FOR_EACH (handoff, kernel->handoffs)
        check_fence(reporter, kernel, weakest_before_signal(kernel, handoff), handoff->signal);
    FOR_EACH (lock, kernel->sync.locks)
        check_fence(reporter, kernel, weakest_after_lock(kernel, lock), lock->acquire);
    FOR_EACH (observation, kernel->sync.observations)
        check_fence(reporter, kernel, weakest_after_observation(kernel, observation), observation->read);
}

const Rule narrow_scope_rule = {"narrow-scope", "A block-scope atomic or fence communicates between blocks",
                                SEVERITY_WARNING, check};
