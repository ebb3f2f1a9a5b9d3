// How objects are made, copied and destroyed.
#pragma once

#include "analyzer/frontend/lower/operand.h"

// object.c
Operand cxx_construction(Lowerer *lw, const IrType *type, IrPosition position); // the caller sets expr
const IrExpr *cxx_initialize(Lowerer *lw, const IrExpr *address, const IrType *type, Operand operand);
const IrExpr *cxx_default_initialize(Lowerer *lw, const IrExpr *address, const IrType *type); // or NULL
const IrExpr *cxx_default_member(Lowerer *lw, const IrExpr *address, const IrField *field);   // or NULL
Operand cxx_default_value(Lowerer *lw, const IrType *type, bool is_zeroed, IrPosition position);
void lower_mark_copy(Lowerer *lw, IrExpr *load);
Operand cxx_copy(Lowerer *lw, Operand source);
Operand cxx_construct(Lowerer *lw, const IrType *type, Operands arguments, IrPosition position);
Operand cxx_from_list(Lowerer *lw, Operand list, const IrType *type);
Operand lower_list(Lowerer *lw, CXCursor cursor);
Operand lower_initializer(Lowerer *lw, CXCursor cursor, const IrType *type);

// allocation.c
Operand lower_new(Lowerer *lw, CXCursor cursor);
Operand lower_delete(Lowerer *lw, CXCursor cursor);

// special.c
Cursors lower_methods(Lowerer *lw, const IrType *type, const char *name); // its own: those of that name, and maybe more
IrFunction *lower_special_member(Lowerer *lw, const IrType *type, IrRole role); // NULL if it has nothing to run
const IrExpr *lower_special_call(Lowerer *lw, IrRole role, const IrType *type, const IrExpr *object,
                                 const IrExpr *source); // on arrays too; NULL if trivial
void lower_member_initializers(Lowerer *lw, Cursors children);
void lower_memberwise(Lowerer *lw, IrRole role);
