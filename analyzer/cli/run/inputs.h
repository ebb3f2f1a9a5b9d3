// From the paths on the command line to the files that this run checks.
#pragma once

#include "analyzer/cli/options/options.h"
#include "analyzer/frontend/sources/compile_database.h"

typedef struct Inputs {
    StringList paths;   // the files and folders that were named, absolute
    StringList files;   // with links resolved, sorted, each once
    StringList holders; // other files under those folders that hold kernels, such as headers and templates of code
    size_t excluded;
    size_t unaffected;   // taken out of `files` by --changed
    StringList problems; // sorted lines of the form "path: cause"
} Inputs;

// The database may be NULL.
Inputs inputs_collect(Arena *arena, const Options *options, const CompileDatabase *database);
bool inputs_is_excluded(Arena *arena, const Options *options, const char *path);

// Whether an absolute glob matches the path or a folder above it.
bool glob_matches(Arena *arena, const char *glob, const char *path);
