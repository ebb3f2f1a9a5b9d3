// The search of a whole project for a header that no include folder has.
#pragma once

#include "analyzer/base/map.h"

#include <stdbool.h>

// Start one with `ProjectIndex index = {root}`. With a NULL root it finds nothing.
typedef struct ProjectIndex {
    const char *root;
    bool is_indexed;
    Map files_by_name; // from a name in small letters to a StringList of paths
} ProjectIndex;

// The file that `spelling` most likely means in a file of `directory`, or NULL.
const char *project_index_find(Arena *arena, ProjectIndex *index, const char *directory, const char *spelling);
// Changes whenever a file that `spelling` could mean comes or goes.
uint64_t project_index_digest(Arena *arena, ProjectIndex *index, const char *spelling);
// Whether the folder is a package manager's, and so no part of the project.
bool holds_installed_software(const char *folder);
