#include "rules/advice/advice.h"

static const char *describe(Reporter *reporter, const Race *race) {
    const char *name = event_subject(race->second);
    if (!event_writes(race->first))
        return say(reporter, "shared '%s' is overwritten while other threads may still read it", name);
    if (!event_writes(race->second))
        return say(reporter, "shared '%s' is read with no barrier after other threads write it", name);
    return say(reporter, "threads write the same element of shared '%s' with no barrier between", name);
}

static void check(Reporter *reporter, Kernel *kernel) {
    RaceList races = races_in(kernel, SPACE_SHARED);
    RaceGroups groups = group_races(kernel, &races);
    FOR_EACH (group, groups) {
        if (group->is_within_warps)
            continue;
        Finding *finding = report_race(reporter, group, describe(reporter, group->races.items));
        advise_race(reporter, finding, kernel, group);
        FOR_EACH (race, group->races)
            explain_uses_of_reads(kernel, race);
    }
}

const Rule shared_race_rule = {"shared-race",
                               "Two threads of a block touch the same shared memory with no barrier between",
                               SEVERITY_WARNING, check};
