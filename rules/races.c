// How the three race rules tell a race.
#include "rules/rule.h"

#include <inttypes.h>

static const char *name_racing_round(Reporter *reporter, const Race *race, int which) {
    if (!race_crosses_rounds(race))
        return "";
    if (race->first->loop != race->second->loop)
        return which ? " in the next round" : "";
    return say(reporter, " in round %" PRId64, race->witness->threads[which].round + 1);
}

Finding *report_race(Reporter *reporter, const RaceGroup *group, const char *message) {
    enum { MOST_FURTHER_RACES = 8 };
    const Race *race = group->races.items;
    const Event *first = race->first, *second = race->second;
    const Witness *witness = race->witness;
    const char *element = name_element(reporter, second, witness);
    Finding *finding = report(reporter, severity_of(witness), second->site,
                              say(reporter, "%s %s", verb_of(second), event_subject(second)), "%s", message);
    FOR_EACH (each, group->races)
        add_pair(reporter, finding, severity_of(each->witness), each->first, each->second);
    const char *earlier = name_thread(reporter, witness, 0), *later = name_thread(reporter, witness, 1);
    const char *when = event_writes(first) ? (event_writes(second) ? "while" : "before") : "while";
    set_witness(reporter, finding, witness, "%s %s %s%s %s %s %s%s it%s", later, verb_of(second), element,
                name_racing_round(reporter, race, 1), when, earlier, event_writes(first) ? "" : "still ",
                verb_of(first), name_racing_round(reporter, race, 0));
    point_at(reporter, finding, second->site, "%s %s here", later, verb_of(second));
    point_at(reporter, finding, first->site, "%s %s here", earlier, verb_of(first));
    add_step(reporter, finding, 1, &second->site, "runs ahead and %s %s%s", verb_of(second), element,
             name_racing_round(reporter, race, 1));
    add_step(reporter, finding, 0, &first->site, "only now %s %s%s", verb_of(first), element,
             name_racing_round(reporter, race, 0));
    for (size_t i = 1; i < group->races.count && i <= MOST_FURTHER_RACES; i++) {
        const Race *other = &group->races.items[i];
        if (severity_of(other->witness) < severity_of(witness))
            break;
        point_at(reporter, finding, other->second->site, "'%s' races here too", event_subject(other->second));
        point_at(reporter, finding, other->first->site, "'%s' races here too", event_subject(other->first));
    }
    return finding;
}
