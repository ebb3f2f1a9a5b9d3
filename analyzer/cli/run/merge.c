#include "analyzer/cli/run/merge.h"

#include <string.h>

typedef struct SeenKernel {
    KernelCoverage kernel;
    bool is_in_lone_header;
} SeenKernel;

static int compare_numbers(int left, int right) {
    return (left > right) - (left < right);
}

static int compare_texts(const char *left, const char *right) {
    return strcmp(left ? left : "", right ? right : "");
}

static int compare_identities(const Finding *left, const Finding *right) {
    int order = place_compare(&left->place, &right->place);
    order = order ? order : strcmp(left->rule, right->rule);
    return order ? order : compare_texts(left->variant, right->variant);
}

// Among equally severe ones, what they say decides rather than which file they came through.
static int compare_findings(const void *left_pointer, const void *right_pointer) {
    const Finding *left = *(const Finding *const *)left_pointer, *right = *(const Finding *const *)right_pointer;
    int order = compare_identities(left, right);
    order = order ? order : compare_numbers((int)right->severity, (int)left->severity);
    order = order ? order : compare_numbers(left->follows_at_source, right->follows_at_source);
    order = order ? order : compare_texts(left->anchor, right->anchor);
    order = order ? order : compare_texts(left->kernel, right->kernel);
    order = order ? order : compare_texts(left->message, right->message);
    order = order ? order : compare_texts(left->witness, right->witness);
    order = order ? order : compare_texts(left->fix, right->fix);
    order = order ? order : compare_numbers((int)left->related.count, (int)right->related.count);
    for (size_t i = 0; !order && i < left->related.count; i++) {
        order = place_compare(&left->related.items[i], &right->related.items[i]);
        order = order ? order : compare_texts(left->related.items[i].note, right->related.items[i].note);
    }
    return order;
}

static int compare_kernel_identities(const KernelCoverage *left, const KernelCoverage *right) {
    int order = strcmp(left->path, right->path);
    order = order ? order : compare_numbers(left->line, right->line);
    return order ? order : strcmp(left->name, right->name);
}

static int compare_kernels(const void *left_pointer, const void *right_pointer) {
    const SeenKernel *left = left_pointer, *right = right_pointer;
    int order = compare_kernel_identities(&left->kernel, &right->kernel);
    order = order ? order : compare_numbers(left->kernel.is_unused, right->kernel.is_unused);
    order = order ? order : compare_numbers(left->is_in_lone_header, right->is_in_lone_header);
    order = order ? order : compare_numbers((int)right->kernel.coverage, (int)left->kernel.coverage);
    return order ? order : compare_texts(left->kernel.reason, right->kernel.reason);
}

static int compare_gap_places(const HostGap *left, const HostGap *right) {
    int order = strcmp(left->path, right->path);
    return order ? order : compare_numbers(left->line, right->line);
}

static int compare_gaps(const void *left_pointer, const void *right_pointer) {
    const HostGap *left = left_pointer, *right = right_pointer;
    int order = compare_gap_places(left, right);
    order = order ? order : compare_numbers((int)left->cause, (int)right->cause);
    return order ? order : strcmp(left->reason, right->reason);
}

// One for each line.
static void merge_host_gaps(Arena *arena, const UnitList *units, Results *merged) {
    VECTOR(HostGap) gaps = {0};
    FOR_EACH (unit, *units)
        FOR_EACH (gap, unit->result.results.host_gaps)
            PUSH(arena, gaps, *gap);
    SORT(gaps, compare_gaps);
    for (size_t i = 0; i < gaps.count; i++)
        if (!i || compare_gap_places(&gaps.items[i - 1], &gaps.items[i]))
            PUSH(arena, merged->host_gaps, gaps.items[i]);
}

Results merge_results(Arena *arena, const UnitList *units) {
    VECTOR(const Finding *) findings = {0};
    VECTOR(SeenKernel) kernels = {0};
    FOR_EACH (unit, *units) {
        const char *path = unit->request.path;
        FOR_EACH (finding, unit->result.results.findings)
            PUSH(arena, findings, finding);
        FOR_EACH (kernel, unit->result.results.kernels)
            PUSH(arena, kernels,
                 (SeenKernel){*kernel, string_equals(kernel->path, path) && !string_ends_with(path, ".cu")});
    }
    SORT(findings, compare_findings);
    SORT(kernels, compare_kernels);
    Results merged = {0};
    for (size_t i = 0; i < findings.count;) {
        Finding finding = *findings.items[i];
        finding.marks = (MarkList){0};
        for (; i < findings.count && !compare_identities(&finding, findings.items[i]); i++)
            FOR_EACH (mark, findings.items[i]->marks)
                PUSH(arena, finding.marks, *mark);
        marks_sort_unique(&finding.marks);
        PUSH(arena, merged.findings, finding);
    }
    for (size_t i = 0; i < kernels.count; i++)
        if (!i || compare_kernel_identities(&kernels.items[i - 1].kernel, &kernels.items[i].kernel))
            PUSH(arena, merged.kernels, kernels.items[i].kernel);
    merge_host_gaps(arena, units, &merged);
    return merged;
}
