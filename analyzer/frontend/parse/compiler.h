// Runs libclang with the flags and in-memory files of a unit, and collects what a run read and what it complained of.
#pragma once

#include "analyzer/frontend/sources/sources.h"

typedef struct Compiler {
    Sources *sources;
    CXIndex index;
    const char *toolkit;
    StringList arguments;      // the same for every target
    const char *target_header; // to be read after the prelude and before the project's code
} Compiler;

// An error, placed in the project's code. It outlives the translation unit, and can be kept beside a precompiled
// header.
typedef struct Problem {
    const char *message;
    const char *path; // where it is, or where the macro or the system template that holds it is used
    unsigned offset;
    const char *spelled_path; // where its token is written, which may be in a macro's body or a system header
    unsigned spelled_offset;
    bool is_in_instantiation;
    unsigned root_line; // of the main file, at which the instantiations that led to it start, or else its own; or 0
} Problem;

typedef VECTOR(Problem) Problems;

typedef struct Reading {
    StringList files;      // on disk, with links resolved
    StringList user_files; // those of them that clang does not take for system headers
    Problems problems;
} Reading;

Compiler compiler_create(Sources *sources, const ParseRequest *request);
void compiler_destroy(Compiler *compiler);

// Returns NULL if there is no unit, or if a precompiled header among `extra_arguments` could not be used.
CXTranslationUnit compiler_parse(const Compiler *compiler, const char *path, const StringList *extra_arguments,
                                 unsigned options);
// Adds what the unit itself read and reported, apart from its precompiled header.
void compiler_describe(const Compiler *compiler, CXTranslationUnit unit, Reading *reading);

// Copies and disposes of a string.
const char *compiler_string(Arena *arena, CXString string);
// With links resolved; NULL for no file.
const char *compiler_file_path(Arena *arena, CXFile file);
