#include "analyzer/model/host/host.h"
#include "rules/advice/advice.h"

static const char *name_scope(Scope scope) {
    return scope == SCOPE_DEVICE    ? "device"
           : scope == SCOPE_CLUSTER ? "cluster"
           : scope == SCOPE_BLOCK   ? "block"
                                    : "thread";
}

// Who beyond this device uses the word while the kernel runs; NULL if nobody is known to.
static const char *name_outsider(const Kernel *kernel, const Event *word) {
    unsigned reach = word->space == SPACE_GLOBAL ? outside_reach_of((Program *)kernel->program, word) : 0;
    return reach & USED_BY_PEER ? "another GPU" : reach & POLLED_BY_HOST ? "the host" : NULL;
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
    const Event *narrow = race->second->scope <= race->first->scope ? race->second : race->first;
    if (race->first->access != ACCESS_ATOMIC || race->second->access != ACCESS_ATOMIC ||
        narrow->scope > SCOPE_CLUSTER || kernel->is_explained[narrow->index])
        return;
    const char *name = event_subject(narrow), *element = name_element(reporter, narrow, race->witness);
    Finding *finding = report(reporter, severity_of(race->witness), narrow->site, name,
                              "%s is atomic only within its %s, but other blocks use '%s' too", narrow->spelling,
                              name_scope(narrow->scope), name);
    point_at(reporter, finding, narrow->site, "the scope does not reach other blocks");
    point_at(reporter, finding, narrow == race->first ? race->second->site : race->first->site,
             "another block gets there too");
    point_into_wrapper(reporter, finding, narrow->site, "the scope is given here");
    set_witness(reporter, finding, race->witness, "%s and %s both access %s", name_thread(reporter, race->witness, 0),
                name_thread(reporter, race->witness, 1), element);
    add_step(reporter, finding, 0, &race->first->site, "%s %s", verb_of(race->first), element);
    add_step(reporter, finding, 1, &race->second->site, "%s %s, unordered with that", verb_of(race->second), element);
    advise_narrow_atomic(reporter, finding, kernel, narrow, SCOPE_DEVICE);
    explain_word(reporter, finding, kernel, narrow);
}

// One finding for a buffer. The scope of a flag's own atomics is left alone, as only the order of its data matters.
static void check_peer_atomic(Reporter *reporter, Kernel *kernel, const Event *atomic) {
    const PeerAtomic *peer =
        atomic->access == ACCESS_ATOMIC && atomic->space == SPACE_GLOBAL && !kernel->is_explained[atomic->index]
            ? peer_atomic_of((Program *)kernel->program, atomic)
            : NULL;
    if (!peer || kernel->sync.observations.count || kernel->sync.locks.count)
        return;
    const char *name = event_subject(atomic);
    Finding *finding = report(reporter, peer->doubt ? SEVERITY_NOTE : SEVERITY_WARNING, atomic->site, name,
                              "%s is atomic only within its %s, but another GPU uses '%s' too", atomic->spelling,
                              name_scope(atomic->scope), name);
    point_at(reporter, finding, atomic->site, "the scope does not reach another GPU");
    point_into_wrapper(reporter, finding, atomic->site, "the scope is given here");
    point_at(reporter, finding, peer->second_launch->site, "launched here, while the other GPU may still be at work");
    point_at(reporter, finding, peer->first_launch->site, "the other GPU's launch");
    finding->witness = say(reporter, "two GPUs can update an element of '%s' at once, and one update is then lost%s%s",
                           name, peer->doubt ? "; but " : "", peer->doubt ? peer->doubt : "");
    finding->actors[0] = "one GPU";
    finding->actors[1] = "another GPU";
    add_step(reporter, finding, 0, &atomic->site, "%s '%s'", verb_of(atomic), name);
    add_step(reporter, finding, 1, &peer->first_launch->site, "uses '%s', unordered with that", name);
    advise_narrow_atomic(reporter, finding, kernel, atomic, SCOPE_SYSTEM);
    FOR_EACH (other, kernel->trace->events)
        kernel->is_explained[(*other)->index] |=
            (*other)->access == ACCESS_ATOMIC && (*other)->address && (*other)->address->base == atomic->address->base;
}

static void report_fence(Reporter *reporter, Kernel *kernel, GuardedAccess guarded, const Event *word,
                         const char *outsider, Doubts doubts) {
    const Event *fence = guarded.ordering.by;
    const char *data = event_subject(guarded.access), *flag = event_subject(word);
    Finding *finding = report(reporter, severity_of(&(Witness){true, doubts}), fence->site, data,
                              "%s orders '%s' only within the %s, but '%s' hands it %s", fence->spelling, data,
                              name_scope(guarded.ordering.scope), flag,
                              outsider ? say(reporter, "to or from %s", outsider) : "between blocks");
    point_at(reporter, finding, fence->site, "the scope does not reach %s", outsider ? outsider : "other blocks");
    point_into_wrapper(reporter, finding, fence->site, "the scope is given here");
    point_at(reporter, finding, guarded.access->site, "the data");
    point_at(reporter, finding, word->site, outsider ? "the signal" : "blocks signal to each other here");
    finding->witness =
        say(reporter, "%s can see '%s' change and still get the old '%s'%s%s", outsider ? "the other side" : "a block",
            flag, data, doubts ? "; but " : "", doubts_text(reporter->arena, doubts));
    advise_narrow_fence(reporter, finding, kernel, fence, word, outsider ? SCOPE_SYSTEM : SCOPE_DEVICE);
    tell_stale_handoff(reporter, finding, data, flag);
    explain_word(reporter, finding, kernel, word);
    kernel->is_explained[word->index] = true;
}

static void check_fence(Reporter *reporter, Kernel *kernel, GuardedAccess guarded, const Event *word,
                        bool is_for_host) {
    Scope scope = guarded.ordering.scope;
    if (!guarded.access || scope < SCOPE_BLOCK || scope == SCOPE_SYSTEM || kernel->is_explained[word->index])
        return;
    const char *outsider = is_for_host ? "the host" : name_outsider(kernel, word);
    if (outsider || (guarded.crosses_blocks && scope == SCOPE_BLOCK))
        report_fence(reporter, kernel, guarded, word, outsider, 0);
}

static void check(Reporter *reporter, Kernel *kernel) {
    RaceList races = races_in(kernel, SPACE_GLOBAL);
    FOR_EACH (race, races)
        if (race->distance == OTHER_BLOCK)
            check_atomics(reporter, kernel, race);
    FOR_EACH (handoff, kernel->handoffs)
        check_fence(reporter, kernel, weakest_before_signal(kernel, handoff), handoff->signal, !handoff->observer);
    FOR_EACH (lock, kernel->sync.locks)
        check_fence(reporter, kernel, weakest_after_lock(kernel, lock), lock->acquire, false);
    FOR_EACH (observation, kernel->sync.observations)
        check_fence(reporter, kernel, weakest_after_observation(kernel, observation), observation->read, false);
    FOR_EACH (event, kernel->trace->events)
        check_peer_atomic(reporter, kernel, *event);
    FOR_EACH (flag, kernel->trace->events) {
        GuardedAccess guarded =
            kernel->is_explained[(*flag)->index] ? (GuardedAccess){0} : write_before_system_flag(kernel, *flag);
        if (guarded.access && guarded.ordering.scope == SCOPE_DEVICE && guarded.ordering.by->kind == EVENT_FENCE)
            report_fence(reporter, kernel, guarded, *flag, "the whole system", doubts_of(DOUBT_OTHER_SIDE_UNSEEN));
    }
}

const Rule narrow_scope_rule = {"narrow-scope", "The scope of an atomic or fence does not reach the other side",
                                SEVERITY_WARNING, check};
