// The findings database. A store is one transaction on one SQLite file, from store_open to store_close.
// After the first error every call does nothing and gives nothing, and store_close names that error.
// Paths are absolute here, and relative to the project root in the file.
#pragma once

#include "reports/finding.h"

#include <stdint.h>

typedef struct Store Store;

typedef enum StoreMode {
    STORE_READ,   // a missing file reads as an empty database; in a large one, only damage that is met is noticed
    STORE_WRITE,  // a missing file is created
    STORE_RECORD, // as STORE_WRITE, but a large file is searched for damage only once a run has news for it
    STORE_IMPORT, // as STORE_READ, for a file that is merged into another
} StoreMode;

// Waits for other writers. A corrupt, foreign or newer file is refused and left as it is.
Store *store_open(Arena *arena, const char *path, const char *root, StoreMode mode);
// Commits, unless there was an error. Returns NULL, or a message that names the database and the cause.
const char *store_close(Store *store);
bool store_failed(const Store *store);

// One analysis of one file. A file that was analysed for several architectures may be listed once for each.
typedef struct RecordedFile {
    const char *path;
    bool failed;
    Results results;                     // the file's own, from before the merge; they need no ids
    StringList project_files;            // ParseReport.project_files
    StringList flags;                    // ParseRequest.flags; the macros among them decide which code was active
    StringList missing_headers, remarks; // of ParseReport
    const char *failure;                 // why it failed, or NULL
    int architecture;                    // 90 for sm_90; 0 if `results` covers several
} RecordedFile;

typedef VECTOR(RecordedFile) RecordedFileList;

typedef struct NewRun {
    RecordedFileList files;
    StringList paths;                              // the files and folders that were asked for
    StringList rules;                              // the ids that were on
    FindingList findings, suppressed, in_baseline; // with their ids, and each in one list only
    const char *commit, *version;                  // the commit is "" outside git
} NewRun;

// Reads the source around the findings from disk.
void store_record(Store *store, const NewRun *run);
// `id` is that of a stored finding.
void store_triage(Store *store, const char *id, const char *verdict, const char *note);
// Adds the runs, findings and verdicts of other databases, and returns the number of runs that were new here.
size_t store_merge(Store *store, const StringList *paths);

// Consecutive lines of a file as they were when the finding was last seen.
typedef struct Excerpt {
    const char *path;
    int first_line;
    StringList lines;
} Excerpt;

typedef struct HistoryEntry {
    const char *time;   // ISO 8601, UTC
    int64_t run;        // 0 for a verdict
    const char *what;   // a status or a verdict
    const char *detail; // the run's commit, or the verdict's note
} HistoryEntry;

typedef struct StoredFinding {
    Finding finding; // without its anchor
    const char *status, *verdict, *note;
    const char *silenced_by; // "comment", "baseline" or ""
    bool outgrew_verdict;    // it was dismissed, and has gained marks since
    int64_t first_run, last_run;
    VECTOR(Excerpt) excerpts;     // around each of its places, then of the other lines that it names
    VECTOR(HistoryEntry) history; // oldest first
} StoredFinding;

typedef VECTOR(StoredFinding) StoredFindingList;

// Without a function, every path passes.
typedef struct PathFilter {
    bool (*passes)(const void *context, const char *path);
    const void *context;
} PathFilter;

// Empty lists do not filter.
typedef struct FindingQuery {
    StringList rules, statuses;
    PathFilter paths;
    bool with_hidden;
} FindingQuery;

// Sorted by place. The findings that pass but are hidden are counted in *hidden, unless the query asks for them.
StoredFindingList store_select(Store *store, const FindingQuery *query, size_t *hidden);
// Visits every finding in the order of place. Each lives in `scratch`, which lasts for that one visit.
typedef void FindingVisitor(void *context, Arena *scratch, StoredFinding *stored);
void store_visit(Store *store, FindingVisitor *visit, void *context);
// The findings whose ids start with `prefix`, sorted by place.
StoredFindingList store_findings(Store *store, const char *prefix);
// The findings that were there after run `to` and not after run `from`, without the hidden ones.
StoredFindingList store_findings_gained(Store *store, int64_t from, int64_t to);
// A SourceLineReader for one StoredFinding. Returns NULL if the line is not stored.
const char *stored_source_line(void *stored_finding, const char *path, int line);
// The ids of the findings that triage hides.
StringList store_dismissed_ids(Store *store);

typedef struct StoredRun {
    int64_t id;
    const char *time, *commit, *version;
    int64_t files, failed, findings, appeared, fixed;
} StoredRun;

typedef VECTOR(StoredRun) StoredRunList;

// Oldest first, which after a merge need not be the order of their numbers.
StoredRunList store_runs(Store *store);
// Each kernel as it was last analysed.
CoverageList store_kernels(Store *store, PathFilter paths);

typedef struct FileRemark {
    const char *path;
    const char *kind; // "failure", "missing-header" or "remark"
    const char *text;
} FileRemark;

typedef VECTOR(FileRemark) FileRemarkList;

// What the last analysis of each file had to say, sorted by path.
FileRemarkList store_remarks(Store *store);
