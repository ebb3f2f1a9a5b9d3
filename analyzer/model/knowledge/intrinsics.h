// The functions that the model knows by name. Libraries such as cooperative groups and CUB are written in terms of
// these, under analyzer/frontend/headers/modelled.
#pragma once

#include "analyzer/model/knowledge/effects.h"

#include <stdbool.h>
#include <stddef.h>

// Each family has a handler in trace/primitives.c. The comments say what `detail` is.
typedef enum IntrinsicFamily {
    INTRINSIC_NOTHING,
    INTRINSIC_IDENTITY,
    INTRINSIC_ATOMIC, // an Action; none for a load or a store
    INTRINSIC_HINTED_ACCESS,
    INTRINSIC_RUN_ACCESS, // an EventKind
    INTRINSIC_FENCE,
    INTRINSIC_BARRIER,    // an Action
    INTRINSIC_MBARRIER,   // an Action
    INTRINSIC_EVENT,      // an EventKind
    INTRINSIC_COLLECTIVE, // an Action
    INTRINSIC_BUILTIN,    // the value of a TERM_BUILTIN
    INTRINSIC_UNKNOWN,    // a TermKind
    INTRINSIC_UNMODELLED, // makes its kernel partial
    INTRINSIC_ASSUME,
    INTRINSIC_ARITHMETIC, // an Operation
    INTRINSIC_SWAP,       // whether the second argument is written too
    INTRINSIC_PTX,
    INTRINSIC_FAMILY_COUNT,
} IntrinsicFamily;

typedef struct Intrinsic {
    const char *name;
    IntrinsicFamily family;
    size_t arguments; // at least
    int detail;
    Scope scope;
    bool has_ordering; // an order and a scope follow the operands
    bool has_mask;     // a mask comes first
    bool has_width;    // the last argument is the size of a group of threads
    bool takes_token;  // and not a parity
    bool is_standard;  // the name is C++'s, and means nothing in the global namespace
    // Takes the arguments as %0, %1 and so on, and leaves its value in `result`. ".?32" is the type of that.
    const char *ptx;
} Intrinsic;

// NULL if there is none.
const Intrinsic *intrinsic_named(const char *name);
// Is the function, named with its namespaces, one that the C++ standard defines?
bool is_in_standard_library(const char *qualified_name);
