// Asynchronous copies, and the groups in which asynchronous work is awaited.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/ptx/assembly.h"

static Event engine_event(const Assembly *assembly, EventKind kind, Engine engine) {
    Event event = instruction_event(assembly, kind, ORDER_RELAXED, SCOPE_DEVICE);
    event.engine = engine;
    return event;
}

void ptx_commit(Assembly *assembly) {
    emit(assembly->builder, engine_event(assembly, EVENT_ASYNC_COMMIT, (Engine)assembly->instruction->row->detail));
}

static void wait_for_groups(Assembly *assembly, Term *pending) {
    Event event = engine_event(assembly, EVENT_ASYNC_WAIT, (Engine)assembly->instruction->row->detail);
    event.action = ptx_has(assembly->instruction, "read") ? WAIT_FOR_READS : ACTION_NONE;
    event.value = pending;
    emit(assembly->builder, event);
}

void ptx_wait_group(Assembly *assembly) {
    wait_for_groups(assembly, read_as(assembly, 0, SHAPE_INT));
}

void ptx_wait_all(Assembly *assembly) {
    ptx_commit(assembly);
    wait_for_groups(assembly, word(assembly, 0));
    // One lane stands for the warp in its accesses to tensor memory, and the others wait for it here.
    if (assembly->instruction->row->detail != ENGINE_COPY)
        meet_in_warp(assembly);
}

// cp.async [to], [from], size{, size to read | whether to read nothing}{, cache policy}. The rest is filled with zeros.
void ptx_copy(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    Builder *builder = assembly->builder;
    Term *size = read_as(assembly, 2, SHAPE_INT);
    Shape shape = {FORM_BYTES,
                   term_is_constant(size) && size->value > 0 && size->value <= 16 ? (int32_t)size->value : 4};
    Term *to_read = word(assembly, shape.size);
    if (instruction->operands.count > 3U + ptx_has(instruction, "L2::cache_hint"))
        to_read = read_operand(assembly, 3);
    // A bool that C++ passes arrives as a size; only a predicate register asks to read nothing.
    size_t number;
    if (to_read->shape.form == FORM_BOOL && !operand_number(assembly, operand_text(assembly, 3), &number))
        to_read = term_select(assembly->terms, to_read, word(assembly, 0), word(assembly, shape.size));
    bool is_short = term_is_constant(to_read) && to_read->value > 0 && to_read->value < shape.size;
    Term *zeros = term_constant(assembly->terms, shape, 0);

    Branch branch = branch_begin(builder, to_read);
    Term *value = load(builder, read_as(assembly, 1, SHAPE_POINTER),
                       is_short ? (Shape){FORM_BYTES, (int32_t)to_read->value} : shape, ACCESS_PLAIN);
    branch_end(builder, &branch);
    Event event = engine_event(assembly, EVENT_ASYNC_COPY, ENGINE_COPY);
    event.address = read_as(assembly, 0, SHAPE_POINTER);
    event.size = shape.size;
    event.value = term_select(assembly->terms, to_read, term_insert(assembly->terms, zeros, 0, value), zeros);
    emit_in_space(assembly, event, SPACE_SHARED);
}

// The opcode names the destination's space and then the source's.
static bool writes_shared_memory(const PtxInstruction *instruction) {
    const char *shared = strstr(instruction->opcode, ".shared"), *global = strstr(instruction->opcode, ".global");
    return shared && (!global || shared < global);
}

// The mask is the last operand, but for a cache policy.
static Term *multicast_mask(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    size_t index = instruction->operands.count - 1 - ptx_has(instruction, "L2::cache_hint");
    return ptx_has(instruction, "multicast") ? read_as(assembly, index, SHAPE_UNSIGNED) : NULL;
}

// cp.async.bulk [to], [from], size{, [mbarrier]}. The tensor forms have no size, and [map, {coordinates}] for the
// side in global memory, which therefore has no event.
void ptx_bulk_copy(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    bool is_tensor = ptx_has(instruction, "tensor"), is_load = writes_shared_memory(instruction);
    Event read = engine_event(assembly, EVENT_ASYNC_READ, ENGINE_BULK);
    if (is_tensor) {
        Pattern box = {.tensor_map = read_as(assembly, is_load, SHAPE_POINTER)};
        read.pattern = arena_copy(assembly->builder->arena, &box, sizeof box);
        read.size = 1;
    } else
        set_extent(assembly->builder, &read, read_as(assembly, 2, SHAPE_UNSIGNED));
    if (is_load)
        read.barrier = read_as(assembly, is_tensor ? 2 : 3, SHAPE_POINTER);

    Event write = read;
    write.kind = EVENT_ASYNC_COPY;
    write.mask = multicast_mask(assembly);
    if (ptx_has(instruction, "reduce")) {
        write.access = ACCESS_ATOMIC;
        write.action = atomic_action(instruction);
    }
    read.address = read_as(assembly, 1, SHAPE_POINTER);
    write.address = read_as(assembly, 0, SHAPE_POINTER);
    if (!is_tensor || !is_load)
        emit_in_space(assembly, read, is_load && ptx_has(instruction, "global") ? SPACE_UNKNOWN : SPACE_SHARED);
    if (ptx_has(instruction, "cp_mask"))
        give_up(assembly->builder, CAUSE_NOT_MODELLED, "which bytes a masked bulk copy writes is not followed");
    else if (!is_tensor || is_load)
        emit_in_space(assembly, write, is_load ? SPACE_SHARED : SPACE_UNKNOWN);
}

// st.async and red.async [to], value, [mbarrier]. With no mbarrier they are releases to global memory.
void ptx_remote_store(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    bool reduces = ptx_is(instruction, "red"), has_barrier = ptx_has(instruction, "mbarrier");
    Shape shape = accessed_shape(instruction);
    Event event = has_barrier
                      ? engine_event(assembly, EVENT_ASYNC_COPY, ENGINE_REMOTE_STORE)
                      : instruction_event(assembly, reduces ? EVENT_ATOMIC : EVENT_STORE, ORDER_RELEASE, SCOPE_DEVICE);
    event.address = read_as(assembly, 0, SHAPE_POINTER);
    event.size = shape.size;
    event.value = read_as(assembly, 1, shape);
    event.access = reduces || !has_barrier ? ACCESS_ATOMIC : ACCESS_PLAIN;
    event.action = reduces ? atomic_action(instruction) : ACTION_NONE;
    event.barrier = has_barrier ? read_as(assembly, 2, SHAPE_POINTER) : NULL;
    if (has_barrier)
        emit_in_space(assembly, event, SPACE_SHARED);
    else
        emit_atomic(assembly->builder, event, shape);
}

// clusterlaunchcontrol.try_cancel [answer], [mbarrier]
void ptx_cancel_cluster(Assembly *assembly) {
    Event event = engine_event(assembly, EVENT_ASYNC_COPY, ENGINE_BULK);
    event.address = read_as(assembly, 0, SHAPE_POINTER);
    event.size = 16;
    event.barrier = read_as(assembly, 1, SHAPE_POINTER);
    if (ptx_has(assembly->instruction, "multicast")) {
        Term *bit = apply(assembly, OP_SHIFT_LEFT, word(assembly, 1), special_register(assembly, "cluster_nctarank"));
        event.mask = apply_number(assembly, OP_SUBTRACT, bit, 1);
    }
    emit_in_space(assembly, event, SPACE_SHARED);
}
