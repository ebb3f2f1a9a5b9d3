// Fences, and the barriers of a block, of a cluster and in memory.
#include "analyzer/model/trace/ptx/assembly.h"

void ptx_event(Assembly *assembly) {
    emit(assembly->builder,
         instruction_event(assembly, (EventKind)assembly->instruction->row->detail, ORDER_ACQUIRE, SCOPE_DEVICE));
}

void ptx_cluster_arrive(Assembly *assembly) {
    emit(assembly->builder, instruction_event(assembly, EVENT_CLUSTER_ARRIVE, ORDER_RELEASE, SCOPE_CLUSTER));
}

void ptx_fence(Assembly *assembly) {
    Event event = instruction_event(assembly, EVENT_FENCE, ORDER_BOTH, SCOPE_DEVICE);
    event.action = (Action)assembly->instruction->row->detail;
    emit(assembly->builder, event);
}

void ptx_proxy_fence(Assembly *assembly) {
    Event event = instruction_event(assembly, EVENT_PROXY_FENCE, ORDER_BOTH, SCOPE_THREAD);
    event.space = ptx_has(assembly->instruction, "global") ? SPACE_GLOBAL : named_space(assembly->instruction);
    emit(assembly->builder, event);
}

// bar.sync a{, b}; bar.arrive a, b; bar.red d, a{, b}, c
void ptx_barrier(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    size_t reduces = ptx_has(instruction, "red");
    Event event = instruction_event(assembly, EVENT_NAMED_BARRIER, ORDER_RELAXED, SCOPE_BLOCK);
    event.identifier = read_as(assembly, reduces, SHAPE_UNSIGNED);
    if (instruction->operands.count > 1 + 2 * reduces)
        event.count = read_as(assembly, reduces + 1, SHAPE_UNSIGNED);
    if (ptx_has(instruction, "arrive"))
        event.action = BARRIER_ARRIVE;
    if (reduces) {
        event.action = ptx_has(instruction, "popc") ? VOTE_COUNT : ptx_has(instruction, "and") ? VOTE_ALL : VOTE_ANY;
        event.value = read_as(assembly, instruction->operands.count - 1, SHAPE_BOOL);
    }
    // Before sm_70 every barrier is aligned: all threads must reach the same instruction, as with __syncthreads().
    bool is_aligned = ptx_is(instruction, "bar") || ptx_has(instruction, "aligned") ||
                      assembly->builder->context->module->architecture < 70;
    if (is_aligned && !event.count && event.action != BARRIER_ARRIVE && event.identifier == word(assembly, 0)) {
        event.kind = EVENT_BARRIER;
        event.identifier = NULL;
    }
    Event *emitted = emit(assembly->builder, event);
    if (reduces)
        write_result(assembly, give_result(assembly->builder, emitted, SHAPE_UNSIGNED));
}

// All have the form {result,} [address]{, number}.
void ptx_mbarrier(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    Action action = (Action)instruction->row->detail;
    bool arrives = action == MBARRIER_ARRIVE || action == MBARRIER_DROP;
    bool waits = action == MBARRIER_WAIT || action == MBARRIER_TEST;
    Event event = instruction_event(assembly, EVENT_MBARRIER,
                                    arrives ? ORDER_RELEASE
                                    : waits ? ORDER_ACQUIRE
                                            : ORDER_RELAXED,
                                    SCOPE_BLOCK);
    size_t at = operand_text(assembly, 0)[0] != '[';
    event.action = action;
    event.address = read_as(assembly, at, SHAPE_POINTER);
    event.size = 8;
    event.is_token = waits && !ptx_has(instruction, "parity");
    if (waits)
        event.value = read_as(assembly, at + 1, event.is_token ? SHAPE_WIDE : SHAPE_UNSIGNED);
    else if (ptx_has(instruction, "expect_tx") || action == MBARRIER_COMPLETE)
        event.bytes = read_as(assembly, at + 1, SHAPE_UNSIGNED);
    else if (instruction->operands.count > at + 1)
        event.count = read_as(assembly, at + 1, SHAPE_UNSIGNED);
    Event *emitted = emit_in_space(assembly, event, SPACE_SHARED);
    if (at && action == MBARRIER_WAIT)
        write_result(assembly, term_constant(assembly->terms, SHAPE_BOOL, true));
    else if (at && operand_text(assembly, 0)[0] != '_')
        write_result(assembly, give_result(assembly->builder, emitted, waits ? SHAPE_BOOL : SHAPE_WIDE));
}

// cp.async.mbarrier.arrive adds the arrival that it will make, unless it is .noinc. tcgen05.commit makes one.
void ptx_arrive_after(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    Event event = instruction_event(assembly, EVENT_MBARRIER, ORDER_RELEASE, SCOPE_BLOCK);
    event.action = MBARRIER_ARRIVE_AFTER;
    event.engine = (Engine)instruction->row->detail;
    event.address = read_as(assembly, 0, SHAPE_POINTER);
    event.size = 8;
    event.count = word(assembly, event.engine != ENGINE_COPY || ptx_has(instruction, "noinc"));
    event.mask = ptx_has(instruction, "multicast") ? read_as(assembly, 1, SHAPE_UNSIGNED) : NULL;
    emit_in_space(assembly, event, SPACE_SHARED);
}
