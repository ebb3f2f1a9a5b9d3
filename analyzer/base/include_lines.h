// A quick look at what a file may include, with no preprocessor: every #if branch counts.
#pragma once

#include "analyzer/base/vector.h"

// The names as they are spelled between the quotes or brackets. Empty for a file that cannot be read.
StringList included_names(Arena *arena, const char *path);
