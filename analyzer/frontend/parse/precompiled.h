// Precompiled layers of headers, shared between processes and runs through the cache folder.
#pragma once

#include "analyzer/frontend/parse/compiler.h"
#include "analyzer/frontend/parse/prefix.h"

// How a parse is to begin.
typedef struct Prefix {
    StringList arguments;
    Reading reading; // of the layers that are precompiled
} Prefix;

// Builds what the cache lacks. Layers that cannot be precompiled, as when
// `cache_directory` is NULL or cannot be written, are read as text.
Prefix precompiled_prefix(const Compiler *compiler, const char *cache_directory, const Layers *layers);
