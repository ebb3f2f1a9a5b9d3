// What the advice for all rules shares.
#pragma once

#include "rules/advice/advice.h"
#include "rules/edits/rewrite.h"

enum { WARP_SIZE = 32 };

typedef struct Adviser {
    Reporter *reporter;
    Finding *finding;
    const Kernel *kernel;
    const Witness *witness; // may be NULL
} Adviser;

// False where proposals would be wasted: for a repeat of a finding, and in a file with very many.
bool wants_proposals(const Adviser *adviser);
// Adds the rewrite to the finding's proposals, unless it is spoilt or known.
void propose(const Adviser *adviser, Rewrite *rewrite, const char *fix);

// "line 12", or "line 12 of util.cuh" if the finding is in another file.
const char *name_line(const Adviser *adviser, IrPosition position);
const char *name_line_of(const Adviser *adviser, const Statement *statement, const Token *token);

// NULL where there is nothing that could be edited.
const Statement *statement_of(const Adviser *adviser, Site site);
// Where the frame's own code leads to the site: the site itself, or a call. False if the site is not under the frame.
bool position_in_frame(Site site, const Frame *frame, IrPosition *position);
// Is the site in a template, whose other instantiations may have other types and constants?
bool is_in_template(Site site);

// How a value can differ between threads, followed through loads and loops.
typedef enum Variation {
    BY_LANE = 1,
    BY_WARP = 2,
    BY_THREAD = BY_LANE | BY_WARP,
    BY_BLOCK = 4,
    BY_INPUT = 8, // it is not known before the launch
    BY_DATA = 16, // it comes from memory or from other threads
} Variation;

unsigned variation_of(const Adviser *adviser, const Term *term);
// Of the conditions from `guard` outwards, up to but not including `end`.
unsigned variation_of_guard(const Adviser *adviser, const Guard *guard, const Guard *end);
