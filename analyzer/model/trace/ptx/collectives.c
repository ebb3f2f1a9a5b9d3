// What the lanes of a warp do together.
#include "analyzer/model/trace/ptx/assembly.h"

void meet_in_warp(const Assembly *assembly) {
    Event event = instruction_event(assembly, EVENT_COLLECTIVE, ORDER_RELAXED, SCOPE_WARP);
    event.action = WARP_SYNC;
    emit_collective(assembly->builder, event, SHAPE_INT);
}

Branch begin_first_lanes(const Assembly *assembly, int count) {
    return branch_begin(assembly->builder,
                        count < 32 ? apply_number(assembly, OP_LESS, lane_number(assembly), count) : word(assembly, 1));
}

static Event collective_event(Assembly *assembly, Action otherwise) {
    static const char *const modes[] = {[SHUFFLE_INDEX] = "idx",  [SHUFFLE_UP] = "up", [SHUFFLE_DOWN] = "down",
                                        [SHUFFLE_XOR] = "bfly",   [VOTE_ALL] = "all",  [VOTE_ANY] = "any",
                                        [VOTE_BALLOT] = "ballot", [GROUP_SUM] = "add", [GROUP_MIN] = "min",
                                        [GROUP_MAX] = "max"};
    const PtxInstruction *instruction = assembly->instruction;
    Event event = instruction_event(assembly, EVENT_COLLECTIVE, ORDER_RELAXED, SCOPE_WARP);
    event.action = instruction->row->detail ? (Action)instruction->row->detail : otherwise;
    for (size_t mode = 0; mode < COUNT_OF(modes) && !instruction->row->detail; mode++)
        if (modes[mode] && ptx_has(instruction, modes[mode]))
            event.action = (Action)mode;
    if (ptx_has(instruction, "sync"))
        event.mask = read_as(assembly, instruction->operands.count - 1, SHAPE_UNSIGNED);
    if (event.action != WARP_SYNC && event.action != ACTIVE_MASK)
        event.value = read_operand(assembly, 1);
    return event;
}

void ptx_collective(Assembly *assembly) {
    Event event = collective_event(assembly, GROUP_VALUE);
    bool is_real = ptx_type(assembly->instruction, 0).kind == 'f';
    event.action = is_real ? GROUP_VALUE : event.action;
    Term *result =
        emit_collective(assembly->builder, event, ptx_has(assembly->instruction, "s32") ? SHAPE_INT : SHAPE_UNSIGNED);
    if (event.action != WARP_SYNC)
        write_result(assembly, result);
}

// shfl d|p, value, lane, c. Bits 8 to 12 of c hold 32 less the width. Its low bits limit the source lane: one beyond
// the limit is replaced by the thread's own, and p is false.
void ptx_shuffle(Assembly *assembly) {
    Terms *terms = assembly->terms;
    Event event = collective_event(assembly, SHUFFLE_INDEX);
    Term *control = read_as(assembly, 3, SHAPE_INT), *own = term_convert(terms, SHAPE_INT, lane_number(assembly));
    Term *segment = bits_of(assembly, control, 8, 5), *inside = apply_number(assembly, OP_XOR, segment, 31);
    Term *first = apply(assembly, OP_AND, own, segment), *limit = apply(assembly, OP_AND, control, inside);
    Term *last = apply(assembly, OP_OR, first, limit);
    event.lane = read_as(assembly, 2, SHAPE_INT);
    Term *operand = bits_of(assembly, event.lane, 0, 5);
    bool is_up = event.action == SHUFFLE_UP;
    Term *source = event.action == SHUFFLE_INDEX
                       ? apply(assembly, OP_OR, first, apply(assembly, OP_AND, operand, inside))
                       : apply(assembly,
                               is_up                          ? OP_SUBTRACT
                               : event.action == SHUFFLE_DOWN ? OP_ADD
                                                              : OP_XOR,
                               own, operand);
    Term *is_beyond = apply(assembly, OP_LESS, is_up ? source : last, is_up ? last : source);
    event.width = apply_number(assembly, OP_ADD, inside, 1);
    if (term_is_constant(limit) && term_is_constant(inside) && limit->value != (is_up ? 0 : inside->value)) {
        event.action = SHUFFLE_INDEX;
        event.lane = term_select(terms, is_beyond, own, source);
        event.width = word(assembly, 32);
    }
    write_pair(assembly, emit_collective(assembly->builder, event, event.value->shape), term_not(terms, is_beyond));
}
