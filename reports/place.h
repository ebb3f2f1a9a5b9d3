// Where a finding is, and how much it matters.
#pragma once

#include "analyzer/base/vector.h"

#include <stdbool.h>

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// Lines and columns count from 1, columns in bytes of the decoded text, and the end is just past the last byte.
typedef struct Place {
    const char *path; // absolute; writers and the store make it relative
    int line, column, end_line, end_column;
    const char *note; // what happens here; may be ""
    bool is_call;     // a call that leads to another place; a chain is listed from the kernel inwards
} Place;

// By path, and then by where they start.
int place_compare(const Place *left, const Place *right);
