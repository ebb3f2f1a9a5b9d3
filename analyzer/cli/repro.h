// The `repro` command: builds the rules' GPU programs with nvcc, runs them and prints what each saw.
#pragma once

#include "analyzer/base/vector.h"

// `rules` holds rule ids, none for every rule. `cuda_path` is the toolkit whose nvcc to use; with NULL or "builtin",
// nvcc is looked for on PATH and in the usual places.
// Returns the exit status: 0 if no fixed program went wrong, 1 if one did, 2 for an unknown rule, no nvcc, or a program
// that could not be built or run.
int repro_command(Arena *arena, const StringList *rules, const char *cuda_path);
