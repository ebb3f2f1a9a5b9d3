// The front end's side of the IR's types, fields, variables and functions, and the template arguments that they carry.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/frontend/lower/lower.h"

typedef VECTOR(CXCursor) Cursors;
typedef VECTOR(const IrExpr *) ExprList;
typedef VECTOR(const IrStmt *) StmtList;
typedef VECTOR(const IrType *) TypeList;

// Templates

typedef struct TemplateArgument {
    const char *name; // of the template parameter, or of a function parameter that is `auto` or a pack
    const IrType *type;
    const IrExpr *value;
} TemplateArgument;

typedef VECTOR(TemplateArgument) TemplateArguments;

// The known arguments of one template, linked to those of the templates around it. Equal bindings are one object.
typedef struct Binding Binding;
struct Binding {
    const Binding *parent;
    const void *owner;           // the template's identity
    const IrType *instance;      // the class that clang instantiated with these arguments, if there is one
    TemplateArguments arguments; // see lower_arguments_of
    struct Unit *unread_in;      // set while those of `instance` have not been read
    int generation;              // how many bindings led to this one
};

// Each of these starts with the object of the IR that it extends.

typedef struct FieldInfo {
    IrField ir;
    CXCursor declaration;
    bool is_volatile;
} FieldInfo;

typedef struct Variable Variable;
struct Variable {
    IrVariable ir;
    CXCursor declaration;
    IrStmt *declare;        // NULL until its declaration is lowered
    const IrExpr *constant; // what a read of it folds to
    bool is_literal;        // a const object whose parts clang may be able to evaluate
    bool is_pack;           // stands for the variables in `pack`
    VECTOR(Variable *) pack;
};

typedef struct Capture {
    const Variable *variable; // NULL for `this`
    const IrField *field;
} Capture;

typedef enum Progress { NOT_STARTED, IN_PROGRESS, FINISHED } Progress;

typedef struct TypeInfo {
    IrType ir;
    CXCursor declaration;
    CXCursor members; // the declaration whose children are the members: of an instantiation, its template
    const Binding *binding;
    int64_t alignment;
    Progress layout;
    bool is_dependent;
    bool is_nominal;  // its size is made up
    bool is_volatile; // of a pointer: what it points to is
    bool is_union;
    bool is_put_off; // it is laid out only when used
    bool is_closure, has_captures;
    bool is_in_shared; // an opaque type of which there is a __shared__ object
    VECTOR(Capture) captures;
    const IrType *pointers[2][2]; // by whether a reference, then whether to volatile
    bool knows_special[IR_DESTRUCTOR + 1];
    IrFunction *special[IR_DESTRUCTOR + 1];
} TypeInfo;

typedef struct FunctionInfo {
    IrFunction ir;
    CXCursor declaration; // what has the body: the template, for an instantiation that clang did not complete
    CXCursor signature;   // what has the parameters' types
    const Binding *binding;
    const IrType *owner; // the class of a member
    bool has_this;
    bool is_synthesised; // a special member that works member by member
    bool has_deduced_result;
    bool knows_parameter_types;
    TypeList parameter_types;
} FunctionInfo;

static inline TypeInfo *type_info(const IrType *type) {
    return (TypeInfo *)type;
}

static inline FunctionInfo *function_info(IrFunction *function) {
    return (FunctionInfo *)function;
}

static inline const FieldInfo *field_info(const IrField *field) {
    return (const FieldInfo *)field;
}

static inline bool is_arithmetic(const IrType *type) {
    return type->kind == IR_BOOL || type->kind == IR_INTEGER || type->kind == IR_FLOAT;
}

static inline const IrType *without_reference(const IrType *type) {
    return type->is_reference ? type->element : type;
}
