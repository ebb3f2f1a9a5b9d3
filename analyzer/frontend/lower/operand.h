// A lowered expression that knows whether it is a place or a value, and its conversions.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

typedef enum OperandKind {
    RVALUE,       // expr is the value
    PLACE,        // expr is the address
    CONSTRUCTION, // expr builds the object at `target`, a node that is filled in once the address is known
    BRACED_LIST,  // items, waiting for a type
} OperandKind;

typedef struct Operand Operand;
typedef VECTOR(Operand) Operands;
struct Operand {
    OperandKind kind;
    bool is_volatile, is_expiring, is_literal;
    const IrType *type;
    IrPosition position;
    const IrExpr *expr;
    IrExpr *target;
    const IrExpr *constant; // what reading the place gives
    const char *designator;
    const Operands *items; // of a list, or the two places that a conditional chooses between
};

#define OPERANDS(...)                                                                                                  \
    ((Operands){(Operand[]){__VA_ARGS__}, COUNT_OF(((Operand[]){__VA_ARGS__})), COUNT_OF(((Operand[]){__VA_ARGS__}))})

Operand cxx_rvalue(const IrExpr *expr);
Operand cxx_place(const IrExpr *address, IrPosition position);
Operand cxx_result(const IrExpr *expr); // a place if it is a reference
Operand cxx_variable(Lowerer *lw, const IrVariable *variable, IrPosition position);
Operand cxx_dereference(Lowerer *lw, Operand pointer, IrPosition position);
Operand cxx_field(Lowerer *lw, Operand object, const IrField *field, IrPosition position);
bool cxx_member(Lowerer *lw, Operand *object, CXCursor declaration, const char *name, IrPosition position);
bool cxx_derives_from(Lowerer *lw, const IrType *derived, const IrType *base);
Operand cxx_base(Lowerer *lw, Operand object, const IrType *base);
bool cxx_is_in_shared(Operand operand);
const IrExpr *cxx_value(Lowerer *lw, Operand operand); // an array is loaded whole
const IrExpr *cxx_decayed(Lowerer *lw, Operand operand);
const IrExpr *cxx_address(Lowerer *lw, Operand operand);
const IrExpr *cxx_discarded(Lowerer *lw, Operand operand);
const IrExpr *cxx_condition(Lowerer *lw, Operand operand);
Operand cxx_convert(Lowerer *lw, Operand operand, const IrType *type);
const IrExpr *cxx_passed(Lowerer *lw, Operand operand, const IrType *type); // as an argument or a result
