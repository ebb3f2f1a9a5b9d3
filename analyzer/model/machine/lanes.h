// The value of a term in every thread of a block.
//
// Each value is computed twice: once from plausible inputs, which steer the run, and once from arbitrary ones, which
// give its shadow. Two addresses count as the same only if both agree, so no result rests on an unlucky stride or size.
#pragma once

#include "analyzer/model/machine/mask.h"
#include "analyzer/model/trace/trace.h"

typedef struct Machine Machine;

// What a value was computed from.
typedef uint64_t Taint;
enum {
    TAINT_DATA = 1,     // made-up contents of memory
    TAINT_GUESS = 2,    // something that was not understood
    TAINT_UNLUCKY = 4,  // an unknown that was given a small or special value
    TAINT_AXIS = 8,     // threadIdx.x; the next two bits are y and z
    TAINT_RELAYED = 64, // made-up data that each thread got from its own slot of shared memory
    TAINT_DRAWN = 128,  // the result of an atomic, which other threads cannot get too
    TAINT_FORCED = 256, // of control: an arm was entered against its condition
    TAINT_CHOSEN =
        512, // any other choice of the scenario: the block's index, an assumed size, a pointer that is not null
    TAINT_ODD = 1024,       // an input that counts or masks bits, for which no value is more ordinary than another
    TAINT_BLURRED = 2048,   // of control: data was compared with, or mixed into, something that was not understood
    TAINT_OVERRULED = 4096, // data that the run has set or passed over, though another load may still see it
    FIRST_INPUT_BIT = 13,
};
#define TAINT_INPUTS (UINT64_MAX << FIRST_INPUT_BIT)
// What makes it uncertain that threads get to where they are.
#define TAINT_DOUBTFUL ((Taint)(TAINT_GUESS | TAINT_BLURRED | TAINT_FORCED))

static inline Taint taint_of_input(int64_t number) {
    return (Taint)1 << (FIRST_INPUT_BIT + number % (64 - FIRST_INPUT_BIT));
}

// A term's value in every thread of the block.
typedef struct Lanes {
    int64_t *value;
    int64_t *shadow; // the same computation on arbitrary inputs; equals `value` where there is no difference
    int spread;      // 0 if all threads share element 0, else -1
    int capacity;
    Taint taint;
    uint64_t computed_at;
    Mask *undefined; // threads whose value came from a lane that took no part in a shuffle; usually NULL
    const Event *undefined_by;
    int64_t *storage;
    int64_t one[2];
    bool is_recalled; // a member of a stored record, which the search may not set as it sets made-up data
} Lanes;

static inline int64_t lane_value(const Lanes *lanes, int thread) {
    return lanes->value[thread & lanes->spread];
}

static inline int64_t lane_shadow(const Lanes *lanes, int thread) {
    return lanes->shadow[thread & lanes->spread];
}

// In the running strand.
const Lanes *lanes_of(Machine *machine, const Term *term);
// Where that strand keeps a result or a carried value.
Lanes *lanes_of_state(Machine *machine, const Term *term);
void lanes_forget_all(Machine *machine);
void lanes_set_uniform(Lanes *lanes, int64_t value, int64_t shadow, Taint taint);
// Makes room for a value and a shadow per thread, with what they held unchanged if `keeps`.
void lanes_spread(Machine *machine, Lanes *lanes, bool keeps);
// Gives a result or a carried value its value in the active threads.
void lanes_assign(Machine *machine, Lanes *target, const Lanes *source);
// Readies a result to be written thread by thread; NULL if nothing needs it. The end notices if it is uniform.
Lanes *result_begin(Machine *machine, const Event *event, Taint taint);
void result_end(Machine *machine, Lanes *result);
void lanes_mark_undefined(Machine *machine, Lanes *lanes, int thread, const Event *shuffle);

// inputs.c
// A member of a record that the host has put together from its own inputs is an input like any other.
static inline bool is_part_of_input(const Term *term) {
    return term->kind == TERM_PART && term->depends_on == ON_INPUT;
}
void evaluate_input(Machine *machine, const Term *input, Lanes *lanes);
bool is_warp_size(const Term *input);
int64_t make_up_data(const Machine *machine, Shape shape, int64_t address);
int64_t arbitrary_value(Shape shape, uint64_t seed);
