// A file's declarations in namespaces and classes, told from its tokens alone, so that they are known even where clang
// gave up.
#pragma once

#include "analyzer/base/tokens.h"

typedef struct Declaration {
    const Token *first, *last;
    const Token *body;      // the opening brace of a function, or NULL
    const Token *outermost; // the first token of the outermost class around it, or `first`
} Declaration;

typedef VECTOR(Declaration) Outline;

Outline outline_read(Arena *arena, const Tokens *tokens);
// The declaration around a byte of the text, or NULL.
const Declaration *outline_at(const Outline *outline, const char *place);
// The name of the function whose parameters come first after `from`, passing over attributes. NULL if there is none.
const Token *outline_function_name(const Token *from);
// False for a host function that neither launches a kernel nor calls the runtime, whose errors cannot matter.
bool outline_concerns_cuda(const Declaration *declaration);
// The macro in the #define of an #ifndef guard around the whole file, or NULL.
const Token *outline_guard(const Tokens *tokens);
