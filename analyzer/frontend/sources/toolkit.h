// Finds the headers of an installed CUDA Toolkit.
#pragma once

#include "analyzer/base/arena.h"

#include <stdbool.h>

typedef struct Toolkit {
    const char *root;   // holds include/cuda_runtime.h; NULL for the built-in declarations
    const char *source; // how it was chosen: "--cuda-path", "CUDA_HOME", "nvcc on PATH"
} Toolkit;

// `wanted` is an absolute folder, "builtin", or NULL to look for one. Returns false if the folder is no toolkit.
bool toolkit_find(Arena *arena, const char *wanted, Toolkit *toolkit);
// CUDART_VERSION, also of the built-in declarations for a NULL root; 0 if the headers do not say.
long toolkit_version_number(Arena *arena, const char *root);
// "13.0", or NULL if the headers do not say.
const char *toolkit_version(Arena *arena, const char *root);
// Whether this is an include folder of any toolkit.
bool toolkit_owns_folder(Arena *arena, const char *folder);
