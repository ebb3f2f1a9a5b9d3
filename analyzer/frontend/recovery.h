// Turns the errors of one parse into made-up declarations for the next.
#pragma once

#include "analyzer/frontend/compiler.h"
#include "analyzer/frontend/guess.h"

// An error that a guess has silenced, but that still keeps its function from being complete.
typedef struct Doubt {
    const char *message, *path;
    unsigned line, column; // and no offset, since a later rewrite may move the line
} Doubt;

typedef struct Recovery {
    Sources *sources;
    Guesses guesses;
    const char *text;   // of the header that holds the declarations, or NULL
    Map troubled_files; // the paths of the files that need that header ahead of them
    VECTOR(Doubt) doubts;
    Map doubted_names;
} Recovery;

// Returns true if `text` has changed, so that another parse may get further.
bool recovery_learn(Recovery *recovery, const Reading *reading);
// False for the errors that leave the code around them whole, among them those that nvcc would not give.
bool problem_loses_code(Sources *sources, const Problem *problem);
// The name of the header that was not found, or NULL for another kind of problem.
const char *problem_missing_header(Arena *arena, const Problem *problem);
