// Expressions whose value is known before the program runs.
#pragma once

#include "analyzer/frontend/lower/operand.h"

const IrExpr *lower_evaluate(Lowerer *lw, CXCursor cursor, const IrType *type, IrPosition position); // or NULL
bool lower_mentions_placeholder(Lowerer *lw, CXCursor cursor);
const IrExpr *lower_constant_expression(Lowerer *lw, CXCursor cursor); // closed, or NULL
const IrExpr *lower_constant_use(Lowerer *lw, const IrExpr *constant, IrPosition position);
Operand lower_size_query(Lowerer *lw, CXCursor cursor);
