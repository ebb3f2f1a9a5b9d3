// Reads a source file however it was saved. The parser and the reports both read through here, so that they agree
// on lines and columns.
#pragma once

#include "analyzer/base/arena.h"

#include <stdbool.h>

typedef struct SourceText {
    const char *bytes; // valid UTF-8 with LF line ends and no byte-order mark, followed by a NUL
    size_t length;
    bool was_converted;   // differs from the bytes on disk
    const char *encoding; // of those bytes, as iconv names it
} SourceText;

// Both return NULL, or the cause of the refusal ("is a binary file", "Permission denied") without the path.
const char *source_text_decode(Arena *arena, const char *bytes, size_t length, SourceText *text);
const char *source_text_read(Arena *arena, const char *path, SourceText *text);
