// The state of lowering: the unit, the function at hand, and their budgets.
//
// Expressions are lowered bottom-up into Operands, which know whether they are a place or a value, so nothing relies on
// clang's implicit casts and one code path serves ordinary functions and template patterns. In a pattern, types are
// inferred from the operands, under a Binding of whichever template parameters are known.
#pragma once

#include "analyzer/frontend/lower/entities.h"

enum {
    LOWER_MAX_DEPTH = 600,           // of nested statements and expressions
    LOWER_MAX_STEPS = 2000000,       // for one function
    LOWER_MAX_HELPER_STEPS = 100000, // for a header's template that is read as written, unless it is a kernel
    LOWER_NOMINAL_COUNT = 16384,     // of an array whose bound is unknown
    LOWER_POINTER_SIZE = 8,
    LOWER_OPAQUE_SIZE = 4,
};

typedef struct LocatedError {
    IrPosition position;
    const char *message;
} LocatedError;

typedef struct Unit {
    IrModule module;
    CXTranslationUnit clang;
    const char *modelled_directory, *main_path, *project_root;
    StringList include_folders;
    Map given_files, has_kernels, is_project_folder, mentions_project, is_constexpr;
    VECTOR(LocatedError) errors;
    const IrFile *no_file;
    bool has_placeholders;
    const IrType *void_type, *bool_type, *int_type, *long_type, *size_type;
    Map files, texts, clang_types, types, members, fields, bindings, variables, functions, placeholders,
        specializations;
    Map names; // the project's declarations at namespace scope, as Cursors
    VECTOR(TypeInfo *) unfinished_records;
    int record_depth;
    int signature_depth; // how many functions are being described
    Arena *scratch;      // for one request of a body
    int depth;
    size_t steps, most_steps;
} Unit;

typedef struct JumpTarget {
    const char *label;
    const IrStmt *block;
} JumpTarget;

// A `return` of a local object, which is no copy if every return of the function names that object.
typedef struct NamedReturn {
    Variable *variable;
    IrExpr *load;
    bool is_shallow;
} NamedReturn;

// The function being lowered.
typedef struct Frame {
    FunctionInfo *function;
    const Variable *self;
    IrStmt *block;        // takes the next statement
    IrStmt *scope;        // takes declarations: the innermost block that the source has
    StmtList temporaries; // those with destructors, of the current statement
    const IrStmt *break_target, *continue_target, *return_target;
    VECTOR(JumpTarget) labels;
    VECTOR(NamedReturn) named_returns;
    bool returns_other_object;
    IrPosition position;       // of the current statement
    VECTOR(IrPosition) errors; // that parsing left in it
    Map referenced;
    const char *printed; // the function with its macros expanded, once needed
    Map printed_places;
} Frame;

typedef struct Lowerer {
    Unit *unit;
    Arena *arena;
    Frame *frame;
    const Binding *binding;
    size_t pack_index;
} Lowerer;

bool lower_enter(Lowerer *lw); // false, with the function marked incomplete, when a budget is spent
void lower_leave(Lowerer *lw);
void lower_mark_incomplete(Lowerer *lw, Cause cause, IrPosition position, const char *why);
Lowerer lower_detached(Lowerer *lw, const Binding *binding); // for code that belongs to no function
Cursors lower_project_names(Lowerer *lw, const char *name);
