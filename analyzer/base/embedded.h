// Files of the source tree that are compiled into the binary. CMakeLists.txt lists which.
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *path;  // relative to the root of the source tree
    const char *bytes; // followed by a NUL
    size_t size;
} EmbeddedFile;

// Sorted by path.
extern const EmbeddedFile embedded_files[];
extern const size_t embedded_file_count;

// Returns NULL if no such file is embedded.
const EmbeddedFile *embedded_file(const char *path);
