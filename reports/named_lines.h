// The lines that the prose of a finding's fix names, so that a report can quote them.
#pragma once

#include "reports/finding.h"

typedef VECTOR(Place) PlaceList;

// Understands "line 12", "line 12 of util.cuh" and "util.cuh:12", for the files that the finding points at. A bare line
// is in the finding's own file. Each place has only a path and a line, and is listed once.
PlaceList lines_named_by_fix(Arena *arena, const Finding *finding);
