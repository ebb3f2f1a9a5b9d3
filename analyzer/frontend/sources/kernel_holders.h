// Tells the files that hold kernels without being named like CUDA, and gets the CUDA out of Python.
#pragma once

#include "analyzer/base/source_text.h"

typedef enum Holding {
    HOLDS_NO_KERNEL,
    HOLDS_CHECKABLE_KERNELS, // in C, C++ or HIP source, or in plain strings of Python
    HOLDS_OTHER_KERNELS,     // in a header, or in text that a program completes
} Holding;

Holding file_holding(const char *path);
// Reads no header, so it costs less where the other holdings do not matter.
bool file_holds_checkable_kernels(const char *path);
// Blanks all but the triple-quoted strings that are whole CUDA source, so that no line or column moves. Returns whether
// there was any.
bool keep_cuda_strings(Arena *arena, SourceText *python);
