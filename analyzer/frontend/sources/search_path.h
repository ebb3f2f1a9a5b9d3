// The folders in which an #include is looked for, in clang's order.
#pragma once

#include "analyzer/frontend/frontend.h"
#include "analyzer/frontend/sources/project_index.h"

// The embedded headers and the files that parsing makes up exist only in memory, under this folder.
#define VIRTUAL_ROOT "/cusynccheck-headers/"
#define MODELLED_DIRECTORY VIRTUAL_ROOT "modelled"
#define BUILTIN_DIRECTORY VIRTUAL_ROOT "builtin"
#define FALLBACK_DIRECTORY VIRTUAL_ROOT "fallback"
// Holds a forwarding header for each one that was found by searching the project. Putting the header's own folder on
// the path instead would let its neighbours hide system headers.
#define FOUND_DIRECTORY VIRTUAL_ROOT "found"

#define SYSROOT_CXX_HEADERS "usr/include/c++"

typedef struct SearchPath {
    StringList quoted;       // -iquote
    StringList project;      // -I
    StringList third_party;  // -isystem
    StringList toolkit;      // the toolkit's folders, or the built-in one
    StringList standard;     // where clang looks by itself
    StringList forced_files; // -include
    StringList other_flags;
    const char *resource_directory;
    const char *sysroot; // holds the C and C++ libraries' headers in a self-contained package; else NULL
    StringList machine;  // those of `standard` that hold the machine's other libraries
    bool is_in_library;  // the file is part of CUB or libcu++, whose own headers then come before our models of them
    ProjectIndex index;
} SearchPath;

SearchPath search_path_create(Arena *arena, const ParseRequest *request);

// Adds the paths at which a new file would be found before one of the system headers among `files`.
void search_path_add_shadows(Arena *arena, const SearchPath *path, const StringList *files, StringList *absent);
