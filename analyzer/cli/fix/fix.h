// Verified edits, as the `check` command sees them. `shown` are the findings that the user is to hear of: nothing is
// spent on the others.
#pragma once

#include "analyzer/cli/run/check.h"

#include <time.h>

// Copies of the findings that deserve edits, with those that could be verified.
FindingList fix_verify(Arena *arena, const Options *options, const CheckOutcome *outcome, const FindingList *shown);
// Gives their edits to other copies of the same findings.
void fix_hand_on(Arena *arena, const FindingList *verified, FindingList *copies);

typedef struct Fixing {
    size_t saved_files;
    bool has_error; // a file had to be left alone, or the diff could not be written
} Fixing;

// Edits in memory until no finding has an edit left. Then saves the files or, for --diff, prints the changes, and says
// what it did on standard error.
Fixing fix_findings(Arena *arena, const Options *options, const CheckOutcome *outcome, const FindingList *shown,
                    struct timespec run_began);
