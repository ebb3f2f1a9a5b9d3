// Finds the comments of a C++ source without preprocessing it. What only looks like one, inside a string, is left out.
#pragma once

#include "analyzer/base/vector.h"

#include <stdbool.h>

// The lines of one branch of an #if, its directives included.
typedef struct Branch {
    int first_line, last_line;
    bool is_include_guard;
} Branch;

typedef struct Comment {
    const char *text; // without the delimiters
    int line, column, end_line;
    bool has_code_before; // on its first line
    bool has_code_after;  // on its last line
    const Branch *branch; // the innermost one around it, or NULL
} Comment;

typedef VECTOR(Comment) CommentList;

// `source` has LF line ends.
CommentList comments_find(Arena *arena, const char *source);
