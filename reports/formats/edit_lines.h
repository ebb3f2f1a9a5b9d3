// A finding's edits as the lines of a small diff. Only the lines that they touch are read, so a stored finding serves.
#pragma once

#include "reports/formats/writer.h"

typedef struct EditLine {
    char mark; // '-' for a line that goes, '+' for one that comes, ' ' for one beside them
    const char *path;
    int number; // before the edits; 0 for a line that comes
    const char *text;
} EditLine;

typedef VECTOR(EditLine) EditLineList;

// Empty if a line that the edits change cannot be read.
EditLineList edit_lines(Writer *writer, const EditList *edits);
