// Constructors of IR nodes.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

IrExpr *ir_node(Lowerer *lw, IrExprKind kind, const IrType *type, IrPosition position, size_t count,
                const IrExpr *const *operands);
#define IR_NODE(lw, kind, type, position, ...)                                                                         \
    ir_node(lw, kind, type, position, COUNT_OF(((const IrExpr *[]){__VA_ARGS__})), (const IrExpr *[]){__VA_ARGS__})
IrExpr *ir_moved(Lowerer *lw, const IrExpr *expr, IrPosition position);
const IrExpr *ir_integer(Lowerer *lw, const IrType *type, int64_t value, IrPosition position);
const IrExpr *ir_zero(Lowerer *lw, const IrType *type, IrPosition position);
const IrExpr *ir_symbol(Lowerer *lw, const char *name, const IrType *type, IrPosition position);
const IrExpr *ir_unknown(Lowerer *lw, const char *what, const IrType *type, IrPosition position, ExprList operands);
const IrExpr *ir_unknown_of(Lowerer *lw, const char *what, const IrType *type, const IrExpr *operand);
const IrExpr *ir_address(Lowerer *lw, const IrVariable *variable, IrPosition position);
const IrExpr *ir_function_address(Lowerer *lw, IrFunction *function, IrPosition position);
const IrExpr *ir_read(Lowerer *lw, const IrVariable *variable, IrPosition position);
const IrExpr *ir_field(Lowerer *lw, const IrExpr *address, const IrField *field, IrPosition position);
const IrExpr *ir_index(Lowerer *lw, const IrExpr *pointer, const IrExpr *index, IrPosition position);
const IrExpr *ir_cast(Lowerer *lw, const IrExpr *expr, const IrType *type);
const IrExpr *ir_unary(Lowerer *lw, IrOperator op, const IrExpr *operand, IrPosition position);
const IrExpr *ir_binary(Lowerer *lw, IrOperator op, const IrExpr *left, const IrExpr *right, IrPosition position);
IrExpr *ir_store(Lowerer *lw, const IrExpr *address, const IrExpr *value, const IrType *type, IrPosition position);
const IrExpr *ir_increment(Lowerer *lw, const IrVariable *variable, IrPosition position);
const IrExpr *ir_sequence(Lowerer *lw, const IrStmt *body, ExprList steps, IrPosition position);
IrExpr *ir_call(Lowerer *lw, IrFunction *function, ExprList arguments, IrPosition position);
IrStmt *ir_statement(Lowerer *lw, IrStmtKind kind, const IrExpr *expr, IrPosition position);
IrStmt *ir_leave(Lowerer *lw, const IrStmt *target, IrPosition position);
IrStmt *ir_leave_if(Lowerer *lw, const IrExpr *condition, const IrStmt *target);
bool ir_is_closed(const IrExpr *expr, bool allows_calls); // small, and made of constants and symbols only
#define EXPRS(...)                                                                                                     \
    ((ExprList){(const IrExpr *[]){__VA_ARGS__}, COUNT_OF(((const IrExpr *[]){__VA_ARGS__})),                          \
                COUNT_OF(((const IrExpr *[]){__VA_ARGS__}))})
