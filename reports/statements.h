// The lines that a source's statements take, so that what is said of a line still holds once a formatter has split it.
#pragma once

#include "analyzer/base/vector.h"

typedef struct LineRange {
    int first, last;
} LineRange;

typedef VECTOR(LineRange) LineRangeList;

// `if (a) { b(); }` is one statement. Of a longer block, the heading and each statement inside count separately.
LineRangeList statements_find(Arena *arena, const char *source);
// The line, and the others of each statement that is on it.
LineRange statements_on(const LineRangeList *statements, int line);
