// From a parsed translation unit to IR.
#pragma once

#include "analyzer/ir/ir.h"

#include <clang-c/Index.h>

// Parsing and lowering agree on these names.
// A function, type or constant that recovery made up is declared in a file whose name ends with this.
#define RECOVERY_FILE_SUFFIX "cusynccheck_recovered.h"
// A variable that parsing appends to reach an explicit instantiation has a name that starts with this.
#define INSTANTIATION_PREFIX "__cusynccheck_instance_"

// An error that is left in the project's code after recovery.
typedef struct ParseError {
    CXSourceLocation location;
    const char *message;
} ParseError;

typedef VECTOR(ParseError) ParseErrorList;

typedef struct LowerRequest {
    CXTranslationUnit unit;
    // Files under this folder are IR_MODELLED. Other system headers are IR_SYSTEM, and the rest IR_PROJECT.
    const char *modelled_directory;
    ParseErrorList errors; // each makes the function around it incomplete
    const char *main_path;
    const struct CXUnsavedFile *files; // those that clang was given in memory; they must outlive the module
    size_t file_count;
    const char *project_root;   // may be NULL
    StringList include_folders; // those of -I
} LowerRequest;

// Lists the functions and leaves their bodies to ir_function_body. The unit must outlive the module.
IrModule *lower_unit(Arena *arena, const LowerRequest *request);
