// One operation over many lanes: the machine's innermost loop.
#pragma once

#include "analyzer/model/symbolic/term.h"

// The elements of a value that the running strand needs.
typedef struct Range {
    int first, end;
} Range;

#define FOR_RANGE(i, range) for (int i = (range).first; (i) < (range).end; (i)++) // NOLINT(bugprone-macro-parentheses)

typedef struct Operand {
    const int64_t *values;
    int spread; // as in Lanes
} Operand;

// `out` overlaps neither operand.
void calculate_lanes(const Term *term, int64_t *out, Range range, Operand left, Operand right);
