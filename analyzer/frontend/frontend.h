// From a file and its flags to IR.
#pragma once

#include "analyzer/frontend/sources/target.h"
#include "analyzer/ir/ir.h"

// Decoded text that is read in place of a file's.
typedef struct Overlay {
    const char *path, *text;
} Overlay;

typedef VECTOR(Overlay) OverlayList;

typedef struct ParseRequest {
    const char *path; // absolute, with links resolved
    StringList flags; // already in clang's spelling, with absolute paths: -I, -isystem, -D, -U, -include, -std
    int architecture; // 90 for sm_90
    TargetVariant variant;
    TargetList other_targets;    // for which the file is checked too
    bool may_change_target;      // none was given, so a kernel may be checked under another
    const char *toolkit;         // the toolkit's root, or NULL for the built-in declarations
    const char *project_root;    // searched for headers that the flags do not find
    const char *cache_directory; // for precompiled headers; NULL keeps nothing
    size_t recovery_bytes;       // no parse after the first may take the source read by all of them past this
    bool may_take_longer;        // no time limit was given, so it grows with the headers that the file reads
    bool reads_all_instances;    // of each kernel template, however heavy its headers
    StringList instantiations;   // of kernel templates: "scale<float, 128>"
    OverlayList overlays;
} ParseRequest;

// What a unit's meaning depends on, and what the user should hear about it. It lives in the caller's arena.
typedef struct ParseReport {
    StringList files_read;      // every file on disk, those behind a precompiled header too
    StringList files_absent;    // paths at which a new file would change the unit
    StringList project_files;   // those of files_read that are the project's
    StringList missing_headers; // as spelled in the #include
    StringList remarks;         // lines for the summary, such as "all kernels are under #if USE_FAST_PATH"
    StringList searched_names;  // spellings for which project_index_digest must stay the same
    StringList instantiated;    // those of the request's instantiations that name a kernel template
    StringList searched_words;  // names that were looked for in nearby files
    uint64_t neighbours_stamp, neighbours_digest; // of those files, as neighbours.h gives them
    size_t trouble;    // grows with each error that is left, and each declaration that had to be made up
    int extra_seconds; // that its heavy headers have added to the time limit; not cached
} ParseReport;

typedef struct ParsedUnit ParsedUnit;

// Returns NULL and sets *error to the cause (without the path) if the file is refused.
ParsedUnit *frontend_parse(Arena *arena, const ParseRequest *request, ParseReport *report, const char **error);
// For a file that only lends its functions to another's module. Returns NULL if it is refused.
ParsedUnit *frontend_parse_other(Arena *arena, const ParseRequest *request, ParseReport *report);
// The module is valid until frontend_close.
IrModule *frontend_module(ParsedUnit *unit);
// Analysing the module may read other files. This comes after, and completes the report.
void frontend_finish_report(ParsedUnit *unit);
void frontend_close(ParsedUnit *unit);

// The version of the libclang in use.
const char *frontend_version(Arena *arena);
