#include "rules/advice/advice.h"

extern const Rule shared_race_rule;

static void check(Reporter *reporter, Kernel *kernel) {
    RaceList races = races_in(kernel, SPACE_SHARED);
    RaceGroups groups = group_races(kernel, &races);
    FOR_EACH (group, groups) {
        const Race *race = group->races.items;
        if (!group->is_within_warps ||
            is_reported(reporter, &shared_race_rule, race->second->site, severity_of(race->witness)))
            continue;
        Finding *finding =
            report_race(reporter, group,
                        say(reporter, "lanes of a warp %s shared '%s' with no __syncwarp between",
                            event_reads(race->first) || event_reads(race->second) ? "exchange data through"
                                                                                  : "write the same element of",
                            event_subject(race->second)));
        advise_race(reporter, finding, kernel, group);
    }
}

const Rule implicit_warp_sync_rule = {"implicit-warp-sync", "Lanes of a warp share memory as if they ran in lockstep",
                                      SEVERITY_WARNING, check};
