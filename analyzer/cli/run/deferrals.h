// With no target given, a kernel that has code only for another target is checked under that one, in a unit of its own.
#pragma once

#include "analyzer/cli/run/unit.h"

// Adds a unit for each target to which `unit` left kernels. `origin` is the place of the file's first unit.
void deferrals_plan(Arena *arena, const Unit *unit, size_t origin, UnitList *later);
// Puts what a later unit found in the place of what the file's first unit says of those kernels.
void deferrals_fold(Arena *arena, Unit *first, const Unit *later);
