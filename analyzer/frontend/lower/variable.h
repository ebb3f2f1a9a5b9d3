// Variables and their declarations.
#pragma once

#include "analyzer/frontend/lower/operand.h"

Variable *lower_variable(Lowerer *lw, CXCursor declaration);
Variable *lower_known_variable(Lowerer *lw, CXCursor declaration); // or NULL
Variable *lower_new_variable(Lowerer *lw, const char *name, const IrType *type, IrPosition position);
Variable *lower_define_variable(Lowerer *lw, CXCursor declaration, const IrType *type);
IrStmt *lower_declare(Lowerer *lw, Variable *variable);
const IrVariable *lower_local(Lowerer *lw, const IrType *type, Operand initial);
void lower_declaration(Lowerer *lw, CXCursor declaration, const Operand *initial);
void lower_alias(Lowerer *lw, CXCursor declaration, Operand target); // declares a reference to the target

// structured_binding.c
void lower_structured_binding(Lowerer *lw, CXCursor declaration, const IrVariable *whole);
