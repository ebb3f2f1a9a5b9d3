// With no target given, a kernel that has code only for another target is checked under that one, in a unit of its own.
#pragma once

#include "analyzer/cli/run/unit.h"

// Gives the unit a later one for each target to which it left kernels.
void deferrals_plan(Arena *arena, Unit *unit);
// Puts what the later units found in the place of what this one says of those kernels.
void deferrals_fold(Arena *arena, Unit *unit);
