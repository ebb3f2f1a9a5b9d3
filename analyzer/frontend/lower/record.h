// The layout of records, and the lookup of their members.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

// What lookup found, and the class that it was found in.
typedef struct Candidates {
    Cursors cursors;
    const IrType *owner;
} Candidates;

// The names under which members that have none are found.
#define CONSTRUCTORS "(constructor)"
#define DESTRUCTORS "(destructor)"
#define CONVERSIONS "(conversion)"

const IrType *lower_record_type(Lowerer *lw, CXCursor declaration, const Binding *binding);
void lower_finish_record(Lowerer *lw, const IrType *type);
FieldInfo *lower_add_field(Lowerer *lw, const IrType *owner, const char *name, const IrType *type, int64_t offset);
const IrField *lower_nominal_field(Lowerer *lw, const IrType *owner, const char *name, const IrType *type);
Cursors lower_own_members(Lowerer *lw, const IrType *type, const char *name);
Candidates lower_find_members(Lowerer *lw, const IrType *type, const char *name);
CXCursor lower_field_initializer(Lowerer *lw, CXCursor field);
bool lower_is_empty(Lowerer *lw, const IrType *type); // a class that holds no data, so that its type says it all
