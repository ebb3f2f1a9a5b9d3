// Takes a file's flags from compile_commands.json.
#pragma once

#include "analyzer/frontend/sources/flags.h"

typedef struct CompileDatabase CompileDatabase;

typedef struct CompileCommand {
    CompilerFlags flags;
    const char *fault; // NULL, or why some flags may be missing
} CompileCommand;

typedef VECTOR(CompileCommand) CompileCommandList;

// The database in the root or its build/ folder, or NULL.
const char *compile_database_find(Arena *arena, const char *root);
// Returns NULL and sets *error to a message that opens with the path.
CompileDatabase *compile_database_load(Arena *arena, const char *path, const char **error);
// Moves a database that was made at another path, as in a container, onto the checkout at `root`. Returns NULL, or what
// the user should know: that it was moved, or that it lists no CUDA file that exists.
const char *compile_database_fit(CompileDatabase *database, const char *root);
size_t compile_database_size(const CompileDatabase *database);

// The different ways in which the file is compiled. One that is not listed borrows the command of a file that includes
// it, else that of the nearest CUDA file. Empty if there is neither. `path` has its links resolved.
CompileCommandList compile_database_commands(CompileDatabase *database, const char *path);
// Whether the database builds the file as CUDA, whatever its suffix. `path` has its links resolved.
bool compile_database_builds_as_cuda(const CompileDatabase *database, const char *path);
