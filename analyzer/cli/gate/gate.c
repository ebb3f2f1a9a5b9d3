// The steps of the gate, in order. Suppressions, the baseline and the base revision each have a file of their own.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/definitions.h"
#include "analyzer/base/path.h"
#include "analyzer/base/source_text.h"
#include "analyzer/cli/console.h"
#include "reports/identity.h"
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
        *gate->includes = include_graph_build(gate->arena, &files, &gate->analysed);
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

bool gate_file_defines(Gate *gate, const char *path, const char *name) {
    Tokens *tokens = map_get_string(&gate->tokens_of, path);
    if (!tokens) {
        SourceText source;
        if (source_text_read(gate->arena, path, &source))
            source = (SourceText){""};
        tokens = NEW(gate->arena, Tokens);
        *tokens = tokens_read(gate->arena, source.bytes, source.length);
        map_put_string(gate->arena, &gate->tokens_of, path, tokens);
    }
    return definitions_count(tokens, mark_bare_name(name)) > 0;
}

bool gate_kernel_has_left(Gate *gate, const char *path, const char *name) {
    // The text does not show a kernel that a macro defines.
    FOR_EACH (kernel, gate->kernels)
        if (string_equals(kernel->name, mark_bare_name(name)) && string_equals(kernel->path, path))
            return false;
    return !gate_file_defines(gate, path, name);
}

static bool mark_has_left(void *gate, const Mark *mark) {
    return gate_kernel_has_left(gate, mark->kernel_path, mark->kernel);
}

KnownFindings gate_nothing_known(Gate *gate) {
    return (KnownFindings){.has_left = mark_has_left, .context = gate};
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
    gate->findings = results->findings;
    gate->kernels = results->kernels;
    FOR_EACH (kernel, gate->kernels)
        if (gate->settings.is_strict && kernel->coverage != COVERAGE_FULL)
            PUSH(arena, gate->incomplete_kernels, *kernel);
}

FindingList gate_suppressed(const Gate *gate) {
    return gate->suppressed;
}

CoverageList gate_incomplete_kernels(const Gate *gate) {
    return gate->incomplete_kernels;
}

static FindingList new_findings(const Gate *gate) {
    FindingList findings = {0};
    FOR_EACH (finding, gate->findings)
        if (finding_is_new(finding, gate->settings.failing))
            PUSH(gate->arena, findings, *finding);
    return findings;
}

bool gate_hide_known(Gate *gate, Results *results) {
    if (gate->settings.write_baseline) {
        if (!gate_write_baseline(gate))
            return false;
        gate->written_count = gate->findings.count;
        results->findings = (FindingList){0};
        return true;
    }
    findings_recognise(gate->settings.root, &gate->findings, &gate->baseline);
    gate->baseline_count = gate->findings.count - new_findings(gate).count;
    bool is_compared = !gate->base_commit || gate_compare_with_base(gate);
    results->findings = new_findings(gate);
    gate->base_count = gate->findings.count - gate->baseline_count - results->findings.count;
    FOR_EACH (finding, gate->outgrown)
        PUSH(gate->arena, results->findings, *finding);
    findings_sort(&results->findings);
    FOR_EACH (finding, results->findings)
        finding_point_at_news(gate->arena, finding, gate->settings.failing);
    return is_compared;
}

const char *gate_summary(const Gate *gate) {
    Arena *arena = gate->arena;
    StringList parts = {0};
    if (gate->suppressed.count > gate->outgrown.count)
        PUSH(arena, parts, arena_format(arena, "%zu suppressed", gate->suppressed.count - gate->outgrown.count));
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
