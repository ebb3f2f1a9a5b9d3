// The baseline file: the findings that a project has accepted. After a line with the format's version, each line holds
// a path, function, rule, severity and id between tabs, and since version 2 a kernel's path, its name and the finding's
// marks in it. Lines are sorted and hold no line numbers, so a baseline changes only when findings do, and two
// branches' changes merge line by line.
#pragma once

#include "analyzer/base/text.h"
#include "reports/finding.h"

typedef struct BaselineEntry {
    const char *path; // relative to the project root
    const char *function, *rule, *id;
    Severity severity;
    const char *kernel_path, *kernel, *marks; // NULL in an entry of version 1; the marks as marks_format gives them
} BaselineEntry;

typedef VECTOR(BaselineEntry) Baseline;

// Returns NULL, or what is wrong and sets *line. Accepts lines in any order and of either version, repeated lines,
// comments and CRLF.
const char *baseline_parse(Arena *arena, const char *bytes, size_t length, Baseline *baseline, int *line);

Text baseline_format(Arena *arena, const Baseline *baseline);
