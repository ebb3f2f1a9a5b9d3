// Happens-before, as vector clocks.
//
// The run has one counter of time, which each release advances. An access is stamped with the time at which it is made,
// and is ordered before whatever a thread does once the thread's clock holds a later time for the accessing thread.
// Clocks never change, so threads that know the same share one, and a block barrier costs a single clock.
#pragma once

#include "analyzer/model/machine/lanes.h"

typedef struct Block Block;
typedef struct Clock Clock; // NULL knows nothing

// What the threads know together, with all that they have done so far.
const Clock *clock_release(Machine *machine, const Block *block, const Mask *threads);
void clock_acquire(Machine *machine, Block *block, const Mask *threads, const Clock *clock);
const Clock *join_clocks(Machine *machine, const Clock *first, const Clock *second);
// Orders all that the threads have done before all that they will do.
void synchronize(Machine *machine, const Mask *threads);
// The same, where only `waiting` go on from here.
void synchronize_with(Machine *machine, const Mask *threads, const Mask *waiting);

// The time before which the clock knows the thread's accesses.
uint32_t clock_time(const Clock *clock, const Block *block, int thread);
// The latest such time over the lanes of the thread's warp.
uint32_t clock_time_of_warp(const Clock *clock, const Block *block, int thread);

// A clock also counts milestones, which are no thread's doing: the phases of a barrier, or the start of a block.
// They spread even where accesses are not published, as through a relaxed arrival.
int new_milestone(Machine *machine);
uint32_t clock_progress(const Clock *clock, int milestone);
const Clock *clock_with_progress(Machine *machine, const Clock *clock, int milestone, uint32_t progress);
const Clock *clock_milestones_only(Machine *machine, const Clock *clock);
