// Splits the text of an inline-assembly statement into PTX instructions.
#pragma once

#include "analyzer/base/vector.h"
#include "analyzer/model/knowledge/instructions.h"

#include <stdbool.h>

typedef struct PtxInstruction {
    const char *predicate; // "p" or "!p"; NULL if there is none
    const char *opcode;    // with its qualifiers: "ld.acquire.gpu.u32"
    StringList operands;   // with no spaces: "%0", "[%1+4]", "{%0,%1}"
    const Instruction *row;
    int target; // of a jump: the number of the instruction after its label, or -1 if the label is not in this text
} PtxInstruction;

typedef VECTOR(PtxInstruction) PtxProgram;

// Accepts any text. Labels, declarations, comments and scope braces are dropped.
PtxProgram ptx_parse(Arena *arena, const char *text);
// The members of "{a,b}", "[a,{b,c}]" or "a|b". Any other operand is its own one member.
StringList ptx_members(Arena *arena, const char *operand);
// Is `qualifier` one of the dotted parts of the opcode? "shared" also matches "shared::cta".
bool ptx_has(const PtxInstruction *instruction, const char *qualifier);
// Does the opcode start with these whole parts?
bool ptx_is(const PtxInstruction *instruction, const char *parts);
// The number in the first qualifier that is `prefix` and then digits, as 4 in ".x4"; `otherwise` if there is none.
int ptx_number_after(const PtxInstruction *instruction, const char *prefix, int otherwise);

typedef struct PtxType {
    char kind; // 'b', 'u', 's', 'p' for a predicate, or 'f' for all else, packed integers included
    int size;  // in bytes
} PtxType;

// The type that the first (0) or second (1) type qualifier names; .b32 if there is none.
PtxType ptx_type(const PtxInstruction *instruction, int which);
