// The execution of one inline-assembly statement. Private to this folder.
#pragma once

#include "analyzer/model/trace/builder.h"
#include "analyzer/model/trace/ptx/parse.h"

#define SHAPE_WIDE ((Shape){FORM_UNSIGNED, 8})

typedef struct Statement {
    PtxProgram program;
    const IrStmt *tree;    // its jumps as blocks and loops; NULL if it has none
    const IrStmt **leaves; // for each jump, the statement in the tree that makes it
    bool is_scoped;        // its registers end with it
} Statement;

typedef struct Assembly {
    Builder *builder;
    Terms *terms;
    const Statement *statement;
    const IrExpr *expr;   // NULL for an intrinsic
    const char *spelling; // the name of an intrinsic
    TermList operands;    // the addresses of the outputs, then the values of the inputs
    size_t output_count;
    Term **sources; // for each input of a matrix instruction, the address of the local that holds it, if any
    VECTOR(Object *) registers; // that it wrote
    const PtxInstruction *instruction;
} Assembly;

// What lasts from one statement of a trace to the next.
struct PtxState {
    Assembly *running;
    Map statements, registers, matrix_operands;
    IrVariable tensor_memory;
    const Term *allocation; // where tcgen05.alloc put its address
};

typedef void InstructionHandler(Assembly *assembly);

// operands.c. An operand that is missing has the text "" and an unknown value.
const char *operand_text(const Assembly *assembly, size_t index);
// Is the text "%N", for an operand of the statement?
bool operand_number(const Assembly *assembly, const char *text, size_t *number);
Shape output_shape(const Assembly *assembly, size_t number);
Term *read_text(Assembly *assembly, const char *text);
Term *read_operand(Assembly *assembly, size_t index);
// Converts an integer; takes the bits of anything else.
Term *read_as(Assembly *assembly, size_t index, Shape shape);
Term *reinterpret(const Assembly *assembly, Shape shape, Term *value);
Shape shape_of_ptx_type(PtxType type);
void write_register(Assembly *assembly, const char *name, Term *value);
// Writes the first operand, sharing the value out if that is a vector.
void write_result(Assembly *assembly, Term *value);
// The same for "d|p".
void write_pair(Assembly *assembly, Term *value, Term *predicate);

// special_registers.c; NULL if there is none of that name.
Term *special_register(Assembly *assembly, const char *name);
Term *lane_number(const Assembly *assembly);
Term *cluster_rank(const Assembly *assembly);
// Where the address lies in the shared memory of another block of the cluster.
Term *address_in_block(const Assembly *assembly, Term *address, Term *rank);
InstructionHandler ptx_elect, ptx_map_address, ptx_rank_of_address;

// jumps.c
void structure_jumps(Arena *arena, Statement *statement, const IrExpr *expr);
InstructionHandler ptx_jump;

// values.c, integers.c
InstructionHandler ptx_data, ptx_move, ptx_convert, ptx_select, ptx_compare, ptx_operation, ptx_integer;

// accesses.c
// An event with the instruction's name, order and scope, which default to those given.
Event instruction_event(const Assembly *assembly, EventKind kind, Order order, Scope scope);
// Emits an event whose address is known to be in that space, unless that is SPACE_UNKNOWN.
Event *emit_in_space(const Assembly *assembly, Event event, Space space);
Space named_space(const PtxInstruction *instruction);
Action atomic_action(const PtxInstruction *instruction);
Shape accessed_shape(const PtxInstruction *instruction);
InstructionHandler ptx_access, ptx_matrix_access, ptx_overwrite, ptx_tensor_map_copy;

// barriers.c, collectives.c
InstructionHandler ptx_event, ptx_fence, ptx_proxy_fence, ptx_barrier, ptx_cluster_arrive, ptx_mbarrier,
    ptx_arrive_after, ptx_shuffle, ptx_collective;
void meet_in_warp(const Assembly *assembly);
// Begins a branch that the first `count` lanes of each warp take.
Branch begin_first_lanes(const Assembly *assembly, int count);

// copies.c
InstructionHandler ptx_commit, ptx_wait_group, ptx_wait_all, ptx_copy, ptx_bulk_copy, ptx_remote_store,
    ptx_cancel_cluster;

// descriptors.c
typedef struct Tile {
    Term *descriptor;
    Term *rows;          // M or N
    Term *is_transposed; // so that M or N is contiguous, and not K
    int row_bytes;       // K times the size of an element
    int element_size;
    Engine engine;
} Tile;

// The asynchronous read of a tile in this block's shared memory. It has no address if the tile could not be placed.
Event tile_read(Assembly *assembly, const Tile *tile);

// wgmma.c, tensor_memory.c
InstructionHandler ptx_wgmma, ptx_tensor_allocate, ptx_tensor_free, ptx_tensor_transfer, ptx_tensor_copy,
    ptx_tensor_shift, ptx_tensor_multiply;

// Arithmetic in the shape of the left operand.
static inline Term *apply(const Assembly *assembly, Operation operation, Term *left, Term *right) {
    bool is_test = operation == OP_EQUAL || operation == OP_LESS;
    return term_binary(assembly->terms, operation, is_test ? SHAPE_BOOL : left->shape, left, right);
}

static inline Term *apply_number(const Assembly *assembly, Operation operation, Term *left, int64_t right) {
    return apply(assembly, operation, left, term_constant(assembly->terms, left->shape, right));
}

static inline Term *word(const Assembly *assembly, int64_t value) {
    return term_constant(assembly->terms, SHAPE_UNSIGNED, value);
}

// `count` bits of the value, from bit `first`.
static inline Term *bits_of(const Assembly *assembly, Term *value, int first, int count) {
    return apply_number(assembly, OP_AND, apply_number(assembly, OP_SHIFT_RIGHT, value, first),
                        ((int64_t)1 << count) - 1);
}
