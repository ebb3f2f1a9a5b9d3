// Applies suppression comments. One is called unused only where the run would have seen its finding: a person who
// deletes it on our word must not get the finding back from a run with other rules, files or macros.
#include "analyzer/cli/gate/gate_state.h"

#include "analyzer/base/source_text.h"
#include "analyzer/cli/console.h"
#include "reports/suppression.h"

static SuppressionList *suppressions_of(const Gate *gate, Map *cache, const char *path) {
    SuppressionList *suppressions = map_get_string(cache, path);
    if (suppressions)
        return suppressions;
    suppressions = NEW(gate->arena, SuppressionList);
    map_put_string(gate->arena, cache, path, suppressions);
    Arena *scratch = arena_create();
    SourceText source;
    if (!source_text_read(scratch, path, &source))
        *suppressions = suppressions_parse(gate->arena, source.bytes, &gate->settings.catalogue);
    arena_destroy(scratch);
    return suppressions;
}

static bool has_comment(const Gate *gate, Map *cache, const char *rule, const Place *place) {
    return suppressions_hide(suppressions_of(gate, cache, place->path), rule, place->line);
}

// A comment inside a PTX wrapper hides the findings at all its calls.
bool gate_is_suppressed(const Gate *gate, Map *cache, const Finding *finding) {
    bool is_hidden_at_source = has_comment(gate, cache, finding->rule, finding_source(finding));
    return has_comment(gate, cache, finding->rule, &finding->place) || is_hidden_at_source;
}

static void accept_commented_marks(const Gate *gate, Map *cache, const Finding *finding) {
    bool covers_all = finding->wrapper && has_comment(gate, cache, finding->rule, &finding->in_wrapper);
    FOR_EACH (mark, finding->marks) {
        bool is_at_first = has_comment(gate, cache, finding->rule, &mark->first);
        mark->is_known = has_comment(gate, cache, finding->rule, &mark->second) || is_at_first || covers_all;
    }
}

static bool is_in_branch(const Branch *branch, const char *branch_path, const char *path, int line) {
    return line > branch->first_line && line < branch->last_line && string_equals(path, branch_path);
}

// A branch of an #if is known to be compiled if a kernel or a finding is in it.
static bool is_known_active(const Results *results, const char *path, const Branch *branch) {
    if (!branch)
        return true;
    FOR_EACH (kernel, results->kernels)
        if (is_in_branch(branch, path, kernel->path, kernel->line))
            return true;
    FOR_EACH (finding, results->findings)
        if (is_in_branch(branch, path, finding->place.path, finding->place.line))
            return true;
    return false;
}

// Whether all kernels that could lead into the file were analysed in full.
static bool was_seen_in_full(Gate *gate, const Results *results, const char *path) {
    StringList includers = gate_includers(gate, path);
    FOR_EACH (kernel, results->kernels)
        if (kernel->coverage != COVERAGE_FULL &&
            (string_equals(kernel->path, path) || string_list_contains(&includers, kernel->path)))
            return false;
    return gate_analysed_all_includers(gate, path);
}

static const char *complaint(Gate *gate, const Results *results, const char *path, const Suppression *suppression) {
    if (suppression->fault)
        return suppression->fault;
    if (suppression->is_used || !string_list_contains(&gate->settings.rules, suppression->rule) ||
        !is_known_active(results, path, suppression->branch) || !was_seen_in_full(gate, results, path))
        return NULL;
    return arena_format(gate->arena, "unused suppression: line %d has no %s finding to suppress",
                        suppression->target_line, suppression->rule);
}

void gate_apply_suppressions(Gate *gate, Results *results) {
    Arena *arena = gate->arena;
    Map cache = {0};
    FindingList kept = {0};
    FOR_EACH (finding, results->findings) {
        if (gate_is_suppressed(gate, &cache, finding))
            PUSH(arena, gate->suppressed, *finding);
        else
            PUSH(arena, kept, *finding);
    }
    FOR_EACH (finding, gate->suppressed)
        accept_commented_marks(gate, &cache, finding);
    FOR_EACH (path, gate->project_files) {
        const SuppressionList *suppressions = suppressions_of(gate, &cache, *path);
        FOR_EACH (suppression, *suppressions) {
            const char *message = complaint(gate, results, *path, suppression);
            if (message)
                console_line(arena, "%s:%d:%d: warning: %s", gate_shown_path(gate, *path), suppression->line,
                             suppression->column, message);
        }
    }
    results->findings = kept;
}
