// Questions about libclang's cursors.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

Cursors ast_children(Lowerer *lw, CXCursor cursor);
Cursors ast_expressions(Lowerer *lw, CXCursor cursor);
Cursors ast_parameters(Lowerer *lw, CXCursor function);
Cursors ast_template_parameters(Lowerer *lw, CXCursor cursor);
Cursors ast_parameters_of_instance(Lowerer *lw, CXCursor instance);
// The block that parse/sampling.c has wrapped, or else `body` itself. Null if clang passed over it.
CXCursor ast_sampled_block(Lowerer *lw, CXCursor body);
CXCursor ast_child_of_kind(CXCursor cursor, enum CXCursorKind kind);
CXCursor ast_definition(CXCursor cursor); // or the cursor itself
CXCursor ast_template_of(CXCursor cursor);
const void *ast_identity(CXCursor declaration);
const void *ast_node(CXCursor statement);
bool ast_exists(CXCursor cursor);
unsigned ast_is_template_parameter(enum CXCursorKind kind);
bool ast_is_expression(CXCursor cursor);
bool ast_is_function(CXCursor cursor);
bool ast_names_function(CXCursor expression);
bool ast_is_record(CXCursor cursor);
bool ast_is_in_template(CXCursor declaration);
const char *ast_string(Arena *arena, CXString string);
const char *ast_name(Lowerer *lw, CXCursor cursor); // in the scratch arena
const char *ast_bare_name(Lowerer *lw, CXCursor cursor);
const char *ast_qualified_name(Lowerer *lw, CXCursor cursor);
