// The intermediate form of one translation unit: typed trees with C++ compiled away.
//
// Every read and write is explicit and goes through an address. References are pointers, `this` is the first
// parameter, a lambda is a record of its captures plus a function, and every jump is a LEAVE of an enclosing
// statement. Records and arrays are ordinary values: they are loaded, stored, passed and returned whole.
#pragma once

#include "analyzer/base/cause.h"
#include "analyzer/base/vector.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct IrType IrType;
typedef struct IrExpr IrExpr;
typedef struct IrStmt IrStmt;
typedef struct IrFunction IrFunction;
typedef struct IrModule IrModule;
typedef struct IrSurroundings IrSurroundings; // see surroundings.h

typedef enum IrOrigin {
    IR_PROJECT,  // the user's code: findings are reported here
    IR_MODELLED, // our own rendering of a library, whose bodies say what it does in terms of primitives
    IR_SYSTEM,   // the toolkit, the standard library, and declarations made up during recovery
} IrOrigin;

typedef struct IrFile {
    const char *path; // absolute, with links resolved
    IrOrigin origin;
    const char *text; // what was parsed; NULL unless the origin is IR_PROJECT
    size_t text_length;
    bool is_vendored; // IR_PROJECT, but another project's header: only what the checked code uses of it is read
    int distance;     // 0 for the file that is checked; for a header, 1 plus the folders that lie between the two
} IrFile;

// A span of source. Code from a macro's body stands at the macro's use; a macro's argument stands where it is written.
// Lines and columns count from 1, columns in bytes, and the end is just past the last byte.
typedef struct IrPosition {
    const IrFile *file; // never NULL
    uint32_t line, column, end_line, end_column;
    uint32_t offset, end_offset;
} IrPosition;

static inline bool ir_start_together(IrPosition first, IrPosition second) {
    return first.file == second.file && first.offset == second.offset;
}

// A place where some stage gave up.
typedef struct Gap {
    Cause cause;
    IrPosition position;
    const char *detail; // with no place in it: "unknown type name 'Tile'"
} Gap;

typedef VECTOR(Gap) GapList;

// Types

typedef enum IrTypeKind {
    IR_VOID,
    IR_BOOL,
    IR_INTEGER, // enumerations too
    IR_FLOAT,
    IR_POINTER, // references and function pointers too
    IR_ARRAY,
    IR_RECORD,
    IR_OPAQUE, // a template parameter, or a type that could not be worked out; nominally 4 bytes
} IrTypeKind;

// A member of an opaque type has a nominal offset: this spacing times a number, from 1 to 200, that its name fixes.
enum { IR_NOMINAL_FIELD_SPACING = 1 << 16 };

typedef struct IrField {
    const char *name; // "" for a base class or an anonymous member
    const IrType *type;
    const IrType *owner;
    int64_t offset;
    bool is_base;
    int first_bit, bits; // of a bit-field, whose type is the smallest integer at the offset that holds it; else 0
} IrField;

struct IrType {
    IrTypeKind kind;
    const char *name; // of a record or opaque type: qualified, with no template arguments
    int64_t size;     // nominal where it depends on a template parameter, with room enough that members stay apart
    bool is_signed;
    bool is_reference;
    bool is_empty;            // a class that is known to hold no data
    bool uses_std_allocator;  // its last template argument is std::allocator
    const IrType *element;    // of a pointer or an array; never NULL for those
    int64_t count;            // of an array; -1 if absent or dependent
    const IrExpr *count_expr; // a dependent count, over IR_SYMBOL
    VECTOR(const IrField *) fields;
    IrFunction *destructor; // NULL if trivial; it also destroys the members and bases
    IrPosition position;    // of a project record's name
};

// Variables

typedef enum IrStorage {
    IR_AUTOMATIC,      // locals, parameters, temporaries
    IR_SHARED,         // __shared__
    IR_DYNAMIC_SHARED, // extern __shared__: all such names start at the same address
    IR_DEVICE,         // __device__, and static locals of device code
    IR_MANAGED,
    IR_CONSTANT_MEMORY,
    IR_HOST_STATIC,
} IrStorage;

// One per declared entity, so the pointer is its identity.
typedef struct IrVariable {
    const char *name; // "" for a temporary
    const IrType *type;
    IrStorage storage;
    IrPosition position;
    bool is_restrict;
    bool is_volatile;             // the variable itself, as in `T *volatile p`
    bool points_to_volatile;      // as in `volatile T *p`, or an array of volatile
    IrFunction *cleanup;          // of the attribute of that name: called with its address at the end of its scope
    const IrExpr *constant_value; // the initializer of a const variable that is not automatic
} IrVariable;

// Expressions

typedef enum IrOperator {
    IR_ADD,
    IR_SUBTRACT,
    IR_MULTIPLY,
    IR_DIVIDE,
    IR_REMAINDER,
    IR_SHIFT_LEFT,
    IR_SHIFT_RIGHT,
    IR_BIT_AND,
    IR_BIT_OR,
    IR_BIT_XOR,
    IR_EQUAL,
    IR_NOT_EQUAL,
    IR_LESS,
    IR_LESS_EQUAL,
    IR_GREATER,
    IR_GREATER_EQUAL,
    IR_LOGICAL_AND, // these two evaluate the right operand only when needed
    IR_LOGICAL_OR,
    IR_NEGATE,
    IR_BIT_NOT,
    IR_LOGICAL_NOT,
} IrOperator;

typedef enum IrBuiltin { IR_THREAD_INDEX, IR_BLOCK_INDEX, IR_BLOCK_DIM, IR_GRID_DIM } IrBuiltin;

// The operands of an IR_LAUNCH. The grid and block are dim3 records or, in dependent code, possibly integers.
enum { IR_LAUNCH_KERNEL, IR_LAUNCH_GRID, IR_LAUNCH_BLOCK, IR_LAUNCH_SHARED, IR_LAUNCH_STREAM, IR_LAUNCH_ARGUMENTS };

typedef enum IrExprKind {
    IR_INTEGER_CONSTANT, // integer; also null pointers, enumerators, sizeof, warpSize, and whatever clang folds
    IR_FLOAT_CONSTANT,   // real
    IR_SYMBOL,           // name: a constant of unknown value, such as a template parameter or a missing macro
    IR_UNKNOWN,          // name says what it was; the operands are evaluated, and the value depends on them
    IR_BUILTIN,          // builtin, with the axis (0 to 2) in integer
    IR_ADDRESS,          // of variable
    IR_FUNCTION_ADDRESS, // of function
    IR_FIELD,            // the address of field, in the record at address [0]
    IR_INDEX,            // the address [0] + [1] * sizeof *type; all pointer arithmetic takes this form. When [0] is
                         // an array's address, its type is a pointer to that array type, which gives the bound.
    IR_LOAD,             // from address [0]; is_volatile
    IR_STORE,            // [1] to address [0], yielding the address; type is the stored type; is_volatile, is_copy
    IR_UPDATE,           // *[0] = *[0] op [1], scaled for a pointer, yielding the new value or, if yields_old, the
                         // old one; type is the stored type; is_volatile
    IR_EXTRACT,          // field of the record value [0]
    IR_AGGREGATE,        // a record or array value: one operand per leading field or element, and zero for the rest
    IR_UNARY,            // op [0]
    IR_BINARY,           // [0] op [1]; a pointer difference is in bytes
    IR_CONDITIONAL,      // [0] ? [1] : [2]
    IR_CAST,             // [0] converted to type
    IR_SEQUENCE,         // body if there is one, then each operand; yields the last
    IR_CALL,             // function(operands), a reference argument being an address. A constructor is a call that
                         // takes the object's address. With no function, [0] is the callee's address.
    IR_LAUNCH,           // see IR_LAUNCH_KERNEL
    IR_ASSEMBLY,         // name is the text, with operands written %0, %1; first come the addresses of the `integer`
                         // outputs, then the values of the inputs; is_volatile
} IrExprKind;

struct IrExpr {
    IrExprKind kind;
    IrOperator op;
    IrBuiltin builtin;
    bool is_volatile;
    bool yields_old;
    bool is_virtual;    // on a call: an overrider of the function may run instead
    bool is_copy;       // on a load or store of a record: an implicit or defaulted copy, of an object that lives on
    const IrType *type; // never NULL
    IrPosition position;
    int64_t integer;
    double real;
    const char *name;
    const IrVariable *variable;
    const IrField *field;
    IrFunction *function;
    const IrStmt *body;
    const IrExpr **operands;
    size_t operand_count;
};

// Statements

typedef enum IrStmtKind {
    IR_BLOCK,    // statements; the scope of the variables that they declare. With variable, a static's initializer
    IR_EVALUATE, // expr
    IR_DECLARE,  // variable begins its life; later statements initialise it. If its type has a destructor, that
                 // runs however the enclosing block is left, unless is_moved_out.
    IR_IF,       // expr, then_branch, else_branch (which may be NULL)
    IR_LOOP,     // statements, for ever: `for (; c; s) b` is LOOP { IF (!c) LEAVE loop; BLOCK { b }; s }
    IR_LEAVE,    // goes to the end of target, an enclosing block or loop
    IR_RETURN,   // expr, which may be NULL
} IrStmtKind;

struct IrStmt {
    IrStmtKind kind;
    bool is_moved_out; // a temporary whose value becomes another object, as an argument or a result does
    IrPosition position;
    const IrExpr *expr;
    const IrVariable *variable;
    const IrStmt *then_branch, *else_branch, *target;
    VECTOR(const IrStmt *) statements;
};

// Functions

typedef enum IrRole {
    IR_PLAIN_FUNCTION,
    IR_METHOD,
    IR_LAMBDA,
    IR_CONSTRUCTOR,
    IR_COPY_CONSTRUCTOR,
    IR_MOVE_CONSTRUCTOR,
    IR_COPY_ASSIGNMENT,
    IR_MOVE_ASSIGNMENT,
    IR_DESTRUCTOR,
} IrRole;

// The name of an unresolved function that is called wherever parse errors took code away.
#define IR_UNREADABLE_CODE "(unreadable code)"

typedef VECTOR(IrFunction *) IrFunctionList;

// Enough of a template argument to tell it from another.
typedef struct IrTemplateArgument {
    uint64_t value;  // a number, or the identity of a type or an expression
    bool is_size;    // an integer that is no enumerator or truth value
    bool is_unknown; // an expression over other templates' parameters
} IrTemplateArgument;

// One per function or instantiation, so the pointer is its identity. A call that cannot be resolved gets a function
// with the name as written, no body and is_unresolved.
struct IrFunction {
    const char *name;           // bare; a lambda has that of the function around it
    const char *qualified_name; // with no template arguments and no inline namespaces: "std::vector::data"
    IrPosition position;        // of the name, in the definition if there is one
    IrRole role;
    bool is_kernel, is_device, is_host;
    bool is_dependent;  // a template that is read as written, with some or all of its parameters unknown
    bool is_unresolved; // also a declaration made up during recovery
    bool is_noreturn;
    bool only_computes;    // constexpr, and given no lambda: it neither launches a kernel nor calls the runtime
    bool is_arbitrary;     // an instantiation with made-up arguments, of a template that asserts nothing of them
    bool is_left_out;      // an instantiation of a kernel whose body the front end passed over, as one too many
    bool may_call_project; // a system header's template, given one of the project's classes or lambdas as an argument
    uint64_t read_only_parameters;                 // bit i: parameter i, `this` included, points or refers to const
    IrFunction *pattern;                           // the template that this instantiates
    VECTOR(IrTemplateArgument) template_arguments; // its own, then its class as one; empty if they are not known
    const IrType *result;
    IrModule *module; // that declares it; NULL for one that is only a name

    // The rest is filled by ir_function_body.
    bool is_lowered;
    VECTOR(const IrVariable *) parameters;
    const IrStmt *body;
    const IrExpr *max_threads;     // the first argument of __launch_bounds__
    const IrExpr *cluster_dims[3]; // the arguments of __cluster_dims__; NULL where absent
    IrFunctionList referenced;     // what the body calls, launches or takes the address of, each once
    Gap incomplete;                // why some of the body is missing, unless its cause is CAUSE_NONE
    const char *refused_instance;  // of a template: why an instantiation that the user asked for is missing, if one is
    IrFunction *definition;        // in another module, if the body is borrowed from there
    void *frontend_declaration;    // the front end's own
};

static inline bool ir_may_lead_to_project(const IrFunction *function) {
    return function->position.file->origin == IR_PROJECT || function->may_call_project;
}

// A __global__ definition that parsing lost altogether.
typedef struct IrLostKernel {
    const char *name;
    IrPosition position;
    const char *reason;
    Cause cause;        // CAUSE_NONE stands for CAUSE_PARSE_ERROR
    const char *target; // one that compiles it, for CAUSE_OTHER_TARGET
} IrLostKernel;

struct IrModule {
    Arena *arena;
    // The project's function definitions in source order, as far as lower/roots.c finds them worth reading: members,
    // templates as written and explicit instantiations included. Lambdas and implicit instantiations are reached
    // through `referenced`.
    IrFunctionList functions;
    VECTOR(IrLostKernel) lost_kernels;
    int architecture;       // 90 for sm_90
    bool per_thread_stream; // compiled with --default-stream per-thread
    // Bodies are lowered on demand, because most of a unit never matters.
    void (*lower)(IrModule *module, IrFunction *function);
    // The method of that very class, not of its bases, that is or overrides `method`; NULL if it has none.
    IrFunction *(*find_overrider)(IrModule *module, const IrType *type, IrFunction *method);
    void *frontend;
    IrSurroundings *surroundings;
    int64_t lowering_steps; // taken for all bodies so far
};

// Returns NULL for a function with no definition, in this module or another.
const IrStmt *ir_function_body(IrModule *module, IrFunction *function);

// Prints the project's functions, and the project's instantiations and lambdas that they reach.
void ir_print_module(IrModule *module, FILE *out);
