// What the parts of recovery share while they work through the errors of one parse.
#pragma once

#include "analyzer/frontend/recovery/recovery.h"

typedef VECTOR(NameUse) UseList;

// One name, as the project's files have it.
typedef struct Name {
    UseList uses;              // unqualified ones
    const Token *alias_target; // the start of the name that a typedef or a using declaration gives it
    bool is_macro;
    bool has_broken_declaration; // it is declared, but after an error in the same declaration or statement
} Name;

typedef struct Round {
    Recovery *recovery;
    Guesses *guesses;
    Arena *arena;
    const Reading *reading;
    Map names;
    Map troubled_lines; // by the first token of the statement
    Map relevance;      // by Declaration
    Map studied;        // the Guesses whose every use has been read, and the headers that were added
} Round;

// Asks about a name. Its uses are filled in by round_index_names.
Name *round_name(Round *round, const Token *token);
void round_index_names(Round *round);
// The guess for a qualified name from a message, less its template arguments. `creates` adds the missing namespaces.
Guess *round_find_scope(Round *round, const char *qualified, bool creates);
// The guess that a name stands for through a typedef or a using declaration, or NULL.
Guess *round_aliased_guess(Round *round, const char *spelling);
// For an error that is not about an undeclared name.
void round_refine(Round *round, const char *message, NameUse use);

// A type's name without its qualifiers and its scope.
const char *unqualified_name(const char *name);
