// Operators. Each is chosen by its operands' types, so the same code serves what clang resolved and what it left.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/call.h"
#include "analyzer/frontend/lower/constant.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/object.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/source.h"
#include "analyzer/frontend/lower/type.h"
#include "analyzer/frontend/lower/unreadable.h"

#include <string.h>

static bool find_operator(const char *spelling, size_t length, IrOperator *op) {
    static const char *const spellings[] = {
        [IR_ADD] = "+",          [IR_SUBTRACT] = "-",    [IR_MULTIPLY] = "*",     [IR_DIVIDE] = "/",
        [IR_REMAINDER] = "%",    [IR_SHIFT_LEFT] = "<<", [IR_SHIFT_RIGHT] = ">>", [IR_BIT_AND] = "&",
        [IR_BIT_OR] = "|",       [IR_BIT_XOR] = "^",     [IR_EQUAL] = "==",       [IR_NOT_EQUAL] = "!=",
        [IR_LESS] = "<",         [IR_LESS_EQUAL] = "<=", [IR_GREATER] = ">",      [IR_GREATER_EQUAL] = ">=",
        [IR_LOGICAL_AND] = "&&", [IR_LOGICAL_OR] = "||"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strlen(spellings[i]) == length && !strncmp(spellings[i], spelling, length)) {
            *op = (IrOperator)i;
            return true;
        }
    }
    return false;
}

static bool is_pointer(const IrType *type) {
    return type->kind == IR_POINTER || type->kind == IR_ARRAY;
}

// A class that has no operator of its own takes part through its conversion.
static const IrExpr *scalar_value(Lowerer *lw, Operand operand) {
    if (operand.type->kind == IR_RECORD)
        cxx_call_member(lw, operand, CONVERSIONS, (Operands){0}, operand.position, &operand);
    return cxx_decayed(lw, operand);
}

static const IrExpr *promoted_value(Lowerer *lw, const IrExpr *value) {
    return is_arithmetic(value->type) ? ir_cast(lw, value, lower_common_type(lw, value->type, value->type)) : value;
}

static const IrExpr *pointer_arithmetic(Lowerer *lw, IrOperator op, const IrExpr *pointer, const IrExpr *other,
                                        IrPosition position) {
    const IrType *long_type = lw->unit->long_type;
    if (other->type->kind == IR_POINTER)
        return ir_binary(lw, IR_DIVIDE, ir_binary(lw, op, pointer, other, position),
                         ir_integer(lw, long_type, pointer->type->element->size, position), position);
    if (op == IR_SUBTRACT)
        other = ir_unary(lw, IR_NEGATE, ir_cast(lw, other, long_type), position);
    return ir_index(lw, pointer, other, position);
}

static const IrExpr *arithmetic(Lowerer *lw, IrOperator op, Operand first, Operand second, IrPosition position) {
    if (op == IR_LOGICAL_AND || op == IR_LOGICAL_OR)
        return ir_binary(lw, op, cxx_condition(lw, first), cxx_condition(lw, second), position);
    const IrExpr *left = promoted_value(lw, scalar_value(lw, first)), *right = scalar_value(lw, second);
    if (left->type->kind == IR_POINTER && (op == IR_ADD || op == IR_SUBTRACT))
        return pointer_arithmetic(lw, op, left, right, position);
    if (right->type->kind == IR_POINTER && op == IR_ADD)
        return ir_index(lw, right, left, position);
    if (is_arithmetic(left->type) && is_arithmetic(right->type) && op != IR_SHIFT_LEFT && op != IR_SHIFT_RIGHT) {
        const IrType *common = lower_common_type(lw, left->type, right->type);
        left = ir_cast(lw, left, common);
        right = ir_cast(lw, right, common);
    }
    return ir_binary(lw, op, left, right, position);
}

Operand cxx_assign(Lowerer *lw, Operand target, Operand source, IrPosition position) {
    const IrType *type = target.type;
    const IrExpr *address = cxx_address(lw, target);
    source = cxx_convert(lw, source, type);
    IrRole role = source.kind != PLACE || source.is_expiring ? IR_MOVE_ASSIGNMENT : IR_COPY_ASSIGNMENT;
    if (lower_special_member(lw, type, role)) {
        const IrExpr *call = lower_special_call(lw, role, type, address, cxx_address(lw, source));
        return cxx_rvalue(call);
    }
    // Assignment runs no constructor, and leaves a temporary to be destroyed.
    if (type->destructor && source.kind != PLACE)
        source = cxx_place(cxx_address(lw, source), source.position);
    const IrExpr *value = cxx_decayed(lw, source);
    if (type->kind == IR_RECORD && value->kind == IR_LOAD) {
        IrExpr *copy = ir_moved(lw, value, value->position);
        lower_mark_copy(lw, copy);
        value = copy;
    }
    IrExpr *store = ir_store(lw, address, value, type, position);
    store->is_volatile = target.is_volatile;
    return (Operand){PLACE, target.is_volatile, .type = type, .position = position, .expr = store};
}

static IrExpr *update(Lowerer *lw, IrOperator op, Operand target, const IrExpr *amount, IrPosition position) {
    IrExpr *expr = IR_NODE(lw, IR_UPDATE, target.type, position, cxx_address(lw, target), amount);
    expr->op = op;
    expr->is_volatile = target.is_volatile;
    return expr;
}

static Operand subscript(Lowerer *lw, Operand base, Operand index, IrPosition position) {
    if (is_pointer(index.type) && !is_pointer(base.type))
        return subscript(lw, index, base, position); // NOLINT(readability-suspicious-call-argument): `2[array]`
    if (base.type->kind == IR_RECORD)
        base = cxx_rvalue(scalar_value(lw, base));
    Operand first = cxx_dereference(lw, base, position);
    Operand element = cxx_place(ir_index(lw, first.expr, scalar_value(lw, index), position), position);
    element.is_literal = first.is_literal;
    return element;
}

static Operand comma(Lowerer *lw, Operand first, Operand second, IrPosition position) {
    const IrExpr *effect = cxx_discarded(lw, first);
    if (second.kind != PLACE || second.constant || second.expr->kind == IR_STORE)
        return cxx_rvalue(ir_sequence(lw, NULL, EXPRS(effect, cxx_value(lw, second)), position));
    return cxx_place(ir_sequence(lw, NULL, EXPRS(effect, cxx_address(lw, second)), position), position);
}

// `&tile[0][0]` is the usual way to the whole of an array of rows, so a cast takes the first row's bound from it.
static const IrExpr *address_taken(Lowerer *lw, Operand operand) {
    const IrExpr *address = cxx_address(lw, operand);
    bool is_in_row = address->kind == IR_INDEX && address->operands[0]->kind == IR_INDEX &&
                     address->operands[1]->kind == IR_INTEGER_CONSTANT && !address->operands[1]->integer;
    return is_in_row ? IR_NODE(lw, IR_CAST, address->type, address->position, address) : address;
}

static Operand unary_operator(Lowerer *lw, char sign, Operand operand, IrPosition position) {
    if (sign == '*')
        return cxx_dereference(lw, operand, position);
    if (sign == '&')
        return cxx_rvalue(address_taken(lw, operand));
    if (sign == '!')
        return cxx_rvalue(ir_unary(lw, IR_LOGICAL_NOT, cxx_condition(lw, operand), position));
    if (sign != '+' && sign != '-' && sign != '~')
        return operand; // __extension__
    const IrExpr *value = promoted_value(lw, scalar_value(lw, operand));
    return cxx_rvalue(sign == '+' ? value : ir_unary(lw, sign == '-' ? IR_NEGATE : IR_BIT_NOT, value, position));
}

static Operand builtin_operator(Lowerer *lw, const char *spelling, Operands operands, IrPosition position) {
    Operand first = operands.items[0];
    if (string_equals(spelling, "++") || string_equals(spelling, "--")) {
        const IrExpr *one = ir_integer(lw, lw->unit->int_type, 1, position);
        IrExpr *step = update(lw, *spelling == '+' ? IR_ADD : IR_SUBTRACT, first, one, position);
        step->yields_old = operands.count == 2;
        return cxx_rvalue(step);
    }
    if (operands.count == 1)
        return unary_operator(lw, *spelling, first, position);
    Operand second = operands.items[1];
    if (string_equals(spelling, "="))
        return cxx_assign(lw, first, second, position);
    if (string_equals(spelling, "[]"))
        return subscript(lw, first, second, position);
    if (string_equals(spelling, ","))
        return comma(lw, first, second, position);
    IrOperator op = IR_ADD;
    if (find_operator(spelling, strlen(spelling), &op))
        return cxx_rvalue(arithmetic(lw, op, first, second, position));
    if (string_ends_with(spelling, "=") && find_operator(spelling, strlen(spelling) - 1, &op))
        return cxx_rvalue(update(lw, op, first, scalar_value(lw, second), position));
    if (string_equals(spelling, ".*") || string_equals(spelling, "->*"))
        lower_mark_unfollowed(lw, position, "a pointer to a member is not followed");
    return cxx_rvalue(ir_unknown(lw, spelling, lower_opaque_type(lw, "auto"), position,
                                 EXPRS(cxx_decayed(lw, first), cxx_decayed(lw, second))));
}

static bool call_overloaded(Lowerer *lw, const char *spelling, Operands operands, IrPosition position,
                            Operand *result) {
    const char *name = arena_format(lw->unit->scratch, "operator%s", spelling);
    Operand first = operands.items[0], last = operands.items[operands.count - 1];
    bool is_copy = string_equals(spelling, "=") && (last.type == first.type || last.type->kind == IR_OPAQUE);
    if (is_copy)
        return false;
    if (first.type->kind == IR_RECORD &&
        cxx_call_member(lw, first, name, (Operands){operands.items + 1, operands.count - 1}, position, result))
        return true;
    OpenCall call = {name, {lower_project_names(lw, name)}, .arguments = operands, .position = position};
    Resolution resolution = lower_resolve(lw, &call);
    if (!resolution.function || resolution.score < 0)
        return false;
    *result = cxx_invoke(lw, resolution, &call);
    return true;
}

// A postfix increment has a second operand, as its overload does.
Operand cxx_operator(Lowerer *lw, const char *spelling, Operands operands, IrPosition position) {
    bool has_record = false;
    FOR_EACH (operand, operands)
        has_record |= operand->type->kind == IR_RECORD;
    Operand result;
    if (has_record && call_overloaded(lw, spelling, operands, position, &result))
        return result;
    if (!operands.count)
        return cxx_rvalue(ir_unknown(lw, spelling, lw->unit->int_type, position, (ExprList){0}));
    return builtin_operator(lw, spelling, operands, position);
}

static Operand apply(Lowerer *lw, CXCursor cursor, const char *spelling, Operands operands) {
    IrPosition position = ast_position(lw, cursor);
    if (!operands.count || lower_is_dependent(clang_getCursorType(cursor)))
        return cxx_operator(lw, spelling, operands, position);
    Operand result = builtin_operator(lw, spelling, operands, position);
    if (result.is_literal && is_arithmetic(result.type))
        result.constant = lower_evaluate(lw, cursor, result.type, position);
    return result;
}

Operand lower_unary(Lowerer *lw, CXCursor cursor) {
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    Operands operands = lower_expressions(lw, ast_expressions(lw, cursor));
    if (kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec)
        PUSH(lw->unit->scratch, operands, cxx_rvalue(ir_zero(lw, lw->unit->int_type, lw->frame->position)));
    return apply(lw, cursor, ast_string(lw->unit->scratch, clang_getUnaryOperatorKindSpelling(kind)), operands);
}

Operand lower_binary(Lowerer *lw, CXCursor cursor) {
    const char *spelling = "[]";
    if (cursor.kind != CXCursor_ArraySubscriptExpr)
        spelling = ast_string(lw->unit->scratch,
                              clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
    Cursors parts = ast_expressions(lw, cursor);
    if (parts.count != 2 || (cursor.kind != CXCursor_CompoundAssignOperator && !string_equals(spelling, "=")))
        return apply(lw, cursor, spelling, lower_expressions(lw, parts));
    Operand target = lower_target(lw, parts.items[0]);
    return apply(lw, cursor, spelling, OPERANDS(target, lower_expression(lw, parts.items[1])));
}

static const IrType *chosen_type(Lowerer *lw, CXCursor cursor, const IrType *first, const IrType *second) {
    if (!lower_is_dependent(clang_getCursorType(cursor)))
        return lower_decayed_type(lw, lower_type(lw, clang_getCursorType(cursor)));
    if (first != second && is_arithmetic(first) && is_arithmetic(second))
        return lower_common_type(lw, first, second);
    bool prefers_second = first->kind == IR_VOID || is_arithmetic(first) ||
                          (first->kind == IR_POINTER && first->element->kind == IR_VOID);
    return lower_decayed_type(lw, prefers_second ? second : first);
}

Operand lower_conditional(Lowerer *lw, CXCursor cursor) {
    IrPosition position = ast_position(lw, cursor);
    Operands parts = lower_expressions(lw, ast_expressions(lw, cursor));
    if (parts.count != 3)
        return cxx_operator(lw, "?", parts, position);
    const IrExpr *condition = cxx_condition(lw, parts.items[0]);
    Operand first = parts.items[1], second = parts.items[2];
    bool is_known = condition->kind == IR_INTEGER_CONSTANT;
    if (first.kind == PLACE && second.kind == PLACE && first.type == second.type && !first.constant &&
        !second.constant) {
        if (is_known)
            return condition->integer ? first : second;
        const IrExpr *address = cxx_address(lw, first);
        Operand place =
            cxx_place(IR_NODE(lw, IR_CONDITIONAL, address->type, position, condition, address, cxx_address(lw, second)),
                      position);
        place.items = arena_copy(lw->unit->scratch, &(Operands){parts.items + 1, 2, 2}, sizeof(Operands));
        return place;
    }
    const IrType *type = chosen_type(lw, cursor, first.type, second.type);
    const IrExpr *values[2];
    for (size_t i = 0; i < 2; i++) {
        Operand part = parts.items[i + 1];
        values[i] = part.type->kind == IR_VOID ? part.expr : cxx_passed(lw, part, type);
    }
    if (is_known)
        return cxx_rvalue(values[!condition->integer]);
    return cxx_rvalue(IR_NODE(lw, IR_CONDITIONAL, type, position, condition, values[0], values[1]));
}
