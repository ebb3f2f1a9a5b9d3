// The findings database as the command line sees it: recording a run, and the commands that read and change it.
// Problems are printed to standard error.
#pragma once

#include "reports/output.h"
#include "reports/store/store.h"

// Paths are absolute.
typedef struct DatabaseSettings {
    const char *path;             // from --db; NULL for .cusynccheck/findings.db in the root
    const char *root, *directory; // the project root and the current folder
    RuleCatalogue catalogue;
    OutputFormat format;
    const char *output;         // from -o; NULL for standard output, or for the usual place of the report
    bool names_standard_output; // -o -
    bool color;
} DatabaseSettings;

typedef struct RecordedRun {
    RecordedFileList files;
    StringList paths;       // the files and folders on the command line, absolute
    StringList rules;       // the ids that were on
    FindingList findings;   // merged and with their ids: a copy of what gate_identify left
    FindingList suppressed; // with their ids: what gate_identify removed
    bool has_baseline;      // the findings that gate_hide_known removed are in a baseline file, not in a base revision
    bool is_quiet;
} RecordedRun;

// Stores the run in one transaction, with the time, the commit and the version. `shown` is what gate_hide_known left;
// the findings that triage hides are removed from it and counted in *triaged. Returns false, asking for status 2, if
// the run could not be stored; `shown` is still to be printed then. A read-only checkout that has no database needs
// none.
bool database_record(Arena *arena, const DatabaseSettings *settings, const RecordedRun *run, Results *shown,
                     size_t *triaged);

// Those of `shown` that triage does not hide. Stores nothing, and says nothing of a database that cannot be read.
FindingList database_unjudged(Arena *arena, const DatabaseSettings *settings, const RecordedRun *run,
                              const FindingList *shown);

// Empty lists do not filter.
typedef struct FindingFilter {
    StringList rules, paths, statuses; // --rule R, --path GLOB, --status S; each may be repeated
    bool all;                          // --all: also what is suppressed or hidden by triage
} FindingFilter;

// Each checks its own operands, as they were typed, and returns the exit status.
int database_findings(Arena *arena, const DatabaseSettings *settings, const FindingFilter *filter);
int database_show(Arena *arena, const DatabaseSettings *settings, const char *id);
// The operands are any ids and then the verdict. The filter, unless it is empty, names further findings. `note` is NULL
// without --note.
int database_triage(Arena *arena, const DatabaseSettings *settings, const StringList *operands,
                    const FindingFilter *filter, const char *note);
int database_runs(Arena *arena, const DatabaseSettings *settings);
int database_diff(Arena *arena, const DatabaseSettings *settings, const char *from, const char *to);
int database_merge(Arena *arena, const DatabaseSettings *settings, const StringList *databases);
int database_report(Arena *arena, const DatabaseSettings *settings, bool open_in_browser);
