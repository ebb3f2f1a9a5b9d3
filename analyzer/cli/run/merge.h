// Folds the results of many units into one, the same whatever their order.
#pragma once

#include "analyzer/cli/run/unit.h"

// Findings with the same rule and place become the most severe of them, with the marks of all. A kernel is listed once,
// with its worst coverage; for a header's kernel, a reading of the header on its own counts only if no file that
// includes it was read. Both lists are sorted by path and line.
Results merge_results(Arena *arena, const UnitList *units);
