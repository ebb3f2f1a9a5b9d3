// Tries the proposals of findings, by analysing the edited text.
#pragma once

#include "analyzer/cli/fix/workspace.h"

typedef enum VerifyGoal {
    // Edits for as many findings as the budget allows. Each finding's are good by themselves.
    VERIFY_EACH,
    // Edits that can all be made at once, and that harm none of the files that read what they change.
    VERIFY_TOGETHER,
} VerifyGoal;

// Gives each finding for which some proposal holds its `edits`, counted in the workspace's current text, and its `fix`.
void verify_proposals(Workspace *workspace, VerifyGoal goal, FindingList *findings);
