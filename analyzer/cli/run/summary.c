#include "analyzer/cli/run/summary.h"

#include "analyzer/base/map.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"
#include "analyzer/cli/console.h"
#include "reports/causes.h"

#include <ctype.h>
#include <string.h>

enum { LISTED_BY_DEFAULT = 10, REASONS_LISTED = 3, SLOWEST_LISTED = 5 };

// A text and how often it came up.
typedef struct Tally {
    const char *text;
    const void *first; // where it first came up
    size_t count;
} Tally;

typedef struct Tallies {
    VECTOR(Tally *) list;
    Map by_text;
} Tallies;

static void tally(Arena *arena, Tallies *tallies, const char *text, const void *where) {
    Tally *known = map_get_string(&tallies->by_text, text);
    if (!known) {
        known = arena_copy(arena, &(Tally){text, where}, sizeof *known);
        map_put_string(arena, &tallies->by_text, text, known);
        PUSH(arena, tallies->list, known);
    }
    known->count++;
}

static int compare_commonest_first(const void *left_tally, const void *right_tally) {
    const Tally *left = *(Tally *const *)left_tally, *right = *(Tally *const *)right_tally;
    return left->count == right->count ? strcmp(left->text, right->text) : left->count > right->count ? -1 : 1;
}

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

// A run over some of the files cannot tell which headers the others include.
static void print_unread_holders(Arena *arena, const Summary *summary) {
    StringList paths = {0};
    FOR_EACH (path, summary->inputs->holders)
        if (!string_list_contains(&summary->outcome->project_files, *path))
            PUSH(arena, paths, shown_path(summary, *path));
    size_t count = paths.count;
    paths.count = listed_count(summary, count);
    if (count && summary->options->shard_count == 1 && !summary->options->changed)
        console_line(
            arena, "%s with kernels not checked: %s%s; a header can be named, and code in a string saved as a .cu file",
            counted(arena, count, "other file"), string_join(arena, &paths, ", "), paths.count < count ? ", ..." : "");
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

// The header that most files want comes first, since its folder is the one to give first.
static void print_missing_headers(Arena *arena, const Summary *summary) {
    Tallies wanted = {0};
    FOR_EACH (unit, summary->outcome->units)
        FOR_EACH (header, unit->result.report.missing_headers)
            tally(arena, &wanted, *header, unit);
    SORT(wanted.list, compare_commonest_first);
    StringList headers = {0};
    size_t count = wanted.list.count;
    for (size_t i = 0; i < listed_count(summary, count); i++)
        PUSH(arena, headers, wanted.list.items[i]->text);
    if (count)
        console_line(arena, "headers not found: %s%s; give their folders with -I, or a compile database with -p",
                     string_join(arena, &headers, ", "),
                     headers.count < count ? arena_format(arena, " and %zu more", count - headers.count) : "");
}

static void print_kernel(Arena *arena, const Summary *summary, const KernelCoverage *kernel, size_t alike) {
    console_line(arena, "%s:%d: kernel %s is %s: %s%s", shown_path(summary, kernel->path), kernel->line, kernel->name,
                 coverage_name(kernel->coverage), kernel->reason,
                 alike ? arena_format(arena, " (and %zu more like it)", alike) : "");
}

// A reason may open with its place, as in "line 7: " or "util.cuh:7: ".
static const char *without_place(const char *reason) {
    const char *end = strstr(reason, ": ");
    return end && end > reason && isdigit((unsigned char)end[-1]) ? end + 2 : reason;
}

// One kernel stands for all that share its reason, so that the reasons worth mending first are seen.
static void print_commonest_reasons(Arena *arena, const Summary *summary, const CoverageList *kernels) {
    Tallies reasons = {0};
    FOR_EACH (kernel, *kernels)
        tally(arena, &reasons, without_place(kernel->reason), kernel);
    SORT(reasons.list, compare_commonest_first);
    size_t left = kernels->count;
    for (size_t i = 0; i < reasons.list.count && i < REASONS_LISTED; i++) {
        print_kernel(arena, summary, reasons.list.items[i]->first, reasons.list.items[i]->count - 1);
        left -= reasons.list.items[i]->count;
    }
    if (left)
        console_line(arena, "... and %zu more for other reasons", left);
}

static void print_incomplete_kernels(Arena *arena, const Summary *summary) {
    CauseGroupList groups = cause_groups(arena, &summary->shown.kernels);
    size_t total = 0;
    FOR_EACH (group, groups)
        total += group->kernels.count;
    bool lists_all = listed_count(summary, total) == total;
    FOR_EACH (group, groups) {
        console_line(arena, "%s with %s [%s]", counted(arena, group->kernels.count, "kernel"), group->info->title,
                     group->info->name);
        for (size_t i = 0; lists_all && i < group->kernels.count; i++)
            print_kernel(arena, summary, &group->kernels.items[i], 0);
        if (!lists_all)
            print_commonest_reasons(arena, summary, &group->kernels);
        console_line(arena, "hint: %s", group->info->hint);
        console_line(arena, "%s", "");
    }
    if (!lists_all)
        console_line(arena, "--verbose lists all %zu kernels that were not analysed in full", total);
}

static void print_host_gaps(Arena *arena, const Summary *summary) {
    size_t count = summary->shown.host_gaps.count;
    size_t listed = summary->options->verbose || count <= REASONS_LISTED + 1 ? count : REASONS_LISTED;
    if (!count)
        return;
    console_line(arena, "host code was not followed to its end in %s, where a race between streams may be missed",
                 counted(arena, count, "place"));
    for (size_t i = 0; i < listed; i++) {
        const HostGap *gap = &summary->shown.host_gaps.items[i];
        console_line(arena, "%s:%d: %s [%s]", shown_path(summary, gap->path), gap->line, gap->reason,
                     cause_name(gap->cause));
    }
    if (listed < count)
        console_line(arena, "... and %zu more, which --verbose lists", count - listed);
    console_line(arena, "%s", "");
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
    print_unread_holders(arena, summary);
    print_incomplete_kernels(arena, summary);
    print_host_gaps(arena, summary);
    print_missing_headers(arena, summary);
    if (!summary->options->rules.count)
        console_line(arena, "no rule is on: --ignore leaves out all that are selected");
    if (!summary->outcome->files.count) {
        bool has_reason = summary->inputs->files.count || summary->inputs->problems.count || summary->inputs->excluded;
        const char *reason = has_reason ? "" : ": no CUDA files to check";
        if (summary->inputs->unaffected && !summary->inputs->files.count)
            reason = ": no file is affected by the change";
        console_line(arena, "cusynccheck: checked %s%s", describe_files(arena, summary), reason);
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
    size_t recalled = 0;
    FOR_EACH (unit, summary->outcome->units) {
        if (unit->is_cached)
            continue;
        PUSH(arena, analysed, unit);
        parsing += unit->result.parse_microseconds;
        analysis += unit->result.analysis_microseconds;
        recalled += unit->result.kernels_recalled;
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
    console_line(arena, "kernels:   %zu not run again", recalled);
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
