// Turns the conflicts that a simulation saw into races: those that nothing protects, gathered by their cause.
#pragma once

#include "analyzer/model/sync/sync.h"
#include "analyzer/model/verdict/table.h"

static inline Verdict verdict_of_witness(const Witness *witness) {
    return witness->is_seen ? verdict_of(witness->doubts) : VERDICT_SILENT;
}

// The strongest sighting of a conflict that no lock or flag protects.
typedef struct Race {
    const Event *first, *second;
    Distance distance;
    const Witness *witness;
} Race;

typedef VECTOR(Race) RaceList;

// Races that one change would mend. The first is the one to tell.
typedef struct RaceGroup {
    RaceList races;
    bool is_within_warps; // the two threads were always in one warp
} RaceGroup;

typedef VECTOR(RaceGroup) RaceGroups;

// Leaves out benign races, and those with an event that a finding has explained.
RaceList races_in(const Kernel *kernel, Space space);
RaceGroups group_races(const Kernel *kernel, const RaceList *races);
// Marks as explained the global stores that the racing read steers, by their address or by their condition.
void explain_uses_of_reads(Kernel *kernel, const Race *race);
// Do both threads of the race go on to the write? Otherwise one only reads, and no update is lost.
bool both_reach_write(const Kernel *kernel, const Event *read, const Event *write);
// Did the later access happen in a later round of a loop than the earlier?
bool race_crosses_rounds(const Race *race);
