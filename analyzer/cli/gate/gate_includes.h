// Which of a project's files include which, read from the text of their #include lines. No flags are needed, at the
// price of erring towards too many: every #if branch counts, and so does every file that a name could mean.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/base/text.h"

typedef struct IncludeGraph {
    Arena *arena;
    Map includers_by_path; // of StringList
} IncludeGraph;

// The files under `root` that git tracks, or all that are not hidden where there is no git. Absolute.
StringList project_tracked_files(Arena *arena, const char *root);

// Follows the includes of the .cu and .cuh files among `files`. Other files are read only if those reach them.
IncludeGraph include_graph_build(Arena *arena, const StringList *files);

// The .cu and .cuh files that include `path`, directly or not.
StringList include_graph_includers(const IncludeGraph *graph, const char *path);

// The fields of a program's output, each of which ends with a NUL.
StringList split_at_nuls(Arena *arena, const Text *output);
bool has_cuda_suffix(const char *path);
