// What a rule is, and how it reports.
#pragma once

#include "analyzer/model/kernel.h"
#include "reports/finding.h"

typedef struct Reporter Reporter;

typedef struct Rule {
    const char *id;
    const char *summary;
    Severity severity; // the usual one
    void (*check_kernel)(Reporter *reporter, Kernel *kernel);
    void (*check_program)(Reporter *reporter, Program *program);
} Rule;

struct Reporter {
    Arena *arena; // where findings live
    const Rule *rule;
    VECTOR(Finding *) findings;
    Map codes;                                   // for statement_at
    Map first_reports, finding_at, finding_from; // reporter.c's own
    Map tokens_of, descriptions, repeats;        // marks.c's own
};

// Starts a finding of the current rule. `subject`, such as a variable's name, goes into its id. A place is reported
// once for each rule, at its highest severity: for a repeat, the finding returned is a scratch one.
Finding *report(Reporter *reporter, Severity severity, Site site, const char *subject, const char *format, ...)
    PRINTF_LIKE(5, 6);
// The same where the fault is a caller's: the finding stands at that frame's call, which leads to the source.
Finding *report_in_caller(Reporter *reporter, Severity severity, Site source, const Frame *caller, const char *subject,
                          const char *message);
// Has the rule reported that place, perhaps in another instantiation, with at least this severity?
bool is_reported(const Reporter *reporter, const Rule *rule, Site site, Severity severity);
// Labels the finding's own place if it is `site`, and otherwise adds a related place with the calls that lead there.
void point_at(Reporter *reporter, Finding *finding, Site site, const char *format, ...) PRINTF_LIKE(4, 5);
// A finding stands at the call of a PTX wrapper. This adds the instruction, for when that is what must change.
void point_into_wrapper(Reporter *reporter, Finding *finding, Site site, const char *note);
// The sites that a finding is reported and pointed at are its marks, by which the gate tells that it has grown. A
// finding about pairs of accesses gives all of those instead, starting straight after report().
void add_pair(Reporter *reporter, Finding *finding, Severity severity, const Event *first, const Event *second);
// If the finding is about a local of the function that holds it, a new caller makes nothing new. Call it straight after
// report().
void blame_function_if_own(Reporter *reporter, Finding *finding, const IrVariable *variable);
void add_step(Reporter *reporter, Finding *finding, int actor, const Site *site, const char *format, ...)
    PRINTF_LIKE(5, 6);
const char *say(Reporter *reporter, const char *format, ...) PRINTF_LIKE(2, 3);

// wording.c

static inline Severity severity_of(const Witness *witness) {
    return verdict_of_witness(witness) == VERDICT_WARNING ? SEVERITY_WARNING : SEVERITY_NOTE;
}

// "thread 32", or "thread (0, 1) of block 3" where that says more.
const char *name_thread(Reporter *reporter, const Witness *witness, int which);
// Names the finding's two actors after the witness, and gives it the witness text with the launch and any doubt added.
void set_witness(Reporter *reporter, Finding *finding, const Witness *witness, const char *format, ...)
    PRINTF_LIKE(4, 5);
// "256 threads", or "4 blocks of 16 x 16 threads" where the witness spans blocks.
const char *name_launch(Reporter *reporter, const Witness *witness);
// "reads", "writes" or "atomically updates".
const char *verb_of(const Event *event);
// "tile[4]", where the element can be told.
const char *name_element(Reporter *reporter, const Event *event, const Witness *witness);
// Gives the finding the steps of a signal that overtakes its data.
void tell_stale_handoff(Reporter *reporter, Finding *finding, const char *data, const char *flag);
// Where a loop tests whether to end.
Site site_of_exit(const Wait *wait);

// roles.c

// "the producer (warp 0)" or "warpgroup 1" where warps do different jobs, else the thread.
const char *name_role(Reporter *reporter, const Trace *trace, const Witness *witness, int which, const Event *event);
// "'full' of stage 1", "named barrier 2".
const char *name_barrier(Reporter *reporter, const Waiter *waiter);
// " in round 5", or "" outside loops.
const char *name_round(Reporter *reporter, const Event *event, const Thread *thread);

// races.c

// Reports a group of races with their witness, steps and places. The rule adds the fix.
Finding *report_race(Reporter *reporter, const RaceGroup *group, const char *message);
