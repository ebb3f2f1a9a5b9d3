#include "analyzer/cli/fix/comparison.h"

#include "analyzer/base/text.h"

#include <string.h>

static const DraftList unedited;

static bool is_same_line(const Place *before, const Place *after, const DraftList *drafts) {
    return string_equals(before->path, after->path) && before->line == drafts_origin(drafts, after->path, after->line);
}

static bool points_at(const Finding *finding, const DraftList *drafts, const Place *earlier) {
    FOR_EACH (place, finding->related)
        if (!place->is_call && is_same_line(earlier, place, drafts))
            return true;
    return is_same_line(earlier, &finding->place, drafts);
}

bool points_at_insertion(const Finding *finding, const DraftList *drafts) {
    FOR_EACH (place, finding->related)
        if (!drafts_origin(drafts, place->path, place->line))
            return true;
    return !drafts_origin(drafts, finding->place.path, finding->place.line);
}

bool is_unaltered(const Finding *before, const Finding *after, const DraftList *drafts) {
    bool is_same = before->related.count == after->related.count && string_equals(before->rule, after->rule) &&
                   is_same_line(&before->place, &after->place, drafts);
    for (size_t i = 0; is_same && i < before->related.count; i++)
        is_same = is_same_line(&before->related.items[i], &after->related.items[i], drafts);
    return is_same;
}

// From the closest to the loosest. A finding of several places may come back under the heading of another of them.
typedef enum Likeness { SAME_SUBJECT, SAME_HEADING, HEADING_MOVED, LIKENESS_COUNT } Likeness;

static bool are_alike(const Finding *before, const Finding *after, const DraftList *drafts, Likeness likeness) {
    if (!string_equals(before->rule, after->rule) || after->severity > before->severity ||
        (after->severity > SEVERITY_NOTE && points_at_insertion(after, drafts)))
        return false;
    if (likeness == HEADING_MOVED)
        return points_at(after, drafts, &before->place);
    return is_same_line(&before->place, &after->place, drafts) &&
           (likeness == SAME_HEADING || string_equals(before->anchor, after->anchor));
}

static bool is_edited(const Place *place, const DraftList *drafts) {
    const Draft *draft = drafts_find(drafts, place->path);
    return draft && (size_t)place->line - 1 < draft->lines.count && draft->lines.items[place->line - 1].is_changed;
}

// More order makes no race. A doubtful one among lines that were not edited was there before, and had been taken for a
// consequence of the finding that is now gone.
static bool is_unmasked_note(const Finding *finding, const DraftList *drafts) {
    bool is_apart = !is_edited(&finding->place, drafts);
    FOR_EACH (place, finding->related)
        is_apart &= !is_edited(place, drafts);
    return is_apart && finding->severity == SEVERITY_NOTE && string_ends_with(finding->rule, "-race");
}

static void follow_findings(Arena *arena, const FindingList *before, const FindingList *after, const DraftList *drafts,
                            Comparison *comparison) {
    const Finding **successors = comparison->successors = NEW_ARRAY(arena, const Finding *, before->count);
    const Finding **predecessors = NEW_ARRAY(arena, const Finding *, after->count);
    for (int likeness = 0; likeness < LIKENESS_COUNT; likeness++)
        for (size_t old = 0; old < before->count; old++)
            for (size_t new = 0; new < after->count && !successors[old]; new++)
                if (!predecessors[new] && are_alike(&before->items[old], &after->items[new], drafts, likeness))
                    successors[old] = &after->items[new], predecessors[new] = &before->items[old];
    for (size_t new = 0; new < after->count; new++) {
        const Finding *finding = &after->items[new];
        if (!predecessors[new] && !is_unmasked_note(finding, drafts))
            PUSH(arena, comparison->fresh, finding);
        // A finding that has only become part of another is not gone.
        for (size_t old = 0; predecessors[new] && old < before->count; old++)
            if (!successors[old] && are_alike(&before->items[old], finding, drafts, HEADING_MOVED) &&
                !points_at(predecessors[new], &unedited, &before->items[old].place))
                successors[old] = finding;
    }
}

// Reasons name lines, which edits move.
static bool equal_but_for_numbers(const char *left, const char *right) {
    for (;; left++, right++) {
        left += strspn(left, "0123456789");
        right += strspn(right, "0123456789");
        if (*left != *right || !*left)
            return *left == *right;
    }
}

static bool is_still_covered(const KernelCoverage *before, const CoverageList *kernels, const DraftList *drafts) {
    FOR_EACH (after, *kernels)
        if (string_equals(before->name, after->name) && string_equals(before->path, after->path) &&
            before->line == drafts_origin(drafts, after->path, after->line) &&
            (after->coverage < before->coverage ||
             (after->coverage == before->coverage && equal_but_for_numbers(before->reason, after->reason))))
            return true;
    return false;
}

Comparison compare_results(Arena *arena, const UnitResult *before, const UnitResult *after, const DraftList *drafts) {
    Comparison comparison = {before->failure || after->failure || after->is_cut_short ||
                             after->report.trouble > before->report.trouble};
    FOR_EACH (kernel, before->results.kernels)
        if (!is_still_covered(kernel, &after->results.kernels, drafts))
            PUSH(arena, comparison.less_covered, kernel->name);
    follow_findings(arena, &before->results.findings, &after->results.findings, drafts, &comparison);
    return comparison;
}
