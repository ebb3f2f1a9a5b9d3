#include "analyzer/cli/run/deferrals.h"

// A kernel is handed on at most this often: from sm_90 to sm_90a for its body, say, and to sm_100a for a helper.
enum { MOST_DEFERRALS = 2 };

void deferrals_plan(Arena *arena, Unit *unit) {
    TargetList targets = {0};
    FOR_EACH (deferral, unit->result.deferrals)
        target_add(arena, &targets, deferral->target);
    FOR_EACH (target, targets) {
        Unit next = {unit->request, .deferrals_before = unit->deferrals_before + 1};
        next.request.architecture = target->number;
        next.request.variant = target->variant;
        next.request.other_targets = (TargetList){0};
        next.request.may_change_target = next.deferrals_before < MOST_DEFERRALS;
        FOR_EACH (deferral, unit->result.deferrals)
            if (!target_compare(deferral->target, *target))
                PUSH(arena, next.only,
                     (KernelPlace){arena_strdup(arena, deferral->kernel.path), deferral->kernel.line});
        PUSH(arena, unit->later, next);
    }
}

static void fold(Arena *arena, Unit *first, const Unit *later) {
    UnitResult *whole = &first->result;
    const UnitResult *part = &later->result;
    const char *target = target_name(arena, (Target){later->request.architecture, later->request.variant});
    if (part->failure)
        PUSH(arena, whole->report.remarks, arena_format(arena, "for %s, %s", target, part->failure));
    FOR_EACH (finding, part->results.findings)
        PUSH(arena, whole->results.findings, *finding);
    FOR_EACH (kernel, part->results.kernels)
        FOR_EACH (known, whole->results.kernels)
            if (known->line == kernel->line && string_equals(known->path, kernel->path) &&
                string_equals(known->name, kernel->name))
                *known = *kernel;
    string_list_extend(arena, &whole->report.project_files, &part->report.project_files);
    string_list_sort_unique(&whole->report.project_files);
    if (part->ir)
        whole->ir = arena_format(arena, "%s// for %s\n%s", whole->ir, target, part->ir);
    whole->report.trouble += part->report.trouble;
    string_list_extend(arena, &whole->report.remarks, &part->report.remarks);
    whole->parse_microseconds += part->parse_microseconds;
    whole->analysis_microseconds += part->analysis_microseconds;
    first->is_cached &= later->is_cached;
}

void deferrals_fold(Arena *arena, Unit *unit) {
    FOR_EACH (later, unit->later) {
        deferrals_fold(arena, later);
        fold(arena, unit, later);
    }
}
