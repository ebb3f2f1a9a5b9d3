// wgmma.mma_async, which reads tiles in shared memory and uses the thread's own registers until it is waited for.
// Locals have no events otherwise, so those that it uses are remembered, and later uses of them get one.
#include "analyzer/model/trace/ptx/assembly.h"

typedef struct MatrixOperand {
    bool is_accumulator;
    int64_t declared_at;
} MatrixOperand;

static void emit_registers(Assembly *assembly, EventKind kind, Term *address, int64_t size) {
    Builder *builder = assembly->builder;
    Event event = instruction_event(assembly, kind, ORDER_RELAXED, SCOPE_THREAD);
    event.address = address;
    event.size = size;
    event.engine = ENGINE_WGMMA;
    const Object *object = term_object(address);
    if (object && object->space == SPACE_LOCAL) {
        MatrixOperand operand = {kind == EVENT_ASYNC_COPY, object->declared_at};
        map_put_pointer(builder->arena, &builder->ptx->matrix_operands, object,
                        arena_copy(builder->arena, &operand, sizeof operand));
        emit_in_space(assembly, event, SPACE_LOCAL);
    } else
        give_up(builder, CAUSE_ADDRESS_UNKNOWN, "the accumulator of a matrix instruction could not be worked out");
    if (kind == EVENT_ASYNC_COPY) {
        Term *parts[] = {thread_rank(builder), number_of_place(builder, current_site(builder).position)};
        Term *sums =
            term_unknown(assembly->terms, TERM_OPAQUE, (Shape){FORM_BYTES, (int32_t)size + 1}, "wgmma", parts, 2);
        poke(builder, address, term_extract(assembly->terms, sums, 0, (Shape){FORM_BYTES, (int32_t)size}));
    }
}

// Emits one event for each run of registers that are neighbours in a local.
static void use_registers(Assembly *assembly, size_t index, EventKind kind) {
    enum { REGISTER_SIZE = 4 };
    StringList names = ptx_members(assembly->builder->arena, operand_text(assembly, index));
    Term *start = NULL;
    int64_t size = 0;
    FOR_EACH (name, names) {
        size_t number;
        if (!operand_number(assembly, *name, &number))
            continue;
        Term *address = number < assembly->output_count ? assembly->operands.items[number] : assembly->sources[number];
        if (start && address == term_offset(assembly->terms, start, size)) {
            size += REGISTER_SIZE;
            continue;
        }
        if (start)
            emit_registers(assembly, kind, start, size);
        start = address;
        size = REGISTER_SIZE;
    }
    if (start)
        emit_registers(assembly, kind, start, size);
}

static void read_tile(Assembly *assembly, size_t index, int rows, int row_bytes, size_t transposer) {
    const PtxInstruction *instruction = assembly->instruction;
    // Only 16-bit types can be transposed.
    int element_size = ptx_type(instruction, 1).size;
    Tile tile = {read_as(assembly, index, SHAPE_WIDE),
                 word(assembly, rows),
                 element_size == 2 ? read_operand(assembly, transposer) : word(assembly, 0),
                 row_bytes,
                 element_size,
                 ENGINE_WGMMA};
    Event event = tile_read(assembly, &tile);
    if (event.address)
        emit_in_space(assembly, event, SPACE_SHARED);
}

// wgmma.mma_async.m64nNkK d, a, b, ...{, transpose a}, transpose b. A row of A has 32 bytes, and so has one of B,
// or 64 if A is sparse.
void ptx_wgmma(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    size_t count = instruction->operands.count;
    int columns = ptx_number_after(instruction, "m64n", 0);
    if (!columns || count < 4) {
        give_up(assembly->builder, CAUSE_NOT_MODELLED, "the shape of '%s' is not known", instruction->opcode);
        return;
    }
    if (operand_text(assembly, 1)[0] == '{')
        use_registers(assembly, 1, EVENT_ASYNC_READ);
    else
        read_tile(assembly, 1, 64, 32, count - 2);
    read_tile(assembly, 2, columns, ptx_has(instruction, "sp") ? 64 : 32, count - 1);
    use_registers(assembly, 0, EVENT_ASYNC_COPY);
}

// An unrolled epilogue uses hundreds of registers on one line, and one event says all that they would.
static bool repeats_earlier_use(Builder *builder, Term *address, int64_t size, Term *written) {
    enum { FURTHEST_BACK = 256 };
    const EventList *events = &builder->trace->events;
    IrPosition position = current_site(builder).position;
    for (size_t back = 1; back <= events->count && back < FURTHEST_BACK; back++) {
        Event *earlier = events->items[events->count - back];
        if (earlier->site.position.line != position.line || earlier->site.position.file != position.file ||
            earlier->guard != builder->state.guard || earlier->loop != builder->loop || earlier->engine == ENGINE_WGMMA)
            return false;
        if (earlier->kind == EVENT_REGISTER_USE && term_object(earlier->address) == term_object(address)) {
            earlier->size += address == term_offset(builder->terms, earlier->address, earlier->size) ? size : 0;
            earlier->value = written ? written : earlier->value;
            return true;
        }
    }
    return false;
}

void note_register_use(Builder *builder, Term *address, Shape shape, bool writes) {
    const Object *object = term_object(address);
    const MatrixOperand *operand =
        builder->ptx && object ? map_get_pointer(&builder->ptx->matrix_operands, object) : NULL;
    // A copy of A that is declared anew for each instruction gets new registers.
    if (!operand || (!operand->is_accumulator && operand->declared_at != object->declared_at))
        return;
    // The value only tells a write from a read.
    Term *written = writes ? term_constant(builder->terms, SHAPE_INT, 0) : NULL;
    if (!repeats_earlier_use(builder, address, shape.size, written))
        emit(builder, (Event){EVENT_REGISTER_USE, .address = address, .size = shape.size, .space = SPACE_LOCAL,
                              .value = written});
}
