// Loads, stores and atomics that are complete when the instruction is.
#include "analyzer/model/trace/ptx/assembly.h"

Event instruction_event(const Assembly *assembly, EventKind kind, Order order, Scope scope) {
    static const char *const orders[] = {"relaxed", "acquire", "release", "acq_rel"};
    static const char *const scopes[] = {
        [SCOPE_BLOCK] = "cta", [SCOPE_CLUSTER] = "cluster", [SCOPE_DEVICE] = "gpu", [SCOPE_SYSTEM] = "sys"};
    const PtxInstruction *instruction = assembly->instruction;
    // The qualifiers of an ordinary access or a fence are what a finding is about. Those of the rest are only long.
    InstructionFamily family = instruction->row->family;
    bool is_spelled_out =
        family == PTX_ACCESS || family == PTX_FENCE || family == PTX_SHUFFLE || family == PTX_COLLECTIVE;
    const char *name = is_spelled_out ? instruction->opcode : instruction->row->name;
    Event event = {kind,
                   .spelling = assembly->spelling ? assembly->spelling : spelling_of_call(assembly->builder, name),
                   .scope = scope, .order = order};
    for (Order other = ORDER_RELAXED; other <= ORDER_BOTH; other++)
        event.order = ptx_has(instruction, orders[other]) ? other : event.order;
    for (Scope other = SCOPE_BLOCK; other <= SCOPE_SYSTEM; other++)
        event.scope = ptx_has(instruction, scopes[other]) ? other : event.scope;
    return event;
}

Space named_space(const PtxInstruction *instruction) {
    return ptx_has(instruction, "shared") ? SPACE_SHARED : SPACE_UNKNOWN;
}

Event *emit_in_space(const Assembly *assembly, Event event, Space space) {
    event.space = space;
    return emit_in_known_space(assembly->builder, event);
}

Action atomic_action(const PtxInstruction *instruction) {
    static const char *const names[] = {
        [ATOMIC_ADD] = "add", [ATOMIC_EXCHANGE] = "exch", [ATOMIC_COMPARE_EXCHANGE] = "cas", [ATOMIC_AND] = "and",
        [ATOMIC_OR] = "or",   [ATOMIC_INCREMENT] = "inc", [ATOMIC_DECREMENT] = "dec",        [ATOMIC_MIN] = "min",
        [ATOMIC_MAX] = "max", [ATOMIC_XOR] = "xor"};
    for (size_t action = 0; action < COUNT_OF(names); action++)
        if (names[action] && ptx_has(instruction, names[action]))
            return (Action)action;
    return ATOMIC_OTHER;
}

Shape accessed_shape(const PtxInstruction *instruction) {
    int count = ptx_number_after(instruction, "v", 1);
    PtxType type = ptx_type(instruction, 0);
    if (count > 1)
        return (Shape){FORM_BYTES, count * type.size};
    return ptx_has(instruction, "f32") || ptx_has(instruction, "f64") ? (Shape){FORM_FLOAT, type.size}
                                                                      : shape_of_ptx_type(type);
}

// Cache operators such as .cg and .cv are hints: the assembler may still keep the value, whatever `asm volatile` says.
static Access access_of(const PtxInstruction *instruction, const Event *event) {
    if (event->kind == EVENT_ATOMIC || event->order || ptx_has(instruction, "relaxed"))
        return ACCESS_ATOMIC;
    return ptx_has(instruction, "volatile") ? ACCESS_VOLATILE : ACCESS_HINTED;
}

void ptx_access(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    Builder *builder = assembly->builder;
    Event event = instruction_event(assembly, (EventKind)instruction->row->detail, ORDER_RELAXED,
                                    ptx_is(instruction, "multimem") ? SCOPE_SYSTEM : SCOPE_DEVICE);
    size_t at = operand_text(assembly, 0)[0] != '[';
    Shape shape = accessed_shape(instruction);
    event.address = read_as(assembly, at, SHAPE_POINTER);
    event.space = named_space(instruction);
    event.access = access_of(instruction, &event);
    event.action = event.kind == EVENT_ATOMIC ? atomic_action(instruction) : ACTION_NONE;
    if (event.action == ATOMIC_COMPARE_EXCHANGE)
        event.expected = read_as(assembly, at + 1, shape);
    if (event.kind != EVENT_LOAD)
        event.value = read_as(assembly, at + 1 + (event.expected != NULL), shape);
    Term *result = event.value;
    if (event.access == ACCESS_ATOMIC || !term_object(event.address) ||
        space_of_address(builder, event.address) != SPACE_LOCAL)
        result = emit_atomic(builder, event, shape);
    else if (event.value)
        store(builder, event.address, event.value, shape, ACCESS_PLAIN);
    else
        result = load(builder, event.address, shape, ACCESS_PLAIN);
    if (at)
        write_result(assembly, result);
}

// ldmatrix and stmatrix: each of the first lanes gives the address of one row of 16 bytes, and the whole warp meets.
void ptx_matrix_access(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    Builder *builder = assembly->builder;
    Event event = instruction_event(assembly, (EventKind)instruction->row->detail, ORDER_RELAXED, SCOPE_THREAD);
    Shape row = {FORM_BYTES, 16};
    event.address = read_as(assembly, event.kind == EVENT_LOAD, SHAPE_POINTER);
    event.size = row.size;
    Term *parts[] = {event.kind == EVENT_STORE ? read_operand(assembly, 1) : NULL, thread_rank(builder)};
    event.value = parts[0] ? term_unknown(assembly->terms, TERM_OPAQUE, row, "fragment", parts, 2) : NULL;
    meet_in_warp(assembly);
    Branch branch =
        begin_first_lanes(assembly, ptx_number_after(instruction, "x", 4) * (ptx_has(instruction, "m16n16") ? 16 : 8));
    Event *emitted = emit_in_space(assembly, event, SPACE_SHARED);
    if (event.kind == EVENT_LOAD)
        parts[0] = give_result(builder, emitted, row);
    branch_end(builder, &branch);
    meet_in_warp(assembly);
    if (event.kind == EVENT_STORE)
        return;
    parts[0] = term_select(assembly->terms, branch.node->condition, parts[0], term_constant(assembly->terms, row, 0));
    write_result(assembly, term_unknown(assembly->terms, TERM_OPAQUE, row, "fragment", parts, 2));
}

static Event run_access(Assembly *assembly, EventKind kind, size_t index, int64_t size) {
    Event event = instruction_event(assembly, kind, ORDER_RELAXED, SCOPE_THREAD);
    event.address = read_as(assembly, index, SHAPE_POINTER);
    event.size = size;
    event.order = ORDER_RELAXED;
    return event;
}

void ptx_overwrite(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    Term *size = instruction->row->detail ? word(assembly, instruction->row->detail) : read_as(assembly, 1, SHAPE_INT);
    if (!term_is_constant(size) || size->value <= 0) {
        give_up(assembly->builder, CAUSE_NOT_MODELLED, "how much '%s' writes is not known", instruction->row->name);
        return;
    }
    Event event = run_access(assembly, EVENT_STORE, 0, size->value);
    Term *last = read_operand(assembly, instruction->operands.count - 1);
    event.value = term_unknown(assembly->terms, TERM_OPAQUE, (Shape){FORM_BYTES, (int32_t)size->value},
                               instruction->opcode, &last, 1);
    emit_in_space(assembly, event, named_space(instruction));
}

// The warp copies a tensor map from shared to global memory together.
void ptx_tensor_map_copy(Assembly *assembly) {
    Shape map = {FORM_BYTES, 128};
    Branch branch = begin_first_lanes(assembly, 1);
    Event write = run_access(assembly, EVENT_STORE, 0, map.size);
    write.value = give_result(
        assembly->builder, emit_in_space(assembly, run_access(assembly, EVENT_LOAD, 1, map.size), SPACE_SHARED), map);
    emit_in_space(assembly, write, SPACE_UNKNOWN);
    branch_end(assembly->builder, &branch);
    meet_in_warp(assembly);
}
