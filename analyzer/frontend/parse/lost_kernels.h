// Accounts for every __global__ definition that is written in the project's files but is not in the module.
#pragma once

#include "analyzer/frontend/parse/other_targets.h"

// Adds to module->lost_kernels those that an error took away, and unless `targets` is NULL, those of the main file that
// only a newer target compiles. Returns a remark if the main file's kernels are all in inactive branches, else NULL.
// `arguments` are the extra ones of the parse that gave `reading`.
const char *find_lost_kernels(const Compiler *compiler, const StringList *arguments, const Reading *reading,
                              OtherTargets *targets, IrModule *module);
