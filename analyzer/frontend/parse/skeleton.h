// Tells which arms of a unit's #if directives a target compiles, for much less than a parse under that target costs.
#pragma once

#include "analyzer/frontend/parse/compiler.h"

// Start one with `Skeleton skeleton = {compiler}`.
typedef struct Skeleton {
    const Compiler *compiler;
    UnsavedFiles files;
    Map live_arms; // from a Target to a Map of the arms' names
} Skeleton;

// `line` is that of the #if, #elif or #else that opens the arm.
bool skeleton_compiles(Skeleton *skeleton, Target target, const Source *source, unsigned line);
// The text and tokens of any source, a third party's too. They are empty if it cannot be read.
Tokens skeleton_read(Arena *arena, const Source *source);
