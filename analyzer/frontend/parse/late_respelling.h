// The rewrites that need more than one file's tokens.
#pragma once

#include "analyzer/frontend/parse/compiler.h"

// Comes before the first parse.
void respell_class_instantiations(Sources *sources);
// Rewrites the code that clang has refused and nvcc would not. Returns true if there was any.
bool respell_refused_code(Sources *sources, const Problems *problems);
