// Symbolic values. Terms are shared: within one table, equal terms are the same pointer.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/ir/ir.h"
#include "analyzer/model/symbolic/arithmetic.h"

typedef struct Term Term;
typedef struct Event Event;
typedef struct Loop Loop;

typedef enum Space { SPACE_UNKNOWN, SPACE_LOCAL, SPACE_SHARED, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_HOST } Space;

// A piece of memory with a name: one variable in one inlined call, or in host code whatever a pointer points at.
typedef struct Object {
    uint32_t id;
    Space space;
    const IrVariable *variable; // NULL for the memory behind a host pointer
    Term *initial;              // its contents before the trace writes it; NULL for a local
    int64_t declared_at;        // the step of the trace at which a local last began its life; 0 for other memory
    const bool *is_alive;       // of a local: whether its call is still running; NULL for other memory
    bool is_exposed;            // a host local whose address went to the runtime, or that took part in an EVENT_COPY
} Object;

// A value that one round of a loop hands to the next.
typedef struct Carried {
    Loop *loop;
    Term *self, *initial, *next;
} Carried;

typedef enum TermKind {
    TERM_CONSTANT,  // value
    TERM_INPUT,     // unknown, but the same in all threads: the bytes at offset `value` of whatever `source` stands for
    TERM_BUILTIN,   // value is 3 * IrBuiltin + axis, or BUILTIN_RANK
    TERM_OBJECT,    // the address of object
    TERM_FUNCTION,  // the address of function
    TERM_RESULT,    // of event; value is 0, or 1 + the argument through which a host call handed it back
    TERM_CARRIED,   // carried, at the head of its loop
    TERM_OPERATION, // operation on [0] and perhaps [1]
    TERM_SELECT,    // [0] ? [1] : [2]
    TERM_BOUNDED,   // [0], used as an index into an array of [1] elements
    TERM_SHARED_AT, // the address in this block's shared memory whose low 18 bits are [0], as in a matrix descriptor
    TERM_OPAQUE,    // some function, which `value` identifies, of the operands
    TERM_GUESS,     // the same, where the code was not understood
    TERM_PART,      // the bytes of [0] from offset `value`
    TERM_RECORD,    // the bytes of [0], overlaid with cells
} TermKind;

// A thread's number within its block. Unlike threadIdx.y, it does not suggest that the block has a second axis.
// The same goes for a block's number within the grid.
enum { BUILTIN_RANK = 12, BUILTIN_BLOCK_RANK = 15 };
// A block's number within its cluster, and the cluster's size along x, to which the axis is added.
enum { BUILTIN_CLUSTER_RANK = 18, BUILTIN_CLUSTER_DIM = 21 };
// As on the hardware, these bits of a shared address hold the cluster rank of the block that it belongs to.
enum { CLUSTER_RANK_SHIFT = 24, MOST_CLUSTER_BLOCKS = 16 };

typedef struct Cell {
    int64_t offset;
    Term *value;
} Cell;

// The bits of Term.depends_on; they do not look inside results and carried values.
enum { ON_THREAD = 1, ON_BLOCK = 2, ON_GRID_SIZE = 4, ON_INPUT = 8, ON_EVENT = 16, ON_LOOP = 32, ON_GUESS = 64 };

struct Term {
    TermKind kind;
    Operation operation;
    Shape shape;
    int64_t value;
    union {
        const void *source;
        Object *object;
        IrFunction *function;
        Event *event;
        Carried *carried;
    };
    Term *operands[3];
    // The fields above are the term's identity, together with the cells.
    const Cell *cells; // sorted and disjoint
    uint32_t cell_count;
    uint32_t id; // dense, and higher than those of the operands
    unsigned depends_on;
    bool is_compile_time; // an input that stands for a template parameter or a missing macro
    Term *base;           // of an address: the pointer or object that it is an offset from
    Term *latest;         // the result or carried value in it that was made last
    const char *name;     // for messages
    const IrField *field; // the member that this address was last seen to name, or that this pointer was read from
};

typedef VECTOR(Term *) TermList;

typedef struct TermSlot TermSlot;

typedef struct Terms {
    Arena *arena;
    TermList all;
    TermSlot *slots;
    size_t capacity;
} Terms;

Shape shape_of_type(const IrType *type);

// Returns the shared term that equals `key`. The constructors below simplify first, and are what callers want.
Term *term_intern(Terms *terms, Term key);

Term *term_constant(Terms *terms, Shape shape, int64_t value);
Term *term_input(Terms *terms, Shape shape, const void *source, const char *name);
Term *term_builtin(Terms *terms, IrBuiltin builtin, int axis);
Term *term_unary(Terms *terms, Operation operation, Shape shape, Term *operand);
Term *term_binary(Terms *terms, Operation operation, Shape shape, Term *left, Term *right);
Term *term_convert(Terms *terms, Shape shape, Term *operand);
Term *term_select(Terms *terms, Term *condition, Term *when_true, Term *when_false);
Term *term_not(Terms *terms, Term *condition);
Term *term_and(Terms *terms, Term *left, Term *right);
Term *term_or(Terms *terms, Term *left, Term *right);
Term *term_offset(Terms *terms, Term *address, int64_t bytes);
// `kind` is TERM_OPAQUE or TERM_GUESS.
Term *term_unknown(Terms *terms, TermKind kind, Shape shape, const char *name, Term *const *operands, size_t count);

// Records and arrays.
Term *term_extract(Terms *terms, Term *whole, int64_t offset, Shape shape);
// The same for a member or an element, which is never the whole even if it comes first and its type is unknown.
Term *term_member(Terms *terms, Term *whole, int64_t offset, Shape shape);
Term *term_insert(Terms *terms, Term *whole, int64_t offset, Term *part);
// The same for many parts at once, in the order of their offsets. More than MOST_TABLE_CELLS numbers give a guess.
enum { MOST_TABLE_CELLS = 4096 };
Term *term_insert_all(Terms *terms, Term *whole, const Cell *parts, uint32_t count);
// The name of the unknown that a local holds before it is written.
#define TERM_UNSET "unset"
bool term_is_unset(const Term *term);
Term *term_merge_records(Terms *terms, Term *condition, Term *when_true, Term *when_false);

// Copies a term of another table. What the other trace computed at run time becomes an input.
Term *term_import(Terms *terms, Map *imported, Term *foreign);

static inline bool term_is_constant(const Term *term) {
    return term && term->kind == TERM_CONSTANT;
}

static inline bool term_is(const Term *term, Operation operation) {
    return term->kind == TERM_OPERATION && term->operation == operation;
}

static inline Term *term_without_not(Term *condition) {
    return term_is(condition, OP_NOT) ? condition->operands[0] : condition;
}

static inline bool term_is_opposite(const Term *left, const Term *right) {
    return (term_is(left, OP_NOT) && left->operands[0] == right) ||
           (term_is(right, OP_NOT) && right->operands[0] == left);
}

// Splits an address into what it returns and a constant number of bytes.
Term *term_split_offset(Term *address, int64_t *bytes);
Term *term_without_conversions(Term *term);
// On axis 0, the thread's rank in its block counts too.
static inline bool term_is_thread_index(Term *term, int axis) {
    term = term_without_conversions(term);
    return term->kind == TERM_BUILTIN && (term->value == axis || (axis == 0 && term->value == BUILTIN_RANK));
}
// The object that an address lies in, if that is known.
Object *term_object(const Term *address);

// Calls `visit` once on each term that `root` is made of, and goes into the operands of those for which it returns
// true. `seen` lets several walks share their work.
typedef struct TermWalk {
    Arena *arena;
    bool (*visit)(struct TermWalk *walk, Term *term);
    void *context;
    Map seen;
} TermWalk;

void term_walk(TermWalk *walk, Term *root);
// The terms of one kind that `root` is made of.
TermList term_collect(Arena *arena, Term *root, TermKind kind);
// Is `root` made of an input that passes the test?
typedef bool InputTest(const Term *input, const void *context);
bool term_has_input(Term *root, InputTest *test, const void *context);
bool has_input_among(Term *root, const Map *inputs);
