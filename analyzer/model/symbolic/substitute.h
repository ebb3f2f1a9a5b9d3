// Rebuilds terms in another table with their leaves replaced, folding whatever becomes constant.
#pragma once

#include "analyzer/model/trace/trace.h"

typedef struct Substitution {
    Terms *terms; // where the results live
    // Is offered every term before its operands, and returns NULL to have it rebuilt from them.
    Term *(*replace)(struct Substitution *substitution, Term *term);
    void *context;
    uint32_t epoch; // raise it when `replace` changes its answers
    Map done;
    Arena *scratch; // for `done`; if NULL, the arena of the terms
} Substitution;

Term *substitute(Substitution *substitution, Term *term);
