// The list of what was not checked in a kernel. Coverage is computed from it alone.
#pragma once

#include "analyzer/ir/ir.h"

// Copies the gap into the arena, unless the ledger has one of the same cause on that line.
void ledger_enter(Arena *arena, GapList *ledger, Gap gap);
// The first gap with its place, as seen from the file of `home`: "line 12: ...", or "tile.cuh:12: ...".
const char *ledger_reason(Arena *arena, const GapList *ledger, IrPosition home);
