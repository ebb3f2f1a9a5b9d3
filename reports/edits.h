// Edits as whole lines, which is how a diff shows them.
#pragma once

#include "reports/finding.h"

// Lines have no ends. With none removed, those added go before `line`.
typedef struct Hunk {
    const char *path;
    int line;
    StringList removed, added;
} Hunk;

typedef VECTOR(Hunk) HunkList;

// Returns a line as it was before the edits, or NULL if there is no such line.
typedef const char *LineReader(void *context, const char *path, int line);

// Puts edits into the order that an EditList promises.
void edits_sort(EditList *edits);
// Appends a hunk for each run of lines that the edits change. Returns false if they do not fit the text.
bool edits_hunks(Arena *arena, const EditList *edits, LineReader *read_line, void *context, HunkList *hunks);
