// A run in the form in which it is stored: grouped by checked file, and named by hashes of its content.
#pragma once

#include "reports/store/store_source.h"

typedef struct ScanFinding {
    const Finding *finding;
    const char *silenced_by; // "comment", "baseline" or NULL
    int64_t digest;          // of all that describes it, the source included
    bool is_sighted;
} ScanFinding;

typedef struct Sighting {
    const char *id, *kernel;
} Sighting;

typedef struct Analysis {
    int64_t id;
    const char *path;
    int64_t variant;
    bool failed;
    StringList reads;
    CoverageList kernels;
    FileRemarkList remarks;
    VECTOR(Sighting) sightings;
} Analysis;

typedef struct DeletedFile {
    const char *path;
    bool was_looked_for;
} DeletedFile;

typedef struct Scan {
    Arena *arena;
    const char *root;
    SourceFiles sources;
    const NewRun *run;
    VECTOR(ScanFinding) findings;
    VECTOR(Analysis) analyses;
    StringList reads; // of all analyses, each once
    // What the database knows and the run did not meet. The store fills these in before it asks for the id.
    VECTOR(DeletedFile) deleted_files;
    CoverageList inactive_kernels;
} Scan;

Scan scan_of_run(Arena *arena, const char *root, const NewRun *run);
int64_t scan_id(Scan *scan);
// The key of a file, which is the same in any clone.
int64_t scan_file_id(const Scan *scan, const char *path);
