// Reads the project's source for a run that is being recorded, each file once.
#pragma once

#include "analyzer/base/map.h"
#include "reports/store/store.h"

// Start one with `SourceFiles files = {.arena = arena}`.
typedef struct SourceFiles {
    Arena *arena;
    Map by_path;
} SourceFiles;

// A hash of the file's bytes; 0 if it cannot be read.
int64_t source_digest(SourceFiles *files, const char *path);
// The lines around a place, each with its line end, starting at *first_line. Very long lines are cut.
const char *source_around(SourceFiles *files, const Place *place, int *first_line);
// Whether source_around holds that line.
bool source_around_holds(const Place *place, const char *path, int line);
// One line with its line end, or "" if there is none.
const char *source_line(SourceFiles *files, const char *path, int line);
// Whether the text defines or declares a __global__ function of this name outside comments, whatever #if surrounds it.
bool source_names_kernel(SourceFiles *files, const char *path, const char *name);
