// Asks Z3 for inputs under which a thread gets somewhere. The unknowns are the kernel's inputs, the values that it
// loads, the sizes of the launch, the thread, the block and the round of each loop. Z3 is loaded at the first question.
#pragma once

#include "analyzer/model/machine/machine.h"

// A size below this is unlucky.
enum { ORDINARY_LEAST = 128 };

typedef struct Solver Solver;

typedef enum Answer {
    ANSWER_NONE,    // the solver's budget ran out
    ANSWER_NEVER,   // no inputs do it
    ANSWER_PERHAPS, // the scenario now has inputs that should; only a run can tell, since not all is encoded
} Answer;

typedef struct Question {
    const Guard *guard;           // must hold
    const Loop *second_round;     // if given, this loop must get through two rounds
    const Guard *in_other_thread; // if given, must hold in some thread of the same block, in the same rounds
    // If given, every assertion must hold in this thread of this block.
    const Thread *asserter;
    const int64_t *asserter_block;
    const Guard *impossible; // with ANSWER_NEVER: the outermost part of the guard that already cannot hold
} Question;

Solver *solver_create(Machine *machine);
void solver_destroy(Solver *solver);
// The machine must be settled on the scenario. The answer stays as close to it as it can.
Answer solver_ask(Solver *solver, Question *question, Scenario *scenario);
// A host's condition on the size of a buffer can cost more than the whole question, and is better left to a run.
bool is_simple_condition(Arena *arena, Term *condition);
