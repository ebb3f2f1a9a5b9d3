#include "analyzer/cli/run/summary.h"

#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/console.h"

#include <string.h>

enum { LISTED_BY_DEFAULT = 10, SLOWEST_LISTED = 5 };

typedef struct Remedy {
    const char *symptom; // a piece of a kernel's reason
    const char *advice;
} Remedy;

#define ADVICE_ON_NAMES "unknown names come from missing headers or macros: give the build's -I and -D flags, or -p"

static const Remedy remedies[] = {
    {"unknown type", ADVICE_ON_NAMES},
    {"undeclared", ADVICE_ON_NAMES},
    {"is not defined", ADVICE_ON_NAMES},
    {"no template named", ADVICE_ON_NAMES},
    {"not found", ADVICE_ON_NAMES},
    {"C++2", "the code may need a newer standard: try --std c++20"},
    {"is not visible", "to follow a call into another file, read that file too: -- -include FILE"},
    {"too large to simulate", "a known launch shape leaves less to explore: try --block-dim"},
};

static const char *counted(Arena *arena, size_t count, const char *noun) {
    return arena_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *shown_path(const Summary *summary, const char *path) {
    return path_inside(summary->options->working_directory, path);
}

static size_t listed_count(const Summary *summary, size_t count) {
    bool lists_all = summary->options->verbose || summary->options->strict || count <= LISTED_BY_DEFAULT + 1;
    return lists_all ? count : LISTED_BY_DEFAULT;
}

static void print_lines(Arena *arena, const Summary *summary, const StringList *lines) {
    size_t listed = listed_count(summary, lines->count);
    for (size_t i = 0; i < listed; i++)
        console_line(arena, "%s", lines->items[i]);
    if (listed < lines->count)
        console_line(arena, "... and %zu more like these; --verbose lists them", lines->count - listed);
}

static void print_remarks(Arena *arena, const Summary *summary) {
    StringList lines = {0};
    FOR_EACH (unit, summary->outcome->units) {
        const char *path = shown_path(summary, unit->request.path);
        FOR_EACH (remark, unit->result.report.remarks)
            PUSH(arena, lines, arena_format(arena, "%s: %s", path, *remark));
        if (unit->flags_fault)
            PUSH(arena, lines,
                 arena_format(arena, "%s: its compile command is incomplete: %s", path, unit->flags_fault));
    }
    string_list_sort_unique(&lines);
    print_lines(arena, summary, &lines);
}

static void print_missing_headers(Arena *arena, const Summary *summary) {
    StringList headers = {0};
    FOR_EACH (unit, summary->outcome->units)
        string_list_extend(arena, &headers, &unit->result.report.missing_headers);
    string_list_sort_unique(&headers);
    size_t count = headers.count;
    headers.count = listed_count(summary, count);
    if (count)
        console_line(arena, "headers not found: %s%s; give their folders with -I, or a compile database with -p",
                     string_join(arena, &headers, ", "),
                     headers.count < count ? arena_format(arena, " and %zu more", count - headers.count) : "");
}

static void print_incomplete_kernels(Arena *arena, const Summary *summary) {
    StringList lines = {0}, advice = {0};
    FOR_EACH (kernel, summary->shown.kernels) {
        if (kernel->coverage == COVERAGE_FULL)
            continue;
        PUSH(arena, lines,
             arena_format(arena, "%s:%d: kernel %s is %s: %s", shown_path(summary, kernel->path), kernel->line,
                          kernel->name, coverage_name(kernel->coverage), kernel->reason));
        for (size_t i = 0; i < COUNT_OF(remedies); i++)
            if (strstr(kernel->reason, remedies[i].symptom))
                PUSH(arena, advice, remedies[i].advice);
    }
    print_lines(arena, summary, &lines);
    string_list_sort_unique(&advice);
    FOR_EACH (line, advice)
        console_line(arena, "hint: %s", *line);
}

static const char *describe_findings(Arena *arena, const Summary *summary) {
    size_t counts[SEVERITY_ERROR + 1] = {0};
    FOR_EACH (finding, summary->shown.findings)
        counts[finding->severity]++;
    StringList found = {0}, hidden = {0};
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        if (counts[severity])
            PUSH(arena, found, counted(arena, counts[severity], severity_name((Severity)severity)));
    if (*summary->hidden)
        PUSH(arena, hidden, summary->hidden);
    if (summary->triaged)
        PUSH(arena, hidden, arena_format(arena, "%zu hidden by triage", summary->triaged));
    return arena_format(arena, "%s%s", found.count ? string_join(arena, &found, ", ") : "no findings",
                        hidden.count ? arena_format(arena, " (%s)", string_join(arena, &hidden, ", ")) : "");
}

static const char *describe_files(Arena *arena, const Summary *summary) {
    size_t analysed = summary->outcome->files.count;
    size_t failed = summary->inputs->files.count - analysed + summary->inputs->problems.count;
    StringList others = {0};
    if (failed)
        PUSH(arena, others, arena_format(arena, "%zu could not be checked", failed));
    if (summary->inputs->excluded)
        PUSH(arena, others, arena_format(arena, "%zu excluded", summary->inputs->excluded));
    return arena_format(arena, "%s%s", counted(arena, analysed, "file"),
                        others.count ? arena_format(arena, " (%s)", string_join(arena, &others, ", ")) : "");
}

void summary_print(Arena *arena, const Summary *summary) {
    print_remarks(arena, summary);
    print_incomplete_kernels(arena, summary);
    print_missing_headers(arena, summary);
    if (!summary->options->rules.count)
        console_line(arena, "no rule is on: --ignore leaves out all that are selected");
    if (!summary->outcome->files.count) {
        bool has_reason = summary->inputs->files.count || summary->inputs->problems.count || summary->inputs->excluded;
        console_line(arena, "cusynccheck: checked %s%s", describe_files(arena, summary),
                     has_reason ? "" : ": no CUDA files to check");
        return;
    }
    size_t kernels[COVERAGE_SKIPPED + 1] = {0};
    FOR_EACH (kernel, summary->shown.kernels)
        kernels[kernel->coverage]++;
    console_line(arena, "cusynccheck: %s in %s; %s: %zu in full, %zu partial, %zu skipped",
                 describe_findings(arena, summary), describe_files(arena, summary),
                 counted(arena, summary->shown.kernels.count, "kernel"), kernels[COVERAGE_FULL],
                 kernels[COVERAGE_PARTIAL], kernels[COVERAGE_SKIPPED]);
}

static int64_t microseconds_of(const Unit *unit) {
    return unit->result.parse_microseconds + unit->result.analysis_microseconds;
}

static int compare_slowest_first(const void *left, const void *right) {
    int64_t difference = microseconds_of(*(const Unit *const *)right) - microseconds_of(*(const Unit *const *)left);
    return (difference > 0) - (difference < 0);
}

void summary_print_statistics(Arena *arena, const Summary *summary) {
    VECTOR(const Unit *) analysed = {0};
    int64_t parsing = 0, analysis = 0, peak = 0;
    FOR_EACH (unit, summary->outcome->units) {
        if (unit->is_cached)
            continue;
        PUSH(arena, analysed, unit);
        parsing += unit->result.parse_microseconds;
        analysis += unit->result.analysis_microseconds;
        peak = unit->result.peak_kibibytes > peak ? unit->result.peak_kibibytes : peak;
    }
    double now = process_clock();
    console_line(arena, "units:     %zu analysed, %zu from the cache", analysed.count,
                 summary->outcome->units.count - analysed.count);
    console_line(arena, "elapsed:   %.3f s: %.3f finding files, %.3f checking, %.3f gate, database and output",
                 now - summary->started_at, summary->collected_at - summary->started_at,
                 summary->analysed_at - summary->collected_at, now - summary->analysed_at);
    if (!analysed.count)
        return;
    console_line(arena, "processor: %.3f s parsing, %.3f s in the model and rules", (double)parsing / 1e6,
                 (double)analysis / 1e6);
    console_line(arena, "memory:    %ld MiB in the largest worker", (long)(peak >> 10));
    SORT(analysed, compare_slowest_first);
    for (size_t i = 0; i < analysed.count && (i < SLOWEST_LISTED || summary->options->verbose); i++) {
        const Unit *unit = analysed.items[i];
        console_line(arena, "%-10s %.3f s (%.3f parsing) %s for sm_%d",
                     i ? "" : "slowest:", (double)microseconds_of(unit) / 1e6,
                     (double)unit->result.parse_microseconds / 1e6, shown_path(summary, unit->request.path),
                     unit->request.architecture);
    }
}
