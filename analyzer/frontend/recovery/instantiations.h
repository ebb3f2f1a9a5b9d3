// Has clang instantiate the kernel templates that a program compiles at run time: with the arguments that the user
// names, or with plausible ones for a template of the main file that nothing mentions.
#pragma once

#include "analyzer/frontend/parse/compiler.h"
#include "analyzer/frontend/sources/neighbours.h"

typedef struct Instantiation Instantiation;

// Start one with `Instantiations instantiations = {sources, neighbours}`.
typedef struct Instantiations {
    Sources *sources;
    Neighbours *neighbours;
    VECTOR(Instantiation *) all;
    size_t appended;     // bytes, at the end of the main file
    unsigned first_line; // of those
    int attempt;
    Problems problems; // that guesses caused in the last parse
    bool has_respelled;
} Instantiations;

// Comes before the first parse.
void instantiations_add(Instantiations *instantiations, const StringList *named, ParseReport *report);
// Comes after each parse. Takes the errors that guesses have caused out of the reading.
void instantiations_judge(Instantiations *instantiations, Reading *reading);
// Returns true if guesses that failed have given way to others, or the code that they failed on has been rewritten,
// which calls for another parse.
bool instantiations_retry(Instantiations *instantiations);
// Takes failed guesses out of the module, and says which instantiations were used.
void instantiations_conclude(const Instantiations *instantiations, IrModule *module, ParseReport *report);
