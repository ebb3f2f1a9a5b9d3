// Finds the code that the unit's target compiles away, and a target that has it.
#pragma once

#include "analyzer/frontend/parse/skeleton.h"
#include "analyzer/ir/surroundings.h"

typedef struct OtherTargets {
    Skeleton skeleton;
    Target own;
    TargetList checked; // what these compile is checked by other units, and is no gap in this one
    Map outlines, answers;
} OtherTargets;

// See IrSurroundings.compiled_away.
IrOtherTarget other_target_of_functions(OtherTargets *targets, const IrFunctionList *functions, bool is_idle);
// A newer target that compiles the arm which opens at `hash`, if the unit's does not; else NULL.
const char *other_target_of_arm(OtherTargets *targets, const Source *source, const Token *hash);
