// The marks of a finding: one for each racing pair of accesses, or each place at fault, in each kernel that reaches it.
// An id names a finding, and its marks say how far it goes. A known finding that gains a mark holds a new bug.
#pragma once

#include "reports/place.h"

#include <stdint.h>

// Hashes of the mark's places and of the calls that lead to them. Each survives other edits; known.c says how they are
// compared. Baselines and databases hold them, so their recipes in rules/marks.c must never change.
typedef enum Trait {
    TRAIT_TEXT,    // the tokens, as in `tile[63 - t]`
    TRAIT_TWINS,   // how often the function has those tokens
    TRAIT_RANK,    // which of those occurrences it is
    TRAIT_MENTION, // which mention of the first name, `tile`, it is
    TRAIT_OFFSET,  // how many tokens of the function come before it
    TRAIT_COUNT,
} Trait;

enum { TRAIT_DIGITS = 6, TRAIT_MASK = (1 << 4 * TRAIT_DIGITS) - 1 };

typedef struct Mark {
    const char *kernel;      // qualified: "fwd::reduce"
    const char *kernel_path; // absolute
    Severity severity;
    uint32_t traits[TRAIT_COUNT];
    Place first, second; // the same unless it is a pair; not stored
    bool is_known;
} Mark;

typedef VECTOR(Mark) MarkList;

// "reduce" for "fwd::reduce".
const char *mark_bare_name(const char *kernel);

// Orders by kernel first. Gives 0 for two sightings of the same thing, whatever their severities.
int mark_compare(const Mark *left, const Mark *right);
// Sorts them, and keeps the most severe of each.
void marks_sort_unique(MarkList *marks);

// A run of marks of one kernel as it is stored: a word for each, made of its severity's first letter and its traits.
// Returns the words of the kernel of *next, and moves *next to the first mark of another kernel or to `end`.
const char *marks_format(Arena *arena, const Mark **next, const Mark *end);
// Appends a copy of `kernel` for each word. Returns false if one is malformed.
bool marks_parse(Arena *arena, const char *words, Mark kernel, MarkList *marks);
