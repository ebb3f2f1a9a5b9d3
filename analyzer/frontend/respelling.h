// Rewrites what nvcc accepts and clang does not, and makes explicit instantiations visible. No line moves, and a column
// moves only inside an assembly string or on a line that goes on past an explicit instantiation's end.
#pragma once

#include "analyzer/base/source_text.h"
#include "analyzer/frontend/tokens.h"

// A macro that gives a new name, starting with INSTANTIATION_PREFIX, at each use.
#define INSTANCE_NAME_MACRO "__CSC_INSTANCE"

// `tokens` are those of `text`, and are stale once this has changed the text and returned true.
bool respell(Arena *arena, const Tokens *tokens, SourceText *text);
