// What the parts of lowering share.
//
// Expressions are lowered bottom-up into Operands, which know whether they are a place or a value, so nothing relies on
// clang's implicit casts and one code path serves ordinary functions and template patterns. In a pattern, types are
// inferred from the operands, under a Binding of whichever template parameters are known.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/lower.h"

enum {
    LOWER_MAX_DEPTH = 600,       // of nested statements and expressions
    LOWER_MAX_STEPS = 2000000,   // for one function
    LOWER_NOMINAL_COUNT = 16384, // of an array whose bound is unknown
    LOWER_POINTER_SIZE = 8,
    LOWER_OPAQUE_SIZE = 4,
};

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
    const void *owner;      // the template's identity
    const IrType *instance; // the class that clang instantiated with these arguments, if there is one
    TemplateArguments arguments;
    int generation; // how many bindings led to this one
};

// A type or a name as text, with the cursors that libclang gives for the names and expressions in it.
typedef struct Written {
    const char *at;
    Cursors children;
    size_t next; // the first child whose expression is not yet taken
} Written;

// The front end's side of the IR's objects. Each starts with the object that it extends.

typedef struct FieldInfo {
    IrField ir;
    CXCursor declaration;
    bool is_base, is_bit_field, is_volatile;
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

// State

typedef struct LocatedError {
    IrPosition position;
    const char *message;
} LocatedError;

typedef struct Unit {
    IrModule module;
    CXTranslationUnit clang;
    const char *modelled_directory, *main_path;
    Map given_files, has_kernels;
    VECTOR(LocatedError) errors;
    const IrFile *no_file;
    bool has_placeholders;
    const IrType *void_type, *bool_type, *int_type, *long_type, *size_type;
    Map files, texts, clang_types, types, members, fields, bindings, variables, functions, placeholders;
    Map names; // the project's declarations at namespace scope, as Cursors
    VECTOR(TypeInfo *) unfinished_records;
    int record_depth;
    Arena *scratch; // for one request of a body
    int depth;
    size_t steps;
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

// Operands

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
    bool is_volatile, is_bit_field, is_expiring, is_literal;
    const IrType *type;
    IrPosition position;
    const IrExpr *expr;
    IrExpr *target;
    const IrExpr *constant; // what reading the place gives
    const char *designator;
    const Operands *items; // of a list, or the two places that a conditional chooses between
};

// What lookup found, and the class that it was found in.
typedef struct Candidates {
    Cursors cursors;
    const IrType *owner;
} Candidates;

// A call that lowering has to resolve itself.
typedef struct OpenCall {
    const char *name;
    Candidates candidates;
    const Written *explicit_arguments; // at the `<`, or NULL
    const Operand *object;
    Operands arguments;
    IrPosition position;
} OpenCall;

typedef struct Resolution {
    IrFunction *function; // NULL if nothing takes that many arguments
    CXCursor declaration;
    int score; // negative if some argument cannot fit
    bool is_tied;
} Resolution;

#define CONSTRUCTORS "(constructor)"
#define DESTRUCTORS "(destructor)"
#define CONVERSIONS "(conversion)"

// unit.c
bool lower_enter(Lowerer *lw); // false, with the function marked incomplete, when a budget is spent
void lower_leave(Lowerer *lw);
void lower_mark_incomplete(Lowerer *lw, IrPosition position, const char *why);
Lowerer lower_detached(Lowerer *lw, const Binding *binding); // for code that belongs to no function
Cursors lower_project_names(Lowerer *lw, const char *name);

// roots.c
bool lower_is_root(Lowerer *lw, CXCursor function);

// cursor.c
Cursors ast_children(Lowerer *lw, CXCursor cursor);
Cursors ast_expressions(Lowerer *lw, CXCursor cursor);
Cursors ast_parameters(Lowerer *lw, CXCursor function);
Cursors ast_template_parameters(Lowerer *lw, CXCursor cursor);
Cursors ast_parameters_of_instance(Lowerer *lw, CXCursor instance);
CXCursor ast_child_of_kind(CXCursor cursor, enum CXCursorKind kind);
CXCursor ast_definition(CXCursor cursor); // or the cursor itself
CXCursor ast_template_of(CXCursor cursor);
const void *ast_identity(CXCursor declaration);
const void *ast_node(CXCursor statement);
bool ast_exists(CXCursor cursor);
unsigned ast_is_template_parameter(enum CXCursorKind kind);
bool ast_is_expression(CXCursor cursor);
bool ast_is_function(CXCursor cursor);
bool ast_names_function(CXCursor expression);
bool ast_is_record(CXCursor cursor);
bool ast_is_in_template(CXCursor declaration);
const char *ast_string(Arena *arena, CXString string);
const char *ast_name(Lowerer *lw, CXCursor cursor); // in the scratch arena
const char *ast_bare_name(Lowerer *lw, CXCursor cursor);
const char *ast_qualified_name(Lowerer *lw, CXCursor cursor);

// source.c
IrPosition ast_position(Lowerer *lw, CXCursor cursor);
IrPosition ast_name_position(Lowerer *lw, CXCursor cursor);
IrPosition ast_point(Lowerer *lw, CXSourceLocation location);
IrOrigin ast_origin(Lowerer *lw, CXCursor cursor);
bool ast_is_recovered(Lowerer *lw, CXCursor cursor);
const char *ast_text_at(Lowerer *lw, CXSourceLocation location); // the rest of the file that spells it, or ""
const char *ast_text(Lowerer *lw, CXCursor cursor);
const char *ast_spelling(Lowerer *lw, CXCursor cursor); // all of it, or "" if macros split it
char ast_character_before(Lowerer *lw, CXSourceLocation location);
const char *ast_trailing_name(Lowerer *lw, CXCursor cursor); // where the member's name is spelled, or NULL
bool ast_is_declared_with(Lowerer *lw, CXCursor declaration, const char *word);
const char *scan_blank(const char *text);
const char *scan_item(const char *text);     // past one literal, comment, bracketed group or character
const char *scan_argument(const char *text); // to the `,` or `>` that ends a template argument
const char *scan_angles(const char *text);   // from `<` to past its `>`
size_t scan_name_length(const char *text);
bool scan_word(const char **text, const char *word);

// build.c
IrExpr *ir_node(Lowerer *lw, IrExprKind kind, const IrType *type, IrPosition position, size_t count,
                const IrExpr *const *operands);
#define IR_NODE(lw, kind, type, position, ...)                                                                         \
    ir_node(lw, kind, type, position, COUNT_OF(((const IrExpr *[]){__VA_ARGS__})), (const IrExpr *[]){__VA_ARGS__})
IrExpr *ir_moved(Lowerer *lw, const IrExpr *expr, IrPosition position);
const IrExpr *ir_integer(Lowerer *lw, const IrType *type, int64_t value, IrPosition position);
const IrExpr *ir_zero(Lowerer *lw, const IrType *type, IrPosition position);
const IrExpr *ir_symbol(Lowerer *lw, const char *name, const IrType *type, IrPosition position);
const IrExpr *ir_unknown(Lowerer *lw, const char *what, const IrType *type, IrPosition position, ExprList operands);
const IrExpr *ir_unknown_of(Lowerer *lw, const char *what, const IrType *type, const IrExpr *operand);
const IrExpr *ir_address(Lowerer *lw, const IrVariable *variable, IrPosition position);
const IrExpr *ir_function_address(Lowerer *lw, IrFunction *function, IrPosition position);
const IrExpr *ir_read(Lowerer *lw, const IrVariable *variable, IrPosition position);
const IrExpr *ir_field(Lowerer *lw, const IrExpr *address, const IrField *field, IrPosition position);
const IrExpr *ir_index(Lowerer *lw, const IrExpr *pointer, const IrExpr *index, IrPosition position);
const IrExpr *ir_cast(Lowerer *lw, const IrExpr *expr, const IrType *type);
const IrExpr *ir_unary(Lowerer *lw, IrOperator op, const IrExpr *operand, IrPosition position);
const IrExpr *ir_binary(Lowerer *lw, IrOperator op, const IrExpr *left, const IrExpr *right, IrPosition position);
IrExpr *ir_store(Lowerer *lw, const IrExpr *address, const IrExpr *value, const IrType *type, IrPosition position);
const IrExpr *ir_increment(Lowerer *lw, const IrVariable *variable, IrPosition position);
const IrExpr *ir_sequence(Lowerer *lw, const IrStmt *body, ExprList steps, IrPosition position);
IrExpr *ir_call(Lowerer *lw, IrFunction *function, ExprList arguments, IrPosition position);
IrStmt *ir_statement(Lowerer *lw, IrStmtKind kind, const IrExpr *expr, IrPosition position);
IrStmt *ir_leave(Lowerer *lw, const IrStmt *target, IrPosition position);
IrStmt *ir_leave_if(Lowerer *lw, const IrExpr *condition, const IrStmt *target);
bool ir_is_closed(const IrExpr *expr, bool allows_calls); // small, and made of constants and symbols only
#define EXPRS(...)                                                                                                     \
    ((ExprList){(const IrExpr *[]){__VA_ARGS__}, COUNT_OF(((const IrExpr *[]){__VA_ARGS__})),                          \
                COUNT_OF(((const IrExpr *[]){__VA_ARGS__}))})

// constant.c
const IrExpr *lower_evaluate(Lowerer *lw, CXCursor cursor, const IrType *type, IrPosition position); // or NULL
bool lower_mentions_placeholder(Lowerer *lw, CXCursor cursor);
const IrExpr *lower_constant_expression(Lowerer *lw, CXCursor cursor); // closed, or NULL
const IrExpr *lower_constant_use(Lowerer *lw, const IrExpr *constant, IrPosition position);
Operand lower_size_query(Lowerer *lw, CXCursor cursor);

// type.c
const IrType *lower_scalar_type(Lowerer *lw, IrTypeKind kind, int64_t size, bool is_signed);
const IrType *lower_opaque_type(Lowerer *lw, const char *name);
const IrType *lower_indirect_type(Lowerer *lw, const IrType *element, bool is_reference, bool is_volatile);
const IrType *lower_pointer_type(Lowerer *lw, const IrType *element);
const IrType *lower_array_type(Lowerer *lw, const IrType *element, int64_t count, const IrExpr *count_expr);
const IrType *lower_decayed_type(Lowerer *lw, const IrType *type);
const IrType *lower_common_type(Lowerer *lw, const IrType *left, const IrType *right);
bool lower_is_dependent(CXType type);
bool lower_is_volatile(CXType type);
const IrType *lower_type(Lowerer *lw, CXType type);
// The children are the cursors under the type as written; `deduced` stands for `auto`.
const IrType *lower_written_type(Lowerer *lw, CXType type, Cursors children, const IrType *deduced);
const IrType *lower_declared_type(Lowerer *lw, CXCursor declaration, const IrType *deduced);
const IrType *lower_named_type(Lowerer *lw, CXCursor declaration); // a typedef, class, enum or template parameter

static inline bool is_arithmetic(const IrType *type) {
    return type->kind == IR_BOOL || type->kind == IR_INTEGER || type->kind == IR_FLOAT;
}

static inline const IrType *without_reference(const IrType *type) {
    return type->is_reference ? type->element : type;
}

// record.c
const IrType *lower_record_type(Lowerer *lw, CXCursor declaration, const Binding *binding);
void lower_finish_record(Lowerer *lw, const IrType *type);
FieldInfo *lower_add_field(Lowerer *lw, const IrType *owner, const char *name, const IrType *type, int64_t offset);
const IrField *lower_nominal_field(Lowerer *lw, const IrType *owner, const char *name, const IrType *type);
Cursors lower_own_members(Lowerer *lw, const IrType *type, const char *name);
Candidates lower_find_members(Lowerer *lw, const IrType *type, const char *name);
CXCursor lower_field_initializer(Lowerer *lw, CXCursor field);

// binding.c
const Binding *lower_bind(Lowerer *lw, CXCursor owner, const Binding *parent, TemplateArguments arguments);
const Binding *lower_bind_instance(Lowerer *lw, CXCursor instance, const IrType *type, const Binding *parent);
const Binding *lower_binding_for(const Binding *binding, CXCursor declaration); // the part that applies to it
const TemplateArgument *lower_argument_named(TemplateArguments arguments, const char *name);
const TemplateArgument *lower_bound(const Binding *binding, const char *name);
const char *lower_pack_element_name(Lowerer *lw, const char *pack, size_t index);
void lower_default_template_arguments(Lowerer *lw, CXCursor owner, const Binding *parent, TemplateArguments *arguments);
TemplateArgument lower_instance_argument(Lowerer *lw, CXCursor instance, unsigned index, const char *name);
void lower_append_key(Text *key, const IrExpr *expr);

// specialization.c
CXCursor lower_specialization(Lowerer *lw, CXCursor owner, TemplateArguments *arguments); // or the template itself

// written.c
const IrType *lower_parse_type(Lowerer *lw, Written *written);
const IrType *lower_parse_qualifier(Lowerer *lw, Written *written); // stops at the last name; NULL if no class
TemplateArguments lower_parse_arguments(Lowerer *lw, Written *written, CXCursor owner);

// printed.c
const char *lower_printed_place(Lowerer *lw, CXCursor cursor); // a member's name, or what follows `asm`; or NULL

// assembly.c
const IrExpr *lower_assembly(Lowerer *lw, CXCursor statement);

// operand.c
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
Operand lower_new(Lowerer *lw, CXCursor cursor);
Operand lower_delete(Lowerer *lw, CXCursor cursor);

// special.c
IrFunction *lower_special_member(Lowerer *lw, const IrType *type, IrRole role); // NULL if it has nothing to run
const IrExpr *lower_special_call(Lowerer *lw, IrRole role, const IrType *type, const IrExpr *object,
                                 const IrExpr *source); // on arrays too; NULL if trivial
void lower_member_initializers(Lowerer *lw, Cursors children);
void lower_memberwise(Lowerer *lw, IrRole role);

// variable.c
Variable *lower_variable(Lowerer *lw, CXCursor declaration);
Variable *lower_known_variable(Lowerer *lw, CXCursor declaration); // or NULL
Variable *lower_new_variable(Lowerer *lw, const char *name, const IrType *type, IrPosition position);
Variable *lower_define_variable(Lowerer *lw, CXCursor declaration, const IrType *type);
IrStmt *lower_declare(Lowerer *lw, Variable *variable);
const IrVariable *lower_local(Lowerer *lw, const IrType *type, Operand initial);
void lower_declaration(Lowerer *lw, CXCursor declaration, const Operand *initial);

// name.c
Operand lower_reference(Lowerer *lw, CXCursor cursor);
Operand lower_declaration_use(Lowerer *lw, CXCursor declaration, IrPosition position);
Operand lower_variable_use(Lowerer *lw, const Variable *variable, IrPosition position);
Operand lower_this(Lowerer *lw, IrPosition position); // the object
Operand lower_member_access(Lowerer *lw, CXCursor cursor);
CXCursor lower_member_base(CXCursor member, Cursors children);
Operand lower_member_object(Lowerer *lw, CXCursor member, Cursors children);
// Fills in the name, candidates and explicit arguments of a name that clang left unresolved.
void lower_look_up(Lowerer *lw, CXCursor cursor, Cursors children, OpenCall *call);

// expression.c, operator.c
Operand lower_expression(Lowerer *lw, CXCursor cursor);
Operands lower_expressions(Lowerer *lw, Cursors cursors); // expands packs
Operand lower_target(Lowerer *lw, CXCursor cursor);       // of an assignment
Operand lower_unary(Lowerer *lw, CXCursor cursor);
Operand lower_binary(Lowerer *lw, CXCursor cursor);
Operand lower_conditional(Lowerer *lw, CXCursor cursor);
Operand cxx_assign(Lowerer *lw, Operand target, Operand source, IrPosition position);
Operand cxx_operator(Lowerer *lw, const char *spelling, Operands operands, IrPosition position);
#define OPERANDS(...)                                                                                                  \
    ((Operands){(Operand[]){__VA_ARGS__}, COUNT_OF(((Operand[]){__VA_ARGS__})), COUNT_OF(((Operand[]){__VA_ARGS__}))})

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

// lambda.c
Operand lower_lambda(Lowerer *lw, CXCursor cursor);
bool lower_captured(Lowerer *lw, const Variable *variable, IrPosition position, Operand *place);

// function.c, body.c
IrFunction *lower_function(Lowerer *lw, CXCursor declaration, const Binding *binding);
IrFunction *lower_named_function(Lowerer *lw, const char *name, const IrType *result, bool is_unresolved);
IrRole lower_role(CXCursor declaration);
bool lower_is_pack(CXCursor parameter);
size_t lower_parameter_count(Lowerer *lw, CXCursor parameter);     // 1, or the length of a pack
TypeList lower_parameter_types(Lowerer *lw, IrFunction *function); // without `this`
void lower_note_reference(Lowerer *lw, IrFunction *function);
void lower_body(Lowerer *outer, IrFunction *function);
void lower_return(Lowerer *lw, CXCursor cursor);

// unreadable.c
void lower_note_parse_errors(Lowerer *lw, IrPosition extent);
void lower_mark_unfollowed(Lowerer *lw, IrPosition position, const char *why); // valid code that is left out
bool lower_has_lost_initializer(IrPosition member);
void lower_note_errors_in_member(Lowerer *lw, IrPosition member);
void lower_mark_errors_in(Lowerer *lw, IrPosition extent);
void lower_mark_hidden_opening(Lowerer *lw, CXCursor statement);
void lower_mark_gap(Lowerer *lw, IrPosition before, IrPosition after);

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
