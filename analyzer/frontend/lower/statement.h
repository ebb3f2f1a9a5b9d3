// Statements, and the blocks that take them.
#pragma once

#include "analyzer/frontend/lower/operand.h"

// statement.c, loop.c, jump.c
typedef struct OpenBlock {
    IrStmt *block, *outer_block, *outer_scope;
    StmtList outer_temporaries;
} OpenBlock;

OpenBlock lower_open(Lowerer *lw, IrStmtKind kind, IrPosition position, bool is_scope);
IrStmt *lower_close(Lowerer *lw, OpenBlock open);
void lower_emit(Lowerer *lw, const IrStmt *statement); // with the temporaries that are waiting
void lower_emit_expression(Lowerer *lw, const IrExpr *expr);
void lower_statement(Lowerer *lw, CXCursor cursor);
void lower_contents(Lowerer *lw, CXCursor cursor); // a statement, without a block for its braces
Operand lower_statement_expression(Lowerer *lw, CXCursor cursor);
void lower_loop(Lowerer *lw, CXCursor cursor);
void lower_range_loop(Lowerer *lw, CXCursor cursor);
void lower_sequence(Lowerer *lw, Cursors statements);
void lower_switch(Lowerer *lw, CXCursor cursor);
void lower_goto(Lowerer *lw, CXCursor cursor);
