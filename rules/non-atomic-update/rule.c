#include "rules/advice/advice.h"

static void report_update(Reporter *reporter, const Kernel *kernel, const Race *race, const Event *read,
                          const Event *write) {
    const char *name = event_subject(write), *element = name_element(reporter, write, race->witness);
    bool looks_atomic = write->access == ACCESS_ATOMIC;
    Finding *finding = report(reporter, severity_of(race->witness), write->site, name,
                              "several threads update '%s' %s, so updates are lost", name,
                              looks_atomic ? say(reporter, "with a read and a separate %s", write->spelling)
                                           : "with a plain read and write");
    point_at(reporter, finding, write->site,
             looks_atomic ? "only this step is atomic" : "this overwrites what others wrote meanwhile");
    point_at(reporter, finding, read->site, "the old value is read here");
    set_witness(reporter, finding, race->witness,
                "%s and %s both read %s before either writes it, so one result overwrites the other",
                name_thread(reporter, race->witness, 0), name_thread(reporter, race->witness, 1), element);
    add_step(reporter, finding, 0, &read->site, "reads %s", element);
    add_step(reporter, finding, 1, &read->site, "reads the same value");
    add_step(reporter, finding, 0, &write->site, "writes its result");
    add_step(reporter, finding, 1, &write->site, "overwrites it");
    advise_lost_update(reporter, finding, kernel, race, read, write);
}

// One call, such as that of an operator+=, updates several members.
static bool update_one_object(const Event *first, const Event *second) {
    int64_t offset;
    return first != second && first->site.frame == second->site.frame && first->site.frame->caller &&
           first->access != ACCESS_ATOMIC && first->address != second->address &&
           term_split_offset(first->address, &offset) == term_split_offset(second->address, &offset);
}

static void check(Reporter *reporter, Kernel *kernel) {
    RaceList races = races_in(kernel, SPACE_GLOBAL), shared = races_in(kernel, SPACE_SHARED);
    // In shared memory a plain update is a shared-race; only the one that looks atomic belongs here.
    FOR_EACH (race, shared)
        if (race->first->access == ACCESS_ATOMIC || race->second->access == ACCESS_ATOMIC)
            PUSH(kernel->trace->arena, races, *race);
    const Event *reported = NULL;
    FOR_EACH (race, races) {
        const Event *write = only_reads(race->first) ? race->second : race->first;
        const Event *other = write == race->first ? race->second : race->first,
                    *read = read_of_update(kernel->trace, write);
        if (!read || (other != read && other != write) || !both_reach_write(kernel, read, write) ||
            (write->space == SPACE_SHARED && write->access != ACCESS_ATOMIC))
            continue;
        if (!kernel->is_explained[write->index] && !(reported && update_one_object(reported, write)))
            report_update(reporter, kernel, race, read, write);
        reported = write;
        kernel->is_explained[write->index] = kernel->is_explained[read->index] = true;
        explain_uses_of_reads(kernel, &(Race){read, write, race->distance, race->witness});
    }
}

const Rule non_atomic_update_rule = {
    "non-atomic-update", "Several threads read, change and write one word in separate steps", SEVERITY_WARNING, check};
