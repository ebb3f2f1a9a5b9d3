// Stored findings and runs as text. Source is quoted from the database, never from disk.
#pragma once

#include "analyzer/cli/database/database_commands.h"

// In the format of the settings; in JSON and text with what the database knows of each finding.
void print_stored_findings(Text *text, const DatabaseSettings *settings, const StoredFindingList *findings,
                           const CoverageList *kernels);
void print_history(Text *text, const StoredFinding *stored);
// One line for each, after `mark`.
void print_finding_lines(Text *text, const DatabaseSettings *settings, char mark, const StoredFindingList *findings);
void print_runs(Text *text, const StoredRunList *runs);
