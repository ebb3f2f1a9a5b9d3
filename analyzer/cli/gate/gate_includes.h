// Which of a project's files include which, read from the text of their #include lines. No flags are needed, at the
// price of erring towards too many: every #if branch counts, and so does every file that a name could mean.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/base/text.h"

typedef struct IncludeGraph {
    Arena *arena;
    Map includers_by_path; // of StringList
    StringList files;      // all that were read
    Map is_checked;        // the roots, and the files that a folder stands for
} IncludeGraph;

// The files under `root` that git tracks, those of submodules too, or all that are not hidden where there is no git.
// Absolute.
StringList project_tracked_files(Arena *arena, const char *root);

// Follows the includes of `roots`, which may be NULL, and of those among `files` that are CUDA by name or hold
// kernels to check. Other files are read only if those reach them. One that has been deleted can still be included.
IncludeGraph include_graph_build(Arena *arena, const StringList *files, const StringList *roots);

// `paths`, and the files of any kind that include one of them, directly or not.
StringList include_graph_reaching(const IncludeGraph *graph, const StringList *paths);

// The roots and CUDA files that include `path`, directly or not.
StringList include_graph_includers(const IncludeGraph *graph, const char *path);

// The fields of a program's output, each of which ends with a NUL.
StringList split_at_nuls(Arena *arena, const Text *output);
bool has_cuda_suffix(const char *path);
// Whether the name is one that C, C++ or CUDA code may have.
bool has_source_suffix(const char *path);
