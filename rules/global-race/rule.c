#include "rules/advice/advice.h"

static void check(Reporter *reporter, Kernel *kernel) {
    RaceList races = races_in(kernel, SPACE_GLOBAL);
    RaceGroups groups = group_races(kernel, &races);
    FOR_EACH (group, groups) {
        const Race *race = group->races.items;
        if (kernel->is_explained[race->first->index] || kernel->is_explained[race->second->index])
            continue;
        explain_uses_of_reads(kernel, race);
        bool crosses_blocks = race->distance == OTHER_BLOCK,
             both_write = event_writes(race->first) && event_writes(race->second);
        Finding *finding = report_race(reporter, group,
                                       say(reporter, "%s %s the same element of '%s', and nothing orders them",
                                           crosses_blocks ? "different blocks" : "threads of a block",
                                           both_write ? "write" : "read and write", event_subject(race->second)));
        advise_race(reporter, finding, kernel, group);
    }
}

const Rule global_race_rule = {"global-race", "Two threads touch the same global memory and nothing orders them",
                               SEVERITY_WARNING, check};
