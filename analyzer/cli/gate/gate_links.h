// A file's check reads more than it includes: the __device__ functions that it calls in other .cu files, and the code
// in other files that leads to its launches (frontend/link.h). This follows both by name, erring towards too many
// files.
#pragma once

#include "analyzer/cli/gate/gate_includes.h"

typedef struct Links Links;

Links *links_create(Arena *arena);
// Reads the functions of a text. A path may be given two, such as today's and an earlier one.
void links_add(Links *links, const char *path, const char *text, size_t length);

// The files that use a __device__ function which one of the .cu files among `paths` defines for others.
StringList links_device_users(const Links *links, const StringList *paths);
// The files, other than headers, with a function that code in `paths` calls, perhaps through others, and that leads to
// device code.
StringList links_callees(const Links *links, const IncludeGraph *graph, const StringList *paths);
