// Instructions that move, convert, compare and choose values, and those whose result is not worked out.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/ptx/assembly.h"

void ptx_data(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    Arena *arena = assembly->builder->arena;
    if (!instruction->operands.count || operand_text(assembly, 0)[0] == '[')
        return;
    TermList inputs = {0};
    for (size_t i = 1; i < instruction->operands.count; i++) {
        StringList members = ptx_members(arena, operand_text(assembly, i));
        FOR_EACH (member, members)
            PUSH(arena, inputs, read_text(assembly, *member));
    }
    // What is taken out of opaque bytes counts as data.
    bool is_guess = instruction->row->family == PTX_GUESS || instruction->row->family == PTX_UNMODELLED;
    Shape shape = {FORM_BYTES, 8 * (int)ptx_members(arena, operand_text(assembly, 0)).count + 8};
    write_result(assembly, term_unknown(assembly->terms, is_guess ? TERM_GUESS : TERM_OPAQUE, shape,
                                        instruction->opcode, inputs.items, inputs.count));
}

void ptx_move(Assembly *assembly) {
    Term *value = read_operand(assembly, 1);
    PtxType type = ptx_type(assembly->instruction, 0);
    bool is_resized = operand_text(assembly, 0)[0] == '{' || type.kind == 'p';
    write_result(assembly, is_resized && value->shape.form != FORM_FLOAT
                               ? reinterpret(assembly, shape_of_ptx_type(type), value)
                               : value);
}

void ptx_convert(Assembly *assembly) {
    PtxType to = ptx_type(assembly->instruction, 0), from = ptx_type(assembly->instruction, 1);
    if (to.kind == 'f' || from.kind == 'f' || to.size > 8 || from.size > 8) {
        ptx_data(assembly);
        return;
    }
    Term *value = read_as(assembly, 1, shape_of_ptx_type(from));
    if (ptx_has(assembly->instruction, "sat")) {
        int bits = 8 * to.size - (to.kind == 's');
        if (bits < 8 * from.size - (from.kind == 's'))
            value = apply_number(assembly, OP_MIN, value, (int64_t)(((uint64_t)1 << bits) - 1));
        if (from.kind == 's' && (to.kind != 's' || to.size < from.size))
            value = apply_number(assembly, OP_MAX, value, to.kind == 's' ? -((int64_t)1 << bits) : 0);
    }
    write_result(assembly, term_convert(assembly->terms, shape_of_ptx_type(to), value));
}

void ptx_select(Assembly *assembly) {
    bool tests_sign = ptx_is(assembly->instruction, "slct");
    PtxType type = ptx_type(assembly->instruction, 0);
    if (tests_sign && ptx_type(assembly->instruction, 1).kind == 'f') {
        ptx_data(assembly);
        return;
    }
    Shape shape = type.kind == 'f' ? (Shape){FORM_FLOAT, type.size} : shape_of_ptx_type(type);
    Term *condition =
        tests_sign ? term_not(assembly->terms, apply_number(assembly, OP_LESS, read_as(assembly, 3, SHAPE_INT), 0))
                   : read_operand(assembly, 3);
    write_result(assembly,
                 term_select(assembly->terms, condition, read_as(assembly, 1, shape), read_as(assembly, 2, shape)));
}

// NULL for a test that has to do with NaNs.
static Term *comparison(Assembly *assembly, Shape shape) {
    static const struct {
        const char *name;
        Operation operation;
        bool is_swapped, is_negated;
    } tests[] = {{"eq", OP_EQUAL},
                 {"ne", OP_EQUAL, false, true},
                 {"lt", OP_LESS},
                 {"lo", OP_LESS},
                 {"gt", OP_LESS, true},
                 {"hi", OP_LESS, true},
                 {"ge", OP_LESS, false, true},
                 {"hs", OP_LESS, false, true},
                 {"le", OP_LESS, true, true},
                 {"ls", OP_LESS, true, true}};
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        if (ptx_has(assembly->instruction, tests[i].name)) {
            Term *holds = apply(assembly, tests[i].operation, read_as(assembly, 1 + tests[i].is_swapped, shape),
                                read_as(assembly, 2 - tests[i].is_swapped, shape));
            return tests[i].is_negated ? term_not(assembly->terms, holds) : holds;
        }
    return NULL;
}

static Term *join_with_predicate(Assembly *assembly, Term *holds) {
    const PtxInstruction *instruction = assembly->instruction;
    if (instruction->operands.count < 4)
        return holds;
    Term *other = read_as(assembly, 3, SHAPE_BOOL);
    return ptx_has(instruction, "and")  ? term_and(assembly->terms, holds, other)
           : ptx_has(instruction, "or") ? term_or(assembly->terms, holds, other)
                                        : apply(assembly, OP_XOR, holds, other);
}

void ptx_compare(Assembly *assembly) {
    const PtxInstruction *instruction = assembly->instruction;
    bool sets_predicate = ptx_is(instruction, "setp");
    PtxType type = ptx_type(instruction, !sets_predicate);
    bool is_real = sets_predicate && (ptx_has(instruction, "f32") || ptx_has(instruction, "f64"));
    Term *holds = NULL;
    if (is_real || (type.kind != 'f' && ptx_type(instruction, 0).kind != 'f'))
        holds = comparison(assembly, is_real ? (Shape){FORM_FLOAT, type.size} : shape_of_ptx_type(type));
    if (!holds)
        ptx_data(assembly);
    else if (sets_predicate)
        write_pair(assembly, join_with_predicate(assembly, holds),
                   join_with_predicate(assembly, term_not(assembly->terms, holds)));
    else
        write_result(assembly, term_select(assembly->terms, join_with_predicate(assembly, holds), word(assembly, -1),
                                           word(assembly, 0)));
}

void ptx_operation(Assembly *assembly) {
    Terms *terms = assembly->terms;
    Operation operation = (Operation)assembly->instruction->row->detail;
    PtxType type = ptx_type(assembly->instruction, 0);
    if (type.kind == 'f' || type.size > 8) {
        ptx_data(assembly);
        return;
    }
    Shape shape = shape_of_ptx_type(type);
    Term *left = read_as(assembly, 1, shape), *result;
    if (operation >= OP_CONVERT)
        result = operation == OP_NOT ? term_convert(terms, shape, term_not(terms, left))
                                     : term_unary(terms, operation, shape, left);
    else if (type.kind == 'p' && operation != OP_XOR)
        result = (operation == OP_AND ? term_and : term_or)(terms, left, read_operand(assembly, 2));
    else {
        bool is_shift = operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT;
        result = apply(assembly, operation, left, read_as(assembly, 2, is_shift ? SHAPE_UNSIGNED : shape));
    }
    write_result(assembly, ptx_has(assembly->instruction, "relu") ? apply_number(assembly, OP_MAX, result, 0) : result);
}
