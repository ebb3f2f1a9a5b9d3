// The GPU architecture that a file is compiled for.
#pragma once

#include "analyzer/base/vector.h"

#include <stdbool.h>

// Each has the features of the one before: sm_100, sm_100f, sm_100a.
typedef enum TargetVariant { TARGET_PORTABLE, TARGET_FAMILY, TARGET_SPECIFIC } TargetVariant;

typedef struct Target {
    int number; // 90 for sm_90
    TargetVariant variant;
} Target;

typedef VECTOR(Target) TargetList;

// Takes "sm_90", "sm_90a", "compute_100f" or "90". The number is 0 for anything else.
Target target_parse(const char *name);
const char *target_name(Arena *arena, Target target);
// By number, then by variant.
int target_compare(Target left, Target right);
// Keeps the list ascending, with each target once.
void target_add(Arena *arena, TargetList *list, Target target);
// A header that defines what nvcc does for the target, unless `flags` do.
const char *target_macros(Arena *arena, Target target, const StringList *flags);
