// Functions: their signatures and bodies.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

// function.c, body.c
IrFunction *lower_function(Lowerer *lw, CXCursor declaration, const Binding *binding);
IrFunction *lower_named_function(Lowerer *lw, const char *name, const IrType *result, bool is_unresolved);
IrFunction *lower_overrider(Lowerer *lw, const IrType *type, IrFunction *method); // see IrModule
IrRole lower_role(CXCursor declaration);
bool lower_only_computes(Lowerer *lw, CXCursor declaration);
bool lower_is_pack(CXCursor parameter);
size_t lower_parameter_count(Lowerer *lw, CXCursor parameter);     // 1, or the length of a pack
TypeList lower_parameter_types(Lowerer *lw, IrFunction *function); // without `this`
void lower_note_reference(Lowerer *lw, IrFunction *function);
void lower_body(Lowerer *outer, IrFunction *function);
void lower_return(Lowerer *lw, CXCursor cursor);
