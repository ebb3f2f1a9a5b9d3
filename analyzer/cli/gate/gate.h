// Decides which findings a run shows: all but the suppressed ones, those in the baseline and those that the base
// revision has too. The check command calls, in this order:
//
//     gate_open                        before any analysis, so that a bad baseline or revision costs no time
//     gate_keep_affected               for --changed
//     gate_identify                    on the merged findings; the store records what is left after it
//     gate_hide_known                  then output_write (reports/output.h) prints what is left
//
// Problems are printed to standard error. A function that returns false or NULL asks for status 2.
#pragma once

#include "analyzer/frontend/sources/compile_database.h"
#include "reports/finding.h"

// Analyses `files` in `snapshot`, a scratch copy of the project root at another revision, quietly and without the
// database, with the run's own options and flags (paths under the root moved to the snapshot). Gives the merged
// results, whose paths are under `snapshot`.
typedef void (*SnapshotAnalysis)(void *context, const char *snapshot, const StringList *files, Results *results);

// Paths are absolute. Options that were not given are NULL.
typedef struct GateSettings {
    const char *root, *directory; // the project root and the current folder
    const char *baseline, *write_baseline, *base_revision;
    Severity failing; // the least that fails the run
    bool is_strict;
    RuleCatalogue catalogue;
    StringList rules; // the selected ids
    StringList paths; // the files and folders on the command line
    SnapshotAnalysis analyse_snapshot;
    bool (*is_excluded)(void *context, const char *path);
    StringList (*forced_includes)(void *context, const char *path); // what -include and -imacros name for a file
    void *context;
} GateSettings;

typedef struct Gate Gate;

Gate *gate_open(Arena *arena, const GateSettings *settings);

// Leaves in `files` those that differ from the base revision, or may include something that does.
bool gate_keep_affected(Gate *gate, StringList *files);

// Sorts the findings, which must hold no duplicates, gives them their ids, removes the suppressed ones and reports
// faulty suppressions. `analysed` lists the files that were checked without failure, and `project_files` everything of
// the project's that they read (ParseReport.project_files, repeats allowed).
void gate_identify(Gate *gate, const StringList *analysed, const StringList *project_files, Results *results);

// What gate_identify removed.
FindingList gate_suppressed(const Gate *gate);

// Writes the baseline if asked to, and removes the findings that a baseline or the base revision has.
bool gate_hide_known(Gate *gate, Results *results);

// The kernels that --strict fails on: those not analysed in full, unless that was so in the base revision too.
CoverageList gate_incomplete_kernels(const Gate *gate);

// For the summary: "2 suppressed, 5 in the baseline", or "" if nothing was hidden.
const char *gate_summary(const Gate *gate);

// For --with-includers, which the pre-commit hooks pass. Returns `files` (absolute) with the project's CUDA files that
// include any of them added, and without the headers that hold no CUDA code themselves. The result may be empty, which
// is no error. Call it before the excludes are applied. The database may be NULL.
StringList gate_add_includers(Arena *arena, const char *root, const CompileDatabase *database, const StringList *files);
