// The memory of a run: what the run itself has stored, and who has touched each word.
#pragma once

#include "analyzer/model/machine/agents.h"

typedef struct Word {
    int64_t address; // of its first byte; 0 if the slot is free
    Touch *touches;
    uint32_t written_at; // the time of the last write
    const Event *written_by;
    // The last value stored that starts in this word.
    const Event *stored_by;
    int64_t value, shadow;
    Taint taint;
    int64_t stored_at;
    int stored_size;
    bool is_free; // it was computed from made-up data, and not drawn from an atomic
    uint32_t stored_time;
    const Event *undefined_by;
    // The store that a thread would have made here, had it not returned.
    const Event *missed_store;
    int missed_thread;
    uint32_t missed_time;
} Word;

// One access by one thread.
struct Touch {
    Touch *next;
    const Event *event;
    const Block *block;
    int64_t round;
    uint64_t value; // a hash of what was stored
    Taint taint;    // of the address
    Taint control;  // of the conditions that led here
    uint32_t time, grid_phase;
    uint32_t sequence; // of an asynchronous copy
    uint32_t skew;     // the shadow address less the address
    uint32_t locks;
    int16_t thread;
    uint8_t bytes;
    bool is_unused;       // a load, whose value this thread drops
    bool is_by_everyone;  // all threads of the block store the same value here
    bool is_by_all_warps; // each warp of the block stores the same values in the same places
    bool has_value, is_value_guessed;
};

// A conflict as one run saw it.
typedef struct Collision {
    Conflict conflict;
    Witness weak[DISTANCE_COUNT]; // where the addresses agreed only under the plausible inputs
    bool needs_equal_sizes;       // which proves little unless they also agree when all sizes are equal
    bool is_data_indexed;         // or where one of them was indexed by a value from memory
    const Event *direct;          // the other, if it was not
    VECTOR(Witness) across;       // one for each pair of blocks, in a kernel with flags
} Collision;

// accesses.c
void run_access(Machine *machine, const Event *event);
// 0 if it is not known.
int64_t size_of_object(const Machine *machine, const Object *object);

// history.c
Word *find_word(Machine *machine, int64_t address, bool creates);
// A touch by the running strand, with no thread yet.
Touch begin_touch(const Machine *machine, const Event *event, Taint taint);
// About whether the thread gets there.
Doubts doubts_of_touch(const Touch *touch);
// In bytes. What an ordinary access touches beyond this is not compared.
enum { LARGEST_ACCESS = 48 << 10 };
void history_add(Machine *machine, int64_t address, int64_t size, Touch touch);
// Has an ordinary access in the running cluster touched anything near the address? `LINE` bytes share the answer.
enum { LINE = 128, TOUCHED_LINES = 1 << 15 };
bool is_line_touched(const Machine *machine, int64_t address);
// Does the block stride over as many elements as a run-time count says that there are?
bool sweeps_to_a_count(const Machine *machine, const Event *access);
// Any index into the row meets the sweep. Tested by global-race/picked_from_row.cu:
//
//     float pivot = row[column_of[blockIdx.x]];
//     for (int i = threadIdx.x; i < width; i += blockDim.x) row[i] /= pivot;
bool picks_from_swept_row(const Machine *machine, const Event *load, const Event *store);
void record_collision(Machine *machine, const Touch *earlier, const Touch *later, int64_t address);
// For what has no place in a word's history.
void record_conflict(Machine *machine, const Event *first, const Event *second, const Witness *witness);

// signals.c: locks and flags, by their addresses.
void note_lock_or_flag(Machine *machine, const Event *event, const Lanes *address);
// After a run: finds the conflicts between blocks that no chain of flags connects.
void check_signals(Machine *machine);
