// The list of what was not checked in a kernel. Coverage is computed from it alone.
#pragma once

#include "analyzer/model/machine/sightings.h"

// How each event ends. What is not modelled never became an event, and is entered when the trace is built.
typedef enum Standing {
    STANDING_HARMLESS, // it cannot matter, as a read of memory that the kernel never writes
    STANDING_CHECKED,
    STANDING_DEAD,
    STANDING_UNREACHED,
    STANDING_ADDRESS_UNKNOWN,
} Standing;

Standing standing_of(const Event *event, const Reach *reach);
void ledger_enter_events(Arena *arena, GapList *ledger, const Trace *trace, const Sightings *seen);
// For a kernel that may start early: the tensor copies that do not wait for the kernel before it.
void ledger_enter_early_copies(Arena *arena, GapList *ledger, const Trace *trace, const Sightings *seen);
// Copies the gap into the arena, unless the ledger has one of the same cause on that line.
void ledger_enter(Arena *arena, GapList *ledger, Gap gap);
// The first gap with its place, as seen from the file of `home`: "line 12: ...", or "tile.cuh:12: ...".
const char *ledger_reason(Arena *arena, const GapList *ledger, IrPosition home);
