// Loading libclang takes several times as long as a whole run that is answered from the cache. So the executable is
// linked to stubs (see libclang_stubs.cmake), and loads the library only when it has something to parse.
#pragma once

#include "analyzer/base/arena.h"

// Comes before any other use of the front end, and may be repeated. Returns NULL, or why there is no libclang.
// Does nothing in a program that is linked to the library itself.
const char *libclang_load(Arena *arena);
// The file that was loaded, or NULL if that is not known.
const char *libclang_path(void);
