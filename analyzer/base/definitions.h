// Finds where a source defines a function, from its text alone: every #if branch counts, and no macro is expanded.
#pragma once

#include "analyzer/base/tokens.h"

// How many functions with this bare name the code defines.
size_t definitions_count(const Tokens *tokens, const char *name);
// The "(" that opens the parameters after a function's name and any template arguments, or NULL.
const Token *definition_parameters(const Token *name);
