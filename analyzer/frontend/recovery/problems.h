// What an error says, and where.
#pragma once

#include "analyzer/frontend/parse/compiler.h"
#include "analyzer/frontend/recovery/guess.h"

// False for the errors that leave the code around them whole, among them those that nvcc would not give.
bool problem_loses_code(Sources *sources, const Problem *problem);
bool problem_names_undeclared(const Problem *problem);
// The name of the header that was not found, or NULL for another kind of problem.
const char *problem_missing_header(Arena *arena, const Problem *problem);
// The text between the first quotes that follow `mark` in a message, or NULL.
const char *problem_quotation(Arena *arena, const char *message, const char *mark);
// The token is NULL if there is none at that place, or the file is not the project's.
NameUse problem_use(Sources *sources, const char *path, unsigned offset);
