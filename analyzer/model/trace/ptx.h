// Splits the text of an inline-assembly statement into PTX instructions.
#pragma once

#include "analyzer/base/vector.h"

#include <stdbool.h>

typedef struct PtxInstruction {
    const char *predicate; // "p" or "!p"; NULL if there is none
    const char *opcode;    // with its qualifiers: "ld.acquire.gpu.u32"
    StringList operands;   // with no spaces: "%0", "[%1+4]", "{%0,%1}"
} PtxInstruction;

typedef VECTOR(PtxInstruction) PtxProgram;

// Accepts any text. Labels, declarations, comments and scope braces are dropped.
PtxProgram ptx_parse(Arena *arena, const char *text);
// Is `qualifier` one of the dotted parts of the opcode? "shared" also matches "shared::cta".
bool ptx_has(const PtxInstruction *instruction, const char *qualifier);
// Does the opcode start with these whole parts?
bool ptx_is(const PtxInstruction *instruction, const char *parts);
// The bytes of one element, from the type qualifier, and the number of elements, from .v2, .v4 or .v8.
int ptx_element_size(const PtxInstruction *instruction);
int ptx_element_count(const PtxInstruction *instruction);
