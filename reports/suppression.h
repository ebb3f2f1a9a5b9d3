// Suppression comments: `// cusynccheck: ignore[rule-id] the reason`, on a finding's line or alone on the line above.
#pragma once

#include "reports/comments.h"
#include "reports/finding.h"

// A comment that lists several rules gives one of these for each.
typedef struct Suppression {
    int line, column;     // of the comment
    int target_line;      // the line whose findings it hides
    const char *rule;     // NULL if there is a fault
    const char *fault;    // why the comment suppresses nothing, or NULL
    const Branch *branch; // the #if branch that holds it, or NULL
    bool is_used;
} Suppression;

typedef VECTOR(Suppression) SuppressionList;

// In the order of the source, which has LF line ends.
SuppressionList suppressions_parse(Arena *arena, const char *source, const RuleCatalogue *catalogue);

// Whether one of the suppressions of the finding's file hides it. Those that do are marked as used.
bool suppressions_hide(SuppressionList *suppressions, const Finding *finding);
