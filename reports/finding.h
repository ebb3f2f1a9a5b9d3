// What a check produces. This is all that the rules, the store and the writers share.
#pragma once

#include "analyzer/base/cause.h"
#include "reports/mark.h"

// One step of the order that goes wrong.
typedef struct Step {
    int actor; // 0 or 1
    const char *action;
    int line;         // 0 if the step has no line of its own
    const char *path; // of that line, absolute; NULL if there is none, or if an earlier release stored the step
    bool is_blocked;  // the actor waits here for ever
} Step;

// Puts `text` in the place of a span, which is counted as a Place is and may be empty. Lines of `text` end in \n,
// whatever the file uses.
typedef struct Edit {
    const char *path; // absolute
    int line, column, end_line, end_column;
    const char *text;
} Edit;

// In order of path and position, never overlapping, and all counted in the text before any of them.
typedef VECTOR(Edit) EditList;

// Edits that may mend a finding, and have not been tried yet.
typedef struct Proposal {
    EditList edits;   // in any order
    const char *fix;  // the same in words
    bool is_confined; // to the body of the finding's kernel, so that no other kernel can change
} Proposal;

typedef VECTOR(Proposal) ProposalList;

// No string is NULL; one that does not apply is "".
typedef struct Finding {
    const char *id; // 16 hex digits, given once the findings of all files are merged
    const char *rule;
    Severity severity;
    Place place;
    VECTOR(Place) related;
    const char *function; // the bare name of the function that holds `place`
    const char *kernel;   // the bare name of the kernel or host function from which it was reached
    const char *anchor;   // tells findings of a function apart without line numbers or layout; the id hashes it
    const char *message;
    const char *witness; // which threads go wrong
    const char *fix;
    const char *actors[2]; // "thread 0", "the host"
    VECTOR(Step) steps;
    EditList edits;         // that together were verified to mend it; may be empty
    ProposalList proposals; // the best first; reports do not show them
    MarkList marks;
    const char *variant; // tells apart findings that stand at one use of a macro
    // For a finding that stands at the call of a PTX wrapper: the wrapper's bare name, else NULL, and the place in it.
    const char *wrapper;
    Place in_wrapper;
    // See identity.h.
    bool follows_at_source;
    const char *source_id;
    size_t ordinal;
} Finding;

static inline const Place *finding_source(const Finding *finding) {
    return finding->wrapper ? &finding->in_wrapper : &finding->place;
}

typedef enum Coverage { COVERAGE_FULL, COVERAGE_PARTIAL, COVERAGE_SKIPPED } Coverage;

typedef struct KernelCoverage {
    const char *name;
    const char *path; // absolute
    int line;
    Coverage coverage;
    const char *reason; // "" when full
    Cause cause;        // the kind of that reason
    bool is_unused;     // the file only includes its template, and says less of it than one that instantiates it
} KernelCoverage;

// A place past which host code was not followed in full.
typedef struct HostGap {
    const char *path; // absolute
    int line;
    Cause cause;
    const char *reason;
} HostGap;

typedef VECTOR(Finding) FindingList;
typedef VECTOR(KernelCoverage) CoverageList;

// The outcome for one file, or for a whole run.
typedef struct Results {
    FindingList findings;
    CoverageList kernels;
    VECTOR(HostGap) host_gaps;
} Results;

static inline const char *severity_name(Severity severity) {
    return severity == SEVERITY_ERROR ? "error" : severity == SEVERITY_WARNING ? "warning" : "note";
}

static inline const char *coverage_name(Coverage coverage) {
    return coverage == COVERAGE_FULL ? "full" : coverage == COVERAGE_PARTIAL ? "partial" : "skipped";
}

// What the reports need to know of a rule.
typedef struct RuleInfo {
    const char *id;
    const char *summary; // one line
    Severity severity;   // the usual one
    const char *page;    // its README.md
} RuleInfo;

typedef VECTOR(RuleInfo) RuleCatalogue;
