// From the command lines of nvcc, clang and host compilers to the few flags that change what a file means.
// Everything else is dropped, since one option that libclang does not know costs the whole unit.
#pragma once

#include "analyzer/base/text.h"
#include "analyzer/frontend/sources/target.h"

typedef struct CompilerFlags {
    // -IDIR, -DMACRO, -UMACRO and -std=X are one item each. -isystem, -iquote, -idirafter, -include and -imacros are
    // followed by their path. Paths are absolute, except a forced include that is left to the search path.
    StringList flags;
    TargetList architectures; // ascending, each once
} CompilerFlags;

// Adds what `words` hold to `flags`. Their paths are relative to `directory`. Returns NULL, or the first fault, such as
// a response file that cannot be read; the words after it are still translated.
const char *flags_translate(Arena *arena, const StringList *words, const char *directory, CompilerFlags *flags);

// Splits at blanks, with the quotes and backslashes of a POSIX shell and no expansion.
StringList flags_split(Arena *arena, const char *command);

// Both sets, such that the folders of `preferred` are searched first and its macros and standard win.
StringList flags_combine(Arena *arena, const StringList *preferred, const StringList *others);
// Moves each path under `root` to its place under `copy`, where that exists.
StringList flags_relocate(Arena *arena, const StringList *flags, const char *root, const char *copy);

// Whether it names a C++ standard, as "c++17" and "gnu++20" do.
bool flags_is_standard(const char *name);
