// From clang's types to the IR's.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

const IrType *lower_scalar_type(Lowerer *lw, IrTypeKind kind, int64_t size, bool is_signed);
const IrType *lower_opaque_type(Lowerer *lw, const char *name);
const IrType *lower_indirect_type(Lowerer *lw, const IrType *element, bool is_reference, bool is_volatile);
const IrType *lower_pointer_type(Lowerer *lw, const IrType *element);
const IrType *lower_array_type(Lowerer *lw, const IrType *element, int64_t count, const IrExpr *count_expr);
const IrType *lower_decayed_type(Lowerer *lw, const IrType *type);
const IrType *lower_common_type(Lowerer *lw, const IrType *left, const IrType *right);
CXType lower_innermost_type(CXType type); // canonical, behind all pointers and references
bool lower_is_dependent(CXType type);
bool lower_is_volatile(CXType type);
const IrType *lower_type(Lowerer *lw, CXType type);
// The children are the cursors under the type as written; `deduced` stands for `auto`.
const IrType *lower_written_type(Lowerer *lw, CXType type, Cursors children, const IrType *deduced);
const IrType *lower_declared_type(Lowerer *lw, CXCursor declaration, const IrType *deduced);
const IrType *lower_named_type(Lowerer *lw, CXCursor declaration); // a typedef, class, enum or template parameter
