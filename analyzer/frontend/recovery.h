// Turns the errors of one parse into made-up declarations for the next.
#pragma once

#include "analyzer/frontend/compiler.h"
#include "analyzer/frontend/guess.h"

typedef struct Recovery {
    Sources *sources;
    Guesses guesses;
    const char *text;   // of the header that holds the declarations, or NULL
    Map troubled_files; // the paths of the files that need that header ahead of them
    Problems doubts;    // errors that a guess has silenced, but that still keep their function from being complete
    Map undeclared;     // names that a parse has called undeclared
} Recovery;

// Returns true if `text` has changed, so that another parse may get further.
bool recovery_learn(Recovery *recovery, const Reading *reading);
// False for the errors that leave the code around them whole, among them those that nvcc would not give.
bool problem_loses_code(Sources *sources, const Problem *problem);
// The name of the header that was not found, or NULL for another kind of problem.
const char *problem_missing_header(Arena *arena, const Problem *problem);
