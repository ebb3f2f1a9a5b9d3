// Lists the rules and runs them.
#include "rules/registry.h"

#include "analyzer/base/embedded.h"
#include "analyzer/base/text.h"
#include "analyzer/model/verdict/ledger.h"
#include "rules/rule.h"

#define RULES(RULE)                                                                                                    \
    RULE(async_copy_wait)                                                                                              \
    RULE(atomic_on_local)                                                                                              \
    RULE(barrier_deadlock)                                                                                             \
    RULE(cluster_lifetime)                                                                                             \
    RULE(dependent_launch_wait)                                                                                        \
    RULE(divergent_barrier)                                                                                            \
    RULE(early_signal)                                                                                                 \
    RULE(global_race)                                                                                                  \
    RULE(grid_barrier)                                                                                                 \
    RULE(implicit_warp_sync)                                                                                           \
    RULE(missing_acquire_fence)                                                                                        \
    RULE(missing_proxy_fence)                                                                                          \
    RULE(missing_release_fence)                                                                                        \
    RULE(narrow_scope)                                                                                                 \
    RULE(non_atomic_update)                                                                                            \
    RULE(owner_passed_by_value)                                                                                        \
    RULE(shared_race)                                                                                                  \
    RULE(stale_poll)                                                                                                   \
    RULE(stream_race)                                                                                                  \
    RULE(warp_mask)                                                                                                    \
    RULE(warp_spin_lock)

#define DECLARE(name) extern const Rule name##_rule;
#define ADDRESS(name) &name##_rule,
RULES(DECLARE)
static const Rule *const rules[] = {RULES(ADDRESS)};

static int compare_ids(const void *left, const void *right) {
    return strcmp(((const RuleInfo *)left)->id, ((const RuleInfo *)right)->id);
}

static int compare_turns(const void *left, const void *right) {
    const Rule *a = *(const Rule *const *)left, *b = *(const Rule *const *)right;
    int order = turn_of_rule(a->id) - turn_of_rule(b->id);
    return order ? order : strcmp(a->id, b->id);
}

RuleCatalogue rules_catalogue(Arena *arena) {
    RuleCatalogue catalogue = {0};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const EmbeddedFile *page = embedded_file(arena_format(arena, "rules/%s/README.md", rules[i]->id));
        PUSH(arena, catalogue,
             (RuleInfo){rules[i]->id, rules[i]->summary, rules[i]->severity, page ? page->bytes : ""});
    }
    SORT(catalogue, compare_ids);
    return catalogue;
}

static void add_coverage(Arena *arena, Results *results, const char *name, IrPosition position, Coverage coverage,
                         const char *reason, Cause cause, bool is_unused) {
    PUSH(arena, results->kernels,
         (KernelCoverage){arena_strdup(arena, name), arena_strdup(arena, position.file->path), (int)position.line,
                          coverage, arena_strdup(arena, reason), cause, is_unused});
}

void rules_check_module(Arena *arena, IrModule *module, const CheckSettings *settings, Results *results) {
    Program *program = program_build(module, &settings->selection);
    Reporter reporter = {arena};
    const Rule *sorted[COUNT_OF(rules)];
    memcpy((void *)sorted, (const void *)rules, sizeof sorted);
    vector_sort((void *)sorted, COUNT_OF(rules), sizeof *sorted, compare_turns);
    // Rules that are switched off still run, so that their causes do not come back under another name.
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        reporter.rule = sorted[i];
        if (sorted[i]->check_program && string_list_contains(&settings->rules, sorted[i]->id))
            sorted[i]->check_program(&reporter, program);
        for (size_t k = 0; sorted[i]->check_kernel && k < program->kernels.count; k++)
            sorted[i]->check_kernel(&reporter, program->kernels.items[k]);
    }
    FOR_EACH (finding, reporter.findings)
        if (string_list_contains(&settings->rules, (*finding)->rule))
            PUSH(arena, results->findings, **finding);
    FOR_EACH (at, program->definitions) {
        const Definition *definition = *at;
        const GapList *gaps = &definition->gaps;
        add_coverage(arena, results, definition->function->name, definition->function->position,
                     gaps->count ? COVERAGE_PARTIAL : COVERAGE_FULL,
                     ledger_reason(program->arena, gaps, definition->function->position),
                     gaps->count ? gaps->items[0].cause : CAUSE_NONE, definition->is_unused);
    }
    FOR_EACH (lost, module->lost_kernels)
        add_coverage(arena, results, lost->name, lost->position, COVERAGE_SKIPPED, lost->reason ? lost->reason : "",
                     lost->cause ? lost->cause : CAUSE_PARSE_ERROR, false);
    FOR_EACH (gap, program->host_gaps)
        PUSH(arena, results->host_gaps,
             (HostGap){arena_strdup(arena, gap->position.file->path), (int)gap->position.line, gap->cause,
                       arena_strdup(arena, gap->detail)});
    program_destroy(program);
}
