// The tcgen05 instructions. Tensor memory has 128 lanes of 512 columns, and an address is lane << 16 | column. A warp
// reaches one quarter of the lanes, so it is modelled as a shared array of four rows, with a word for each column.
#include "analyzer/model/trace/ptx/assembly.h"

#include <stdlib.h>

enum { QUARTERS = 4, QUARTER_BYTES = 2048, COLUMN_BYTES = 4 };

static Term *tensor_address(const Assembly *assembly, Term *packed) {
    static const IrType byte = {IR_INTEGER, .size = 1};
    static const IrType array = {IR_ARRAY, .size = QUARTERS * QUARTER_BYTES, .element = &byte,
                                 .count = QUARTERS * QUARTER_BYTES};
    Builder *builder = assembly->builder;
    IrVariable *memory = &builder->ptx->tensor_memory;
    if (!memory->type)
        *memory = (IrVariable){"tensor memory", &array, IR_SHARED, current_site(builder).position};
    Term *offset =
        apply(assembly, OP_ADD, apply_number(assembly, OP_MULTIPLY, bits_of(assembly, packed, 21, 2), QUARTER_BYTES),
              apply_number(assembly, OP_MULTIPLY, bits_of(assembly, packed, 0, 9), COLUMN_BYTES));
    return apply(assembly, OP_ADD, address_of_object(builder, object_of_variable(builder, memory)),
                 term_convert(assembly->terms, SHAPE_LONG, offset));
}

static Event columns_event(Assembly *assembly, EventKind kind, size_t index, Term *columns) {
    Event event = instruction_event(assembly, kind, ORDER_RELAXED, SCOPE_THREAD);
    event.address = tensor_address(assembly, read_as(assembly, index, SHAPE_UNSIGNED));
    event.engine = ENGINE_TCGEN;
    Pattern pattern = {apply_number(assembly, OP_MULTIPLY, columns, COLUMN_BYTES),
                       {word(assembly, QUARTERS)},
                       {word(assembly, QUARTER_BYTES)}};
    event.pattern = arena_copy(assembly->builder->arena, &pattern, sizeof pattern);
    event.size = 1;
    return event;
}

// With .cta_group::2, one thread's instruction works in both blocks of a pair, at the same addresses.
static void emit_in_group(Assembly *assembly, Event event) {
    if (!event.address)
        return;
    emit_in_space(assembly, event, SPACE_SHARED);
    if (ptx_has(assembly->instruction, "cta_group::2")) {
        event.address =
            address_in_block(assembly, event.address, apply_number(assembly, OP_XOR, cluster_rank(assembly), 1));
        emit_in_space(assembly, event, SPACE_SHARED);
    }
}

// The first allocation starts at column 0.
void ptx_tensor_allocate(Assembly *assembly) {
    Event event = instruction_event(assembly, EVENT_STORE, ORDER_RELAXED, SCOPE_THREAD);
    event.address = read_as(assembly, 0, SHAPE_POINTER);
    event.size = 4;
    event.value = word(assembly, 0);
    PtxState *state = assembly->builder->ptx;
    if (state->allocation && state->allocation != event.address) {
        give_up(assembly->builder, CAUSE_NOT_MODELLED, "where a second allocation of tensor memory lies is not known");
        event.value = guess(assembly->builder, SHAPE_UNSIGNED, "tensor memory");
    } else
        state->allocation = event.address;
    Branch branch = begin_first_lanes(assembly, 1);
    emit_in_space(assembly, event, SPACE_SHARED);
    branch_end(assembly->builder, &branch);
    meet_in_warp(assembly);
}

// tcgen05.dealloc address, columns. Another block may get the columns at once, so this counts as writing them.
void ptx_tensor_free(Assembly *assembly) {
    meet_in_warp(assembly);
    Event event = columns_event(assembly, EVENT_ASYNC_COPY, 0, read_as(assembly, 1, SHAPE_UNSIGNED));
    event.engine = ENGINE_TCGEN_STORE;
    event.action = FREE_COLUMNS;
    Branch branch = begin_first_lanes(assembly, 1);
    emit_in_space(assembly, event, SPACE_SHARED);
    branch_end(assembly->builder, &branch);
}

// Reads a shape such as .16x256b.
static bool read_shape(const Assembly *assembly, int *lanes, int *bits) {
    for (const char *dot = strchr(assembly->instruction->opcode, '.'); dot; dot = strchr(dot + 1, '.')) {
        char *rest;
        long count = strtol(dot + 1, &rest, 10), width = *rest == 'x' ? strtol(rest + 1, NULL, 10) : 0;
        if (count >= 8 && count <= 128 && width >= 32 && width <= 256) {
            *lanes = (int)count;
            *bits = (int)width;
            return true;
        }
    }
    give_up(assembly->builder, CAUSE_NOT_MODELLED, "the shape of '%s' is not modelled", assembly->instruction->opcode);
    return false;
}

// A warp can reach no other quarter than its own, so some kernels leave those bits of the address out.
static Term *in_own_quarter(const Assembly *assembly, Term *packed) {
    Term *quarter =
        bits_of(assembly, term_convert(assembly->terms, SHAPE_UNSIGNED, thread_rank(assembly->builder)), 5, 2);
    return apply(assembly, OP_OR, bits_of(assembly, packed, 0, 21), apply_number(assembly, OP_SHIFT_LEFT, quarter, 21));
}

// tcgen05.ld registers, [address] and tcgen05.st [address], registers. The first lane stands for the warp.
// The assembler itself waits before a loaded register is used.
void ptx_tensor_transfer(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    bool is_load = instruction->row->detail == ENGINE_TCGEN_LOAD;
    size_t at = is_load + ptx_has(instruction, "red");
    int lanes, bits;
    if (read_shape(assembly, &lanes, &bits)) {
        Event event =
            instruction_event(assembly, is_load ? EVENT_ASYNC_READ : EVENT_ASYNC_COPY, ORDER_RELAXED, SCOPE_THREAD);
        bool is_packed = ptx_has(instruction, "pack") || ptx_has(instruction, "unpack");
        Term *packed = in_own_quarter(assembly, read_as(assembly, at, SHAPE_UNSIGNED));
        event.engine = (Engine)instruction->row->detail;
        event.size = bits / 8 * ptx_number_after(instruction, "x", 1) * (1 + is_packed);
        Branch branch = begin_first_lanes(assembly, 1);
        for (int half = 0; half <= ptx_has(instruction, "16x32bx2"); half++) {
            event.address = tensor_address(
                assembly, half ? apply(assembly, OP_ADD, packed, read_as(assembly, at + 1, SHAPE_UNSIGNED)) : packed);
            emit_in_space(assembly, event, SPACE_SHARED);
        }
        branch_end(assembly->builder, &branch);
    }
    if (!is_load)
        return;
    Term *parts[] = {read_operand(assembly, at), thread_rank(assembly->builder)};
    Shape shape = {FORM_BYTES, 4 * (int)ptx_members(assembly->builder->arena, operand_text(assembly, 0)).count + 1};
    write_result(assembly, term_unknown(assembly->terms, TERM_OPAQUE, shape, "tensor memory", parts, 2));
}

// tcgen05.cp [address], descriptor
void ptx_tensor_copy(Assembly *assembly) {
    int lanes, bits;
    if (!read_shape(assembly, &lanes, &bits))
        return;
    Tile tile = {read_as(assembly, 1, SHAPE_WIDE), word(assembly, lanes), word(assembly, 0), bits / 8, 1, ENGINE_TCGEN};
    emit_in_group(assembly, tile_read(assembly, &tile));
    emit_in_group(assembly, columns_event(assembly, EVENT_ASYNC_COPY, 0, word(assembly, bits / 32)));
}

void ptx_tensor_shift(Assembly *assembly) {
    emit_in_group(assembly, columns_event(assembly, EVENT_ASYNC_COPY, 0, word(assembly, 8)));
}

// tcgen05.mma [d], a or [a], b{, [sparsity]}, instruction descriptor{, [scales of a], [scales of b]}, ...
void ptx_tensor_multiply(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    bool is_sparse = ptx_has(instruction, "sp");
    int blocks = ptx_has(instruction, "cta_group::2") ? 2 : 1;
    int element_size = ptx_has(instruction, "kind::tf32") ? 4 : ptx_has(instruction, "kind::f16") ? 2 : 1;
    Term *shape = read_as(assembly, 3 + is_sparse, SHAPE_UNSIGNED);
    Term *rows = apply_number(assembly, OP_MULTIPLY, bits_of(assembly, shape, 24, 5), 16 / blocks);
    Term *columns = apply_number(assembly, OP_MULTIPLY, bits_of(assembly, shape, 17, 6), 8);
    Tile tiles[] = {{NULL, rows, bits_of(assembly, shape, 15, 1), 32, element_size, ENGINE_TCGEN},
                    {NULL, apply_number(assembly, OP_DIVIDE, columns, blocks), bits_of(assembly, shape, 16, 1),
                     is_sparse ? 64 : 32, element_size, ENGINE_TCGEN}};
    for (size_t i = 1; i < instruction->operands.count; i++) {
        // The first column of the scales or the sparsity stands for the rest.
        if (operand_text(assembly, i)[0] == '[')
            emit_in_group(assembly, columns_event(assembly, EVENT_ASYNC_READ, i, word(assembly, i == 1 ? 8 : 1)));
        else if (i <= 2) {
            tiles[i - 1].descriptor = read_as(assembly, i, SHAPE_WIDE);
            emit_in_group(assembly, tile_read(assembly, &tiles[i - 1]));
        }
    }
    // These two forms fold a short accumulator so that it fills all the lanes.
    if (blocks == 2 || ptx_has(instruction, "ws"))
        columns = apply_number(assembly, OP_DIVIDE, apply(assembly, OP_MULTIPLY, columns, rows), 128);
    emit_in_group(assembly, columns_event(assembly, EVENT_ASYNC_COPY, 0, columns));
}
