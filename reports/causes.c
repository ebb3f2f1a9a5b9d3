#include "reports/causes.h"

#include "analyzer/base/text.h"

static const CauseInfo causes[] = {
    [CAUSE_NONE] = {"unrecorded", "no recorded cause", "an earlier release stored these; check their files again"},
    [CAUSE_PARSE_ERROR] = {"parse-error", "code that could not be parsed",
                           "most often a header or macro is missing: give the build's -I, -D and --std flags, or its "
                           "compile database with -p"},
    [CAUSE_MISSING_BODY] = {"missing-body", "a call whose definition is out of sight",
                            "give the folder of the header that defines it with -I, or read the file that does with "
                            "`-- -include FILE`"},
    [CAUSE_INDIRECT_CALL] = {"indirect-call", "a virtual call, or one through a pointer",
                             "review what may be called there for barriers and shared data; a callee that is passed "
                             "as a template argument is followed"},
    [CAUSE_NOT_MODELLED] = {"not-modelled", "an instruction or construct that the checker does not model",
                            "no option helps: review that line yourself; `cusynccheck why FILE:LINE` tells what was "
                            "checked around it"},
    [CAUSE_OTHER_TARGET] = {"other-target", "code that is compiled only for another architecture",
                            "name each target that you build for, as in `--arch sm_90a --arch sm_100a`"},
    [CAUSE_TOO_LARGE] = {"too-large", "more code than the budget of steps allows",
                         "known sizes leave less to explore: give the launch shape with --block-dim and --grid-dim, "
                         "or a small instance of a template with `--instantiate 'NAME<ARGUMENTS>'`"},
    [CAUSE_RESOURCE_LIMIT] = {"resource-limit", "too little time or memory left for them",
                              "raise --time-limit or --memory-limit; --stats names the slowest files"},
    [CAUSE_INSTANCES_LEFT] = {"instances-left", "instantiations or launches that were not run",
                              "raise --time-limit, with which their budget grows; where nothing instantiates the "
                              "kernel, use `--instantiate 'NAME<ARGUMENTS>'`"},
    [CAUSE_UNREACHED] = {"unreached", "code that no run reached and that may not be dead",
                         "`cusynccheck why FILE:LINE` tells what was tried; where the code needs a certain launch "
                         "shape, give it with --block-dim and --grid-dim"},
    [CAUSE_ADDRESS_UNKNOWN] = {"address-unknown", "an access whose address could not be worked out",
                               "`cusynccheck why FILE:LINE` tells what is known of the access; if it rests on a "
                               "missing header or macro, give that with -I or -D"},
    [CAUSE_STREAM_ORDER] = {"stream-order", "a launch that was not checked against the work of other streams",
                            "the kernel's own threads were checked; review the events and waits around that launch"},
};

_Static_assert(COUNT_OF(causes) == CAUSE_COUNT, "each cause needs a row here, and one in docs/usage.md");

const char *cause_name(Cause cause) {
    return causes[cause].name;
}

const char *cause_name_of(const KernelCoverage *kernel) {
    return kernel->coverage == COVERAGE_FULL ? "" : causes[kernel->cause].name;
}

Cause cause_named(const char *name) {
    Cause cause = CAUSE_COUNT - 1;
    while (cause > CAUSE_NONE && !string_equals(causes[cause].name, name))
        cause--;
    return cause;
}

static int compare_largest_first(const void *left_group, const void *right_group) {
    const CauseGroup *left = left_group, *right = right_group;
    if (left->kernels.count != right->kernels.count)
        return left->kernels.count > right->kernels.count ? -1 : 1;
    return (left->info > right->info) - (left->info < right->info);
}

CauseGroupList cause_groups(Arena *arena, const CoverageList *kernels) {
    CoverageList by_cause[CAUSE_COUNT] = {0};
    FOR_EACH (kernel, *kernels)
        if (kernel->coverage != COVERAGE_FULL)
            PUSH(arena, by_cause[kernel->cause], *kernel);
    CauseGroupList groups = {0};
    for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
        if (by_cause[cause].count)
            PUSH(arena, groups, (CauseGroup){&causes[cause], by_cause[cause]});
    SORT(groups, compare_largest_first);
    return groups;
}
