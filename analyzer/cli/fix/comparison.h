// What edits did to the result of a file.
#pragma once

#include "analyzer/cli/fix/draft.h"
#include "analyzer/cli/run/unit.h"

typedef VECTOR(const Finding *) FindingRefs;

typedef struct Comparison {
    bool is_broken; // the analysis did not finish, or the code has errors or unknown names that it did not have
    StringList less_covered;    // the names of kernels that are no longer analysed as fully
    const Finding **successors; // for each earlier finding, what it has become; NULL if it is gone
    FindingRefs fresh;          // findings that the edits may have brought, or that are graver than they were
} Comparison;

// `drafts` are the edited files from which `after` came.
Comparison compare_results(Arena *arena, const UnitResult *before, const UnitResult *after, const DraftList *drafts);
// Does the finding point at a line that the edits inserted?
bool points_at_insertion(const Finding *finding, const DraftList *drafts);
// Do the two point at just the same lines?
bool is_unaltered(const Finding *before, const Finding *after, const DraftList *drafts);
