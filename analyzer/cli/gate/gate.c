// The steps of the gate, in order. Suppressions, the baseline and the base revision each have a file of their own.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/path.h"
#include "analyzer/cli/console.h"
#include "reports/output.h"

bool gate_fail(const Gate *gate, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    console_problem(gate->arena, arena_vformat(gate->arena, format, arguments));
    va_end(arguments);
    return false;
}

const char *gate_shown_path(const Gate *gate, const char *path) {
    return path_inside(gate->settings.directory, path);
}

bool gate_was_analysed(const Gate *gate, const char *path) {
    return map_get_string(&gate->analysed_set, path) != NULL;
}

StringList gate_includers(Gate *gate, const char *path) {
    if (!gate->includes) {
        StringList files = project_tracked_files(gate->arena, gate->settings.root);
        string_list_extend(gate->arena, &files, &gate->project_files);
        gate->includes = NEW(gate->arena, IncludeGraph);
        *gate->includes = include_graph_build(gate->arena, &files);
    }
    return include_graph_includers(gate->includes, path);
}

bool gate_analysed_all_includers(Gate *gate, const char *path) {
    StringList includers = gate_includers(gate, path);
    FOR_EACH (includer, includers)
        if (!gate_was_analysed(gate, *includer) && !gate->settings.is_excluded(gate->settings.context, *includer))
            return false;
    return true;
}

Gate *gate_open(Arena *arena, const GateSettings *settings) {
    Gate *gate = NEW(arena, Gate);
    gate->arena = arena;
    gate->settings = *settings;
    return gate_load_baseline(gate) && gate_resolve_base(gate) ? gate : NULL;
}

void gate_identify(Gate *gate, const StringList *analysed, const StringList *project_files, Results *results) {
    Arena *arena = gate->arena;
    string_list_extend(arena, &gate->analysed, analysed);
    string_list_sort_unique(&gate->analysed);
    FOR_EACH (path, gate->analysed)
        map_put_string(arena, &gate->analysed_set, *path, *path);
    string_list_extend(arena, &gate->project_files, analysed);
    string_list_extend(arena, &gate->project_files, project_files);
    string_list_sort_unique(&gate->project_files);

    findings_identify(arena, gate->settings.root, &results->findings);
    gate_apply_suppressions(gate, results);
    // A copy, since verdicts in one person's database must not change what the baseline holds.
    FOR_EACH (finding, results->findings)
        PUSH(arena, gate->findings, *finding);
}

FindingList gate_suppressed(const Gate *gate) {
    return gate->suppressed;
}

// Keeps in `findings` those that are in `wanted`, and returns how many went.
static size_t keep_only(Arena *arena, FindingList *findings, const FindingList *wanted) {
    Map ids = {0};
    FOR_EACH (finding, *wanted)
        map_put_string(arena, &ids, finding->id, finding);
    FindingList kept = {0};
    FOR_EACH (finding, *findings)
        if (map_get_string(&ids, finding->id))
            PUSH(arena, kept, *finding);
    size_t removed = findings->count - kept.count;
    *findings = kept;
    return removed;
}

bool gate_hide_known(Gate *gate, Results *results) {
    Arena *arena = gate->arena;
    if (gate->settings.write_baseline) {
        if (!gate_write_baseline(gate))
            return false;
        gate->written_count = gate->findings.count;
        results->findings = (FindingList){0};
        return true;
    }
    FindingList unknown = findings_not_known(arena, gate->settings.root, &gate->findings, &gate->baseline);
    gate->baseline_count = keep_only(arena, &results->findings, &unknown);
    if (gate->base_commit && results->findings.count) {
        unknown = gate->findings;
        if (!gate_compare_with_base(gate, &unknown))
            return false;
        gate->base_count = keep_only(arena, &results->findings, &unknown);
    }
    return true;
}

const char *gate_summary(const Gate *gate) {
    Arena *arena = gate->arena;
    StringList parts = {0};
    if (gate->suppressed.count)
        PUSH(arena, parts, arena_format(arena, "%zu suppressed", gate->suppressed.count));
    if (gate->written_count)
        PUSH(arena, parts,
             arena_format(arena, "%zu written to %s", gate->written_count,
                          gate_shown_path(gate, gate->settings.write_baseline)));
    if (gate->baseline_count)
        PUSH(arena, parts, arena_format(arena, "%zu in the baseline", gate->baseline_count));
    if (gate->base_count)
        PUSH(arena, parts, arena_format(arena, "%zu already in %s", gate->base_count, gate->settings.base_revision));
    return output_printable(arena, string_join(arena, &parts, ", "));
}
