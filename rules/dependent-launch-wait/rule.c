#include "analyzer/model/host/host.h"
#include "rules/advice/advice.h"

static Severity severity_of_access(const EarlyAccess *early) {
    return early->doubt ? SEVERITY_NOTE : SEVERITY_WARNING;
}

// A misplaced wait is one cause, so the kernel's surest access heads the finding.
static const EarlyAccess *surest_access(const EarlyStart *start) {
    const EarlyAccess *surest = &start->accesses.items[0];
    FOR_EACH (early, start->accesses)
        if (surest->doubt && (!early->doubt || (!surest->earlier_access && early->earlier_access)))
            surest = early;
    return surest;
}

static const char *fix_for(const EarlyStart *start, const EarlyAccess *early) {
    if (early->follows_wait)
        return "drop __restrict__ or __ldg for what the earlier kernel writes, so that the load stays below the wait";
    return start->wait ? "call cudaGridDependencySynchronize() before this access, in each thread that makes it"
                       : "call cudaGridDependencySynchronize() before this access, or launch the kernel without "
                         "programmatic stream serialization";
}

static void report_early_start(Reporter *reporter, const Program *program, const EarlyStart *start) {
    const EarlyAccess *early = surest_access(start);
    const Event *access = early->access, *earlier = early->earlier_access;
    const char *name = event_subject(access), *verb = verb_of(access);
    if (event_is_tensor_copy(access))
        verb = event_writes(access) ? "reads the tensor for" : "writes the tensor from";
    const char *own = say(reporter, "kernel '%s'", start->kernel->function->name);
    const char *other = !earlier ? "the kernel before it"
                        : early->earlier_launch->function == start->kernel->function
                            ? "its previous launch"
                            : say(reporter, "kernel '%s'", early->earlier_launch->function->name);
    const char *when = early->follows_wait ? "with a load that may be moved above its wait"
                       : start->wait       ? "before it waits"
                                           : "and never waits";
    Finding *finding = report(reporter, severity_of_access(early), access->site, say(reporter, "%s %s", verb, name),
                              "%s %s '%s' %s, while %s may still be %s it", own, verb, name, when, other,
                              !earlier                ? "using"
                              : event_writes(earlier) ? "writing"
                                                      : "reading");
    FOR_EACH (each, start->accesses)
        add_pair(reporter, finding, severity_of_access(each),
                 each->earlier_access ? each->earlier_access : each->access, each->access);
    point_at(reporter, finding, access->site, "%s %s it here", own, verb);
    FOR_EACH (each, start->accesses)
        if (each != early && each->earlier_access && severity_of_access(each) == severity_of_access(early))
            point_at(reporter, finding, each->access->site, "and %s '%s' here", verb_of(each->access),
                     event_subject(each->access));
    if (start->wait)
        point_at(reporter, finding, start->wait->site, "the wait is here");
    if (earlier)
        point_at(reporter, finding, earlier->site, "%s %s it here", other, verb_of(earlier));
    if (early->launch)
        point_at(reporter, finding, early->launch->site, "this launch may start early");
    finding->witness = say(reporter, "%s may start before %s has finished%s%s", own, other,
                           early->doubt ? "; but " : "", early->doubt ? early->doubt : "");
    finding->fix = fix_for(start, early);
    if (!early->follows_wait)
        propose_dependency_wait(reporter, finding, program, start->kernel, access);
    finding->actors[0] = other;
    finding->actors[1] = own;
    add_step(reporter, finding, 0, NULL, "lets the next kernel start");
    add_step(reporter, finding, 1, &access->site, "%s '%s'", verb, name);
    add_step(reporter, finding, 0, earlier ? &earlier->site : NULL, "only now %s it",
             earlier ? verb_of(earlier) : "uses");
}

static void check(Reporter *reporter, Program *program) {
    EarlyStartList starts = find_early_starts(program);
    FOR_EACH (start, starts)
        report_early_start(reporter, program, start);
}

const Rule dependent_launch_wait_rule = {"dependent-launch-wait",
                                         "A kernel that may start early touches its predecessor's data before it waits",
                                         SEVERITY_WARNING, .check_program = check};
