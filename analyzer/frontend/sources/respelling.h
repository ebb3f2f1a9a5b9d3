// Rewrites what nvcc accepts and clang does not, and makes explicit instantiations visible. No line moves.
// Columns move only on a line that has no room for what must be added to it.
#pragma once

#include "analyzer/base/source_text.h"
#include "analyzer/base/tokens.h"

// A macro that gives a new name, starting with INSTANTIATION_PREFIX, at each use.
#define INSTANCE_NAME_MACRO "__CSC_INSTANCE"

typedef struct MethodFinder {
    StringList (*find)(void *context, const Token *class_name);
    void *context;
} MethodFinder;

// The tokens are those of `text`, and are stale once one of these has changed the text and returned true.
bool respell(Arena *arena, const Tokens *tokens, SourceText *text);
// For explicit instantiations of classes, whose methods are known only when the headers have been read.
bool respell_classes(Arena *arena, const Tokens *tokens, const MethodFinder *finder, SourceText *text);
// The one thing for which even a third party's header is respelled.
bool has_pragma_in_macro(const Tokens *tokens);
