// Suppression comments: `// cusynccheck: ignore[rule-id] the reason`, beside a finding's statement or alone above it.
#pragma once

#include "reports/comments.h"
#include "reports/finding.h"
#include "reports/statements.h"

// A comment that lists several rules gives one of these for each.
typedef struct Suppression {
    int line, column;     // of the comment
    int target_line;      // the line that it stands beside or above
    LineRange lines;      // whose findings it hides: those of the statements on that line
    const char *rule;     // NULL if there is a fault
    const char *fault;    // why the comment suppresses nothing, or NULL
    const Branch *branch; // the #if branch that holds it, or NULL
    bool is_used;
} Suppression;

typedef VECTOR(Suppression) SuppressionList;

// In the order of the source, which has LF line ends.
SuppressionList suppressions_parse(Arena *arena, const char *source, const RuleCatalogue *catalogue);

// Whether one of a file's suppressions hides the rule's findings on that line. Those that do are marked as used.
bool suppressions_hide(SuppressionList *suppressions, const char *rule, int line);
