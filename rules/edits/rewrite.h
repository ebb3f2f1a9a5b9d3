// Collects changes to statements, lays them out as the code around them is, and gives them as edits.
#pragma once

#include "reports/finding.h"
#include "rules/edits/statements.h"

typedef struct Splice Splice;

// Start one with `Rewrite rewrite = {arena}`.
typedef struct Rewrite {
    Arena *arena;
    VECTOR(Splice) splices;
    VECTOR(const Statement *) braced;
    bool is_spoilt; // something could not be laid out safely
} Rewrite;

// `text` is one or more statements, one a line. The body of an `if` or a loop gets braces if it has none.
void rewrite_before(Rewrite *rewrite, const Statement *statement, const char *text);
void rewrite_after(Rewrite *rewrite, const Statement *statement, const char *text);
// Returns false, and does nothing, if the phrase is already being replaced.
bool rewrite_phrase(Rewrite *rewrite, const Code *code, Phrase phrase, const char *text);
// The statement must stand in a block.
void rewrite_remove(Rewrite *rewrite, const Statement *statement);

// Can the `if`s from `outermost` inwards be ended before `statement` and begun again, with no jump or name cut off?
bool can_interrupt(const Statement *outermost, const Statement *statement);
// Is it just one `if`, whose condition could be kept in a local?
bool can_keep_condition(const Statement *outermost, const Statement *statement);
// Interrupts them, with `text` in between. The conditions are tested again, unless the one is kept.
void rewrite_interrupt(Rewrite *rewrite, const Statement *outermost, const Statement *statement, const char *text,
                       bool keeps_condition);

// Empty if the changes overlap, or the rewrite is spoilt.
EditList rewrite_edits(Rewrite *rewrite);
