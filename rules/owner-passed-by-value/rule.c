#include "rules/rule.h"
#include "analyzer/model/host/host.h"

static void check(Reporter *reporter, Program *program) {
    ShallowCopyList copies = find_shallow_copies(program);
    FOR_EACH (found, copies) {
        const Site *site = &found->copy->site, release = {found->release_position, site->frame};
        const char *type = found->copy->type->name, *member = found->member;
        Finding *finding =
            report(reporter, found->doubt ? SEVERITY_NOTE : SEVERITY_ERROR, *site, type,
                   "'%s' is %s, and the destructors of both the copy and the original free '%s'", type,
                   found->is_kernel_argument ? "passed to a kernel by value" : "copied shallowly", member);
        point_at(reporter, finding, *site, "the copy shares '%s' with the original", member);
        point_at(reporter, finding, release, "each of them calls %s here", found->release);
        finding->witness = say(reporter, "the first to be destroyed leaves the other with a dangling pointer%s%s",
                               found->doubt ? "; but " : "", found->doubt ? found->doubt : "");
        finding->fix = say(reporter, "delete the copy operations of '%s', and %s", type,
                           found->is_kernel_argument ? "give the kernel the raw pointer or a view that frees nothing"
                                                     : "use a reference, a move or a deep copy");
        finding->actors[0] = "the original";
        finding->actors[1] = "the copy";
        add_step(reporter, finding, 1, site, "takes the same '%s'", member);
        add_step(reporter, finding, 1, &release, "is destroyed and frees it");
        add_step(reporter, finding, 0, &release, "frees it again");
    }
}

const Rule owner_passed_by_value_rule = {"owner-passed-by-value",
                                         "An object that frees device memory is copied shallowly", SEVERITY_ERROR,
                                         .check_program = check};
