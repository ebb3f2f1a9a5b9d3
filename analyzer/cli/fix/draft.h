// A file's text while it is being edited. Each line remembers where it came from, so that findings can be followed
// across edits, and edits made on top of each other can be told as one list.
#pragma once

#include "reports/edits.h"

typedef struct DraftLine {
    const char *text; // without its end
    int origin;       // the line that it is, or that it was made from; 0 if it was inserted
    bool is_changed;
} DraftLine;

// The last line is what follows the last line end, and is mostly empty. A copy can be edited apart from the original.
typedef struct Draft {
    const char *path;
    VECTOR(DraftLine) lines;
} Draft;

typedef VECTOR(Draft) DraftList;

Draft draft_from_text(Arena *arena, const char *path, const char *text);
const char *draft_text(Arena *arena, const Draft *draft);
// Makes those of the edits that are in this file. Returns false, and changes nothing, if they do not fit.
bool draft_apply(Arena *arena, Draft *draft, const EditList *edits);
// What turns `original` into the draft that was made from it.
HunkList draft_hunks(Arena *arena, const Draft *original, const Draft *draft);
// Appends the same as edits.
void draft_edits(Arena *arena, const Draft *original, const Draft *draft, EditList *edits);

// NULL if the file has no draft.
Draft *drafts_find(const DraftList *drafts, const char *path);
// The origin of a line. A file with no draft is as it was.
int drafts_origin(const DraftList *drafts, const char *path, int line);
