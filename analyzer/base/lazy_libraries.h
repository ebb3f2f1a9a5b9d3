// Loading libclang or Z3 takes several times as long as a whole run that is answered from the cache. So the executable
// is linked to stubs (see lazy_libraries.cmake), and loads each library only when it has work for it.
#pragma once

#include "analyzer/base/arena.h"

// Each comes before the first call into its library, and costs nothing when repeated. Returns NULL, or why the library
// cannot be loaded. Does nothing in a program that is linked to the library itself, as the unit tests are.
const char *libclang_load(Arena *arena);
const char *libz3_load(Arena *arena);

// The file that was loaded, or for Z3 the one that will be; NULL if that is not known.
const char *libclang_path(void);
const char *libz3_path(void);
