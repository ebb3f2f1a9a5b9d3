// Calls, and the choice among overloads.
#pragma once

#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"

// A call that lowering has to resolve itself.
typedef struct OpenCall {
    const char *name;
    Candidates candidates;
    const Written *explicit_arguments; // at the `<`, or NULL
    const Operand *object;
    Operands arguments;
    IrPosition position;
    TypeList pointer_parameters; // of a call through a function pointer, where its type gives them
    bool is_virtual;
} OpenCall;

typedef struct Resolution {
    IrFunction *function; // NULL if nothing takes that many arguments
    CXCursor declaration;
    int score; // negative if some argument cannot fit
    bool is_tied;
} Resolution;

// call.c, invoke.c, overload.c
Operand lower_call(Lowerer *lw, CXCursor cursor);
Operand lower_call_of(Lowerer *lw, CXCursor cursor, CXCursor callee, Cursors arguments);
void cxx_pass_arguments(Lowerer *lw, Resolution resolution, const OpenCall *call, ExprList *values);
Operand cxx_call_value(Lowerer *lw, Operand callee, const OpenCall *call, const IrType *result);
Operand cxx_invoke(Lowerer *lw, Resolution resolution, const OpenCall *call);
Operand cxx_call(Lowerer *lw, const OpenCall *call);
bool cxx_call_member(Lowerer *lw, Operand object, const char *name, Operands arguments, IrPosition position,
                     Operand *result);
Resolution lower_resolve(Lowerer *lw, const OpenCall *call);
IrFunction *lower_resolve_address(Lowerer *lw, const OpenCall *call);
