// The files of one unit as clang is to see them. The project's files are read ahead of clang, by following every
// #include whatever the conditions around it, so that each is decoded and respelled, and each header that is missing is
// found or stood in for, before the first parse.
#pragma once

#include "analyzer/base/source_text.h"
#include "analyzer/frontend/sources/editor.h"
#include "analyzer/frontend/sources/outline.h"
#include "analyzer/frontend/sources/search_path.h"

#include <clang-c/Index.h>

enum { DEEPEST_NESTING = 500 };

typedef struct Source Source;

typedef struct Include {
    const char *spelling;
    bool is_angled;
    bool is_leading;         // nothing but the guard and other includes comes before it
    bool is_conditional;     // under an #if other than the guard
    Source *source;          // NULL for a system header and a missing one
    const char *system_file; // the path of a system header
} Include;

struct Source {
    const char *path;       // with links resolved
    const char *found_path; // as the search spelled it; quoted includes start from its folder
    SourceText text;
    size_t size; // of the text, which is kept for a third party's file only if it was respelled
    const char *refusal;
    bool is_third_party; // under an -isystem folder: followed for its includes, and left as it is
    bool is_guarded, is_balanced, has_only_includes, may_have_kernels;
    const char *guard; // the macro of an #ifndef guard
    VECTOR(Include) includes;
    const Tokens *tokens;   // see source_tokens
    const Outline *outline; // see source_outline
};

typedef VECTOR(Source *) SourceList;
typedef VECTOR(struct CXUnsavedFile) UnsavedFiles;

typedef struct Sources {
    Arena *arena;
    SearchPath search;
    Source *main;
    const char *entry; // the file that clang is given
    Source forced;     // its includes are the -include files
    SourceList all;
    OverlayList overlays;
    size_t scanned_count;
    Map by_path;
    Map tested_macros; // from a name to the one Source whose #if tests it, or to the map itself if several do
    UnsavedFiles virtual_files;
    Map virtual_text;    // by path
    Map forwarded;       // from a spelling to the Source that the search of the project gave for it
    Map lookups;         // from a path to whether it is a file
    StringList absent;   // the paths that were tried in vain
    StringList searched; // the spellings that the search of the project found
    uint64_t embedded_hash;
} Sources;

// Returns NULL and sets *error if the main file is refused.
Sources *sources_load(Arena *arena, const ParseRequest *request, const char **error);
// These two take in what only clang could tell, such as an include whose name comes from a macro. They return true if
// another parse would now see something else.
bool sources_add_file(Sources *sources, const char *path);
bool sources_add_include(Sources *sources, Source *includer, const char *spelling);

// A line that includes an absolute path.
const char *include_directive(Arena *arena, const char *path);
void sources_add_virtual(Sources *sources, const char *path, const char *text);
// Everything that clang is to take from memory.
UnsavedFiles sources_for_clang(const Sources *sources);
// Returns NULL for a file that is not the project's.
Source *sources_project_file(const Sources *sources, const char *path);
// These are worked out when first asked for.
const Tokens *source_tokens(Sources *sources, Source *source);
const Outline *source_outline(Sources *sources, Source *source);
// Makes the editor's changes to the text. Returns false if there are none.
bool source_apply(Sources *sources, Source *source, Editor *editor);
// Whether a file may include itself, through any others.
bool source_is_cyclic(const Source *source);
