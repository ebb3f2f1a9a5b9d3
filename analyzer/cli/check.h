// Analyses files, each in a worker process or from the cache, and merges what they give.
#pragma once

#include "analyzer/cli/options.h"

typedef struct CheckRequest {
    const Options *options;
    // The tree that holds the files: the project root, or a copy of it with links resolved. For a copy, include paths
    // and compile commands that point into the project are moved into the copy, where it has them.
    const char *root;
    StringList files; // absolute, with links resolved
} CheckRequest;

// Something to tell the user about one file.
typedef struct FileMessage {
    const char *path;
    const char *message;
} FileMessage;

typedef VECTOR(FileMessage) FileMessageList;

// Summed over the files. Seconds are of processor time.
typedef struct CheckStatistics {
    size_t units, cached_units;
    double parse_seconds, analysis_seconds;
    long peak_memory; // KiB, of the largest worker
    const char *slowest_path;
    double slowest_seconds;
} CheckStatistics;

// Every list is sorted, and every path absolute.
typedef struct CheckOutcome {
    Results results;                 // each finding and kernel once; findings have no ids yet
    StringList files;                // the requested files that were analysed
    StringList project_files;        // those, and the project's headers that they read
    FileMessageList failures;        // files that could not be analysed, with the cause
    FileMessageList remarks;         // from the front end
    FileMessageList missing_headers; // the message is the header as spelled
    CheckStatistics statistics;
} CheckOutcome;

// Prints nothing but progress. What goes wrong is listed in `failures`.
CheckOutcome check_files(Arena *arena, const CheckRequest *request);
