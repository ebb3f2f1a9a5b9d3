// Terms as Z3's bit-vectors. Whatever has no exact encoding becomes an unknown, so "never" is always safe to believe.
#pragma once

#include "analyzer/model/machine/machine.h"

#include <z3.h>

typedef enum UnknownKind {
    UNKNOWN_INPUT,   // term
    UNKNOWN_DATUM,   // term: a loaded value, or one that the machine makes up from such values
    UNKNOWN_OUTCOME, // term: a comparison of real numbers
    UNKNOWN_ROUND,   // loop
    UNKNOWN_THREAD,  // these four have an axis
    UNKNOWN_BLOCK,
    UNKNOWN_BLOCK_DIM,
    UNKNOWN_GRID_DIM,
} UnknownKind;

// One that a scenario can set.
typedef struct Unknown {
    UnknownKind kind;
    Z3_ast value;
    const Term *term;
    const Loop *loop;
    int axis;
} Unknown;

// Products and quotients of unknowns are what makes a question hard, so all else is a constant, as the machine has it.
typedef struct Freedom {
    Map inputs;
    TermList input_list; // the same, in the order in which they were freed
    bool block_dim, grid_dim;
} Freedom;

// Frees all that the term is computed from. Returns whether any of it was not free yet.
bool set_free(Machine *machine, Arena *arena, Freedom *freedom, Term *term);

typedef struct Encoding {
    Machine *machine;
    Arena *arena;
    Z3_context context;
    VECTOR(Unknown) unknowns;
    VECTOR(Z3_ast) facts; // true of every launch
    Map encoded, unknown_of;
    int size;
    int adders; // of one bit each, about, in the circuits for its products and quotients
    const Freedom *freedom;
    // While this is set, that loop is in the given round, and what it loads is loaded again.
    const Loop *fixed_loop;
    int fixed_round;
    bool is_other_thread; // while set, the thread's index is a second unknown; what is loaded stays the same
} Encoding;

// Every value has 64 bits, extended as the machine holds it.
Z3_ast encode_number(const Encoding *encoding, int64_t number);
Z3_ast encode_truth(Encoding *encoding, const Term *condition);
Z3_ast encode_guard(Encoding *encoding, const Guard *guard, const Guard *end);
Z3_ast encode_builtin(Encoding *encoding, IrBuiltin builtin, int axis);
Z3_ast encode_between(const Encoding *encoding, Z3_ast value, int64_t least, int64_t most);
