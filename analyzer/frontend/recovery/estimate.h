// Works out constant expressions from their tokens, for choosing template arguments before clang has read the template.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/base/tokens.h"

// A type or an enumerator has a hash of its last word for a value, so that it can be compared.
typedef struct Estimate {
    bool is_known;
    int64_t value;
    int64_t size; // of a type; 0 if not known
} Estimate;

typedef struct Estimator {
    Arena *arena;
    Map names;      // to an Estimate
    int remainders; // divisions so far that did not come out even
    const Token *at;
} Estimator;

// Reads the expression that starts at `first`, as far as it goes, and leaves `at` after it. What it cannot work out is
// unknown; clang has the last word.
Estimate estimate(Estimator *estimator, const Token *first);
void estimator_define(Estimator *estimator, const Token *name, Estimate value);
// Of a number, a truth value, an enumerator or a type, given as text.
Estimate estimate_of_text(const char *text);
