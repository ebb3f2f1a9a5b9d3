// Compares findings with what was seen before: in a baseline, at another revision, or by whoever gave a verdict.
#pragma once

#include "analyzer/base/map.h"
#include "reports/finding.h"

// Zeroed, it holds nothing.
typedef struct KnownFindings {
    MarkList marks;
    Map severity_by_id; // of findings that release 0.1 stored, which have no marks
    // Whether a known mark's kernel is no longer in its file, so that it may have moved to another. May be NULL.
    bool (*has_left)(void *context, const Mark *mark);
    void *context;
} KnownFindings;

void known_findings_add_id(Arena *arena, KnownFindings *known, const char *id, Severity severity);

// Sets is_known on the findings' marks that are known, and clears it on none. A mark that has become more severe is not
// known. Each known mark or id stands for one of today's, so like ones are counted.
void findings_recognise(const char *root, const FindingList *findings, const KnownFindings *known);

// Whether any of its marks is known. Changes nothing.
bool finding_shares_marks(const char *root, const Finding *finding, const KnownFindings *known);

// Whether a mark is unknown, and weighs enough to make its finding new: a doubtful pair that joins an old warning must
// not fail a run that fails only on warnings.
bool mark_is_new(const Finding *finding, const Mark *mark, Severity failing);
bool finding_is_new(const Finding *finding, Severity failing);

// If only some of the finding is new, says so in its message and points at what is.
void finding_point_at_news(Arena *arena, Finding *finding, Severity failing);
