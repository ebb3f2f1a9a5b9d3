// The `repro` command: builds the rules' GPU programs with nvcc, runs them and prints what each saw.
#pragma once

#include "analyzer/base/vector.h"

// `rules` holds rule ids, none for every rule. `cuda_path` is the toolkit whose nvcc to use; with NULL or "builtin",
// it is the installed toolkit's, or else the one on PATH.
// Returns the exit status: 0 if every bug was observed and every fix held; 1 if a fix failed; 2 for an unknown rule, no
// nvcc, or a program that could not be built or run; 3 if a bug was not observed or there is no GPU.
int repro_command(Arena *arena, const StringList *rules, const char *cuda_path);
