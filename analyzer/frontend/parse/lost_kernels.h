// Accounts for every __global__ definition that is written in the project's files but is not in the module.
#pragma once

#include "analyzer/frontend/parse/compiler.h"

// Adds to module->lost_kernels those that an error took away. Returns a remark if the main file's kernels are all in
// inactive branches, else NULL. `arguments` are the extra ones of the parse that gave `reading`.
const char *find_lost_kernels(const Compiler *compiler, const StringList *arguments, const Reading *reading,
                              IrModule *module);
