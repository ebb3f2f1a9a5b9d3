// Expressions of each kind, from cursors to operands.
#pragma once

#include "analyzer/frontend/lower/call.h"

// name.c
Operand lower_reference(Lowerer *lw, CXCursor cursor);
Operand lower_declaration_use(Lowerer *lw, CXCursor declaration, IrPosition position);
Operand lower_variable_use(Lowerer *lw, const Variable *variable, IrPosition position);
Operand lower_this(Lowerer *lw, IrPosition position); // the object
Operand lower_member_access(Lowerer *lw, CXCursor cursor);
CXCursor lower_member_base(CXCursor member, Cursors children);
Operand lower_member_object(Lowerer *lw, CXCursor member, Cursors children);
// Fills in the name, candidates and explicit arguments of a name that clang left unresolved.
void lower_look_up(Lowerer *lw, CXCursor cursor, Cursors children, OpenCall *call);

// expression.c, operator.c
Operand lower_expression(Lowerer *lw, CXCursor cursor);
Operands lower_expressions(Lowerer *lw, Cursors cursors);                            // expands packs
Operand lower_target(Lowerer *lw, CXCursor cursor);                                  // of an assignment
const IrExpr *lower_end_of_path(Lowerer *lw, const char *name, IrPosition position); // a call that never returns
Operand lower_unary(Lowerer *lw, CXCursor cursor);
Operand lower_binary(Lowerer *lw, CXCursor cursor);
Operand lower_conditional(Lowerer *lw, CXCursor cursor);
Operand cxx_assign(Lowerer *lw, Operand target, Operand source, IrPosition position);
Operand cxx_operator(Lowerer *lw, const char *spelling, Operands operands, IrPosition position);

// lambda.c
Operand lower_lambda(Lowerer *lw, CXCursor cursor);
Operand lower_lambda_as_pointer(Lowerer *lw, const IrType *closure, IrPosition position);
bool lower_captured(Lowerer *lw, const Variable *variable, IrPosition position, Operand *place);

// assembly.c
const IrExpr *lower_assembly(Lowerer *lw, CXCursor statement);
