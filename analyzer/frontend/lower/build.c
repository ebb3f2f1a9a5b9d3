// Makes IR nodes, folding integer arithmetic on the way so that clang's evaluator is rarely needed.
#include "analyzer/frontend/lower/build.h"

#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/record.h"
#include "analyzer/frontend/lower/type.h"

IrExpr *ir_node(Lowerer *lw, IrExprKind kind, const IrType *type, IrPosition position, size_t count,
                const IrExpr *const *operands) {
    if (!lw->unit->record_depth)
        lower_finish_record(lw, kind == IR_INDEX && type->element ? type->element : type);
    IrExpr *expr = NEW(lw->arena, IrExpr);
    *expr = (IrExpr){.kind = kind, .type = type, .position = position, .operand_count = count};
    if (count)
        expr->operands = arena_copy(lw->arena, operands, count * sizeof *operands);
    return expr;
}

IrExpr *ir_moved(Lowerer *lw, const IrExpr *expr, IrPosition position) {
    IrExpr *copy = arena_copy(lw->arena, expr, sizeof *expr);
    copy->position = position;
    return copy;
}

static int64_t wrapped(const IrType *type, int64_t value) {
    if (type->kind == IR_BOOL)
        return value != 0;
    if (type->kind != IR_INTEGER || type->size >= 8)
        return value;
    uint64_t range = UINT64_C(1) << (type->size * 8), low = (uint64_t)value & (range - 1);
    return (int64_t)(type->is_signed && low >= range / 2 ? low - range : low);
}

const IrExpr *ir_integer(Lowerer *lw, const IrType *type, int64_t value, IrPosition position) {
    IrExpr *expr = ir_node(lw, IR_INTEGER_CONSTANT, type, position, 0, NULL);
    expr->integer = wrapped(type, value);
    return expr;
}

const IrExpr *ir_zero(Lowerer *lw, const IrType *type, IrPosition position) {
    if (type->kind == IR_RECORD || type->kind == IR_ARRAY)
        return ir_node(lw, IR_AGGREGATE, type, position, 0, NULL);
    return ir_node(lw, type->kind == IR_FLOAT ? IR_FLOAT_CONSTANT : IR_INTEGER_CONSTANT, type, position, 0, NULL);
}

const IrExpr *ir_symbol(Lowerer *lw, const char *name, const IrType *type, IrPosition position) {
    IrExpr *expr = ir_node(lw, IR_SYMBOL, type, position, 0, NULL);
    expr->name = arena_strdup(lw->arena, name);
    return expr;
}

const IrExpr *ir_unknown(Lowerer *lw, const char *what, const IrType *type, IrPosition position, ExprList operands) {
    IrExpr *expr = ir_node(lw, IR_UNKNOWN, type, position, operands.count, operands.items);
    expr->name = arena_strdup(lw->arena, what);
    return expr;
}

const IrExpr *ir_unknown_of(Lowerer *lw, const char *what, const IrType *type, const IrExpr *operand) {
    return ir_unknown(lw, what, type, operand->position, EXPRS(operand));
}

const IrExpr *ir_address(Lowerer *lw, const IrVariable *variable, IrPosition position) {
    IrExpr *expr = ir_node(lw, IR_ADDRESS, lower_pointer_type(lw, variable->type), position, 0, NULL);
    expr->variable = variable;
    return expr;
}

const IrExpr *ir_function_address(Lowerer *lw, IrFunction *function, IrPosition position) {
    const IrType *type = lower_pointer_type(lw, lower_opaque_type(lw, "function"));
    IrExpr *address = ir_node(lw, IR_FUNCTION_ADDRESS, type, position, 0, NULL);
    address->function = function;
    lower_note_reference(lw, function);
    return address;
}

const IrExpr *ir_read(Lowerer *lw, const IrVariable *variable, IrPosition position) {
    return IR_NODE(lw, IR_LOAD, variable->type, position, ir_address(lw, variable, position));
}

const IrExpr *ir_field(Lowerer *lw, const IrExpr *address, const IrField *field, IrPosition position) {
    const IrType *type = lower_indirect_type(lw, field->type, false, type_info(address->type)->is_volatile);
    IrExpr *expr = IR_NODE(lw, IR_FIELD, type, position, address);
    expr->field = field;
    return expr;
}

static bool is_integer_constant(const IrExpr *expr) {
    return expr->kind == IR_INTEGER_CONSTANT && expr->type->kind != IR_OPAQUE;
}

const IrExpr *ir_index(Lowerer *lw, const IrExpr *pointer, const IrExpr *index, IrPosition position) {
    // An array that decayed is its address indexed by zero, and keeps its bound.
    bool has_decayed =
        pointer->kind == IR_INDEX && is_integer_constant(pointer->operands[1]) && pointer->operands[1]->integer == 0;
    const IrType *type = lower_indirect_type(lw, pointer->type->element, false, type_info(pointer->type)->is_volatile);
    return IR_NODE(lw, IR_INDEX, type, position, has_decayed ? pointer->operands[0] : pointer, index);
}

const IrExpr *ir_cast(Lowerer *lw, const IrExpr *expr, const IrType *type) {
    if (expr->type == type)
        return expr;
    bool is_number = expr->kind == IR_INTEGER_CONSTANT || expr->kind == IR_FLOAT_CONSTANT;
    if (is_number && type->kind == IR_FLOAT) {
        IrExpr *real = ir_node(lw, IR_FLOAT_CONSTANT, type, expr->position, 0, NULL);
        real->real = expr->kind == IR_FLOAT_CONSTANT     ? expr->real
                     : expr->type == lw->unit->size_type ? (double)(uint64_t)expr->integer
                                                         : (double)expr->integer;
        return real;
    }
    if (expr->kind == IR_INTEGER_CONSTANT && type->kind != IR_RECORD && type->kind != IR_ARRAY)
        return ir_integer(lw, type, expr->integer, expr->position);
    if (expr->kind == IR_SYMBOL && *expr->name == '"' && type->kind == IR_BOOL)
        return ir_integer(lw, type, 1, expr->position);
    return IR_NODE(lw, IR_CAST, type, expr->position, expr);
}

const IrExpr *ir_unary(Lowerer *lw, IrOperator op, const IrExpr *operand, IrPosition position) {
    const IrType *type = op == IR_LOGICAL_NOT ? lw->unit->bool_type : operand->type;
    if (is_integer_constant(operand)) {
        uint64_t value = (uint64_t)operand->integer;
        return ir_integer(lw, type,
                          (int64_t)(op == IR_NEGATE    ? 0 - value
                                    : op == IR_BIT_NOT ? ~value
                                                       : !value),
                          position);
    }
    if (operand->kind == IR_FLOAT_CONSTANT && op == IR_NEGATE) {
        IrExpr *negated = ir_moved(lw, operand, position);
        negated->real = -operand->real;
        return negated;
    }
    IrExpr *expr = IR_NODE(lw, IR_UNARY, type, position, operand);
    expr->op = op;
    return expr;
}

static bool fold_division(IrOperator op, int64_t left, int64_t right, bool is_signed, uint64_t *result) {
    if (right == 0 || (is_signed && left == INT64_MIN && right == -1))
        return false;
    if (is_signed)
        *result = (uint64_t)(op == IR_DIVIDE ? left / right : left % right);
    else
        *result = op == IR_DIVIDE ? (uint64_t)left / (uint64_t)right : (uint64_t)left % (uint64_t)right;
    return true;
}

static bool fold(IrOperator op, int64_t left, int64_t right, bool is_signed, uint64_t *result) {
    uint64_t a = (uint64_t)left, b = (uint64_t)right;
    bool is_less = is_signed ? left < right : a < b;
    if (op == IR_DIVIDE || op == IR_REMAINDER)
        return fold_division(op, left, right, is_signed, result);
    unsigned shift = b % 64;
    const uint64_t results[IR_LOGICAL_OR + 1] = {
        [IR_ADD] = a + b,
        [IR_SUBTRACT] = a - b,
        [IR_MULTIPLY] = a * b,
        [IR_SHIFT_LEFT] = a << shift,
        [IR_SHIFT_RIGHT] = is_signed ? (uint64_t)(left >> shift) : a >> shift,
        [IR_BIT_AND] = a & b,
        [IR_BIT_OR] = a | b,
        [IR_BIT_XOR] = a ^ b,
        [IR_EQUAL] = a == b,
        [IR_NOT_EQUAL] = a != b,
        [IR_LESS] = is_less,
        [IR_LESS_EQUAL] = is_less || a == b,
        [IR_GREATER] = !is_less && a != b,
        [IR_GREATER_EQUAL] = !is_less,
    };
    *result = results[op];
    return shift == b || (op != IR_SHIFT_LEFT && op != IR_SHIFT_RIGHT);
}

const IrExpr *ir_binary(Lowerer *lw, IrOperator op, const IrExpr *left, const IrExpr *right, IrPosition position) {
    const IrType *type = op >= IR_EQUAL ? lw->unit->bool_type : left->type;
    uint64_t result = 0;
    if (op == IR_LOGICAL_AND || op == IR_LOGICAL_OR) {
        bool neutral = op == IR_LOGICAL_AND;
        if (is_integer_constant(left))
            return ir_moved(lw, (left->integer != 0) == neutral ? right : left, position);
        if (is_integer_constant(right) && (right->integer != 0) == neutral)
            return left;
    } else if (is_integer_constant(left) && is_integer_constant(right) &&
               fold(op, left->integer, right->integer, left->type->is_signed, &result)) {
        return ir_integer(lw, type, (int64_t)result, position);
    }
    if (op < IR_EQUAL && op != IR_SHIFT_LEFT && op != IR_SHIFT_RIGHT && right->type->kind == IR_OPAQUE)
        type = right->type;
    if (op == IR_SUBTRACT && left->type->kind == IR_POINTER)
        type = lw->unit->long_type;
    IrExpr *expr = IR_NODE(lw, IR_BINARY, type, position, left, right);
    expr->op = op;
    return expr;
}

IrExpr *ir_store(Lowerer *lw, const IrExpr *address, const IrExpr *value, const IrType *type, IrPosition position) {
    IrExpr *store = IR_NODE(lw, IR_STORE, type, position, address, value);
    store->is_copy = value->kind == IR_LOAD && value->is_copy;
    return store;
}

const IrExpr *ir_increment(Lowerer *lw, const IrVariable *variable, IrPosition position) {
    const IrType *step = variable->type->kind == IR_INTEGER ? variable->type : lw->unit->int_type;
    IrExpr *update = IR_NODE(lw, IR_UPDATE, variable->type, position, ir_address(lw, variable, position),
                             ir_integer(lw, step, 1, position));
    update->op = IR_ADD;
    return update;
}

// Steps that are NULL are left out.
const IrExpr *ir_sequence(Lowerer *lw, const IrStmt *body, ExprList steps, IrPosition position) {
    ExprList present = {0};
    FOR_EACH (step, steps)
        if (*step)
            PUSH(lw->unit->scratch, present, *step);
    if (!present.count)
        PUSH(lw->unit->scratch, present, ir_zero(lw, lw->unit->void_type, position));
    const IrExpr *last = present.items[present.count - 1];
    if (!body && present.count == 1)
        return last;
    IrExpr *expr = ir_node(lw, IR_SEQUENCE, last->type, position, present.count, present.items);
    expr->body = body;
    return expr;
}

IrExpr *ir_call(Lowerer *lw, IrFunction *function, ExprList arguments, IrPosition position) {
    IrExpr *call = ir_node(lw, IR_CALL, function->result, position, arguments.count, arguments.items);
    call->function = function;
    lower_note_reference(lw, function);
    return call;
}

IrStmt *ir_statement(Lowerer *lw, IrStmtKind kind, const IrExpr *expr, IrPosition position) {
    IrStmt *statement = NEW(lw->arena, IrStmt);
    *statement = (IrStmt){.kind = kind, .expr = expr, .position = position};
    return statement;
}

IrStmt *ir_leave(Lowerer *lw, const IrStmt *target, IrPosition position) {
    IrStmt *leave = ir_statement(lw, IR_LEAVE, NULL, position);
    leave->target = target;
    return leave;
}

IrStmt *ir_leave_if(Lowerer *lw, const IrExpr *condition, const IrStmt *target) {
    IrStmt *test = ir_statement(lw, IR_IF, condition, condition->position);
    test->then_branch = ir_leave(lw, target, condition->position);
    return test;
}

// What a constant is put in to be passed by reference, as in `round_up(size, 128)`.
static bool is_temporary(const IrExpr *expr) {
    return expr->kind == IR_SEQUENCE && expr->body && expr->body->kind == IR_DECLARE && expr->operand_count == 2 &&
           expr->operands[0]->kind == IR_STORE && expr->operands[1]->kind == IR_ADDRESS;
}

static bool is_closed_within(const IrExpr *expr, bool allows_calls, int *budget) {
    if (allows_calls && is_temporary(expr))
        return is_closed_within(expr->operands[0]->operands[1], allows_calls, budget);
    bool is_allowed = expr->kind == IR_INTEGER_CONSTANT || expr->kind == IR_FLOAT_CONSTANT || expr->kind == IR_SYMBOL ||
                      expr->kind == IR_FUNCTION_ADDRESS || expr->kind == IR_UNARY || expr->kind == IR_BINARY ||
                      expr->kind == IR_CONDITIONAL || expr->kind == IR_CAST ||
                      (expr->kind == IR_CALL && allows_calls && expr->function && !expr->function->is_unresolved);
    if (!is_allowed || --*budget < 0)
        return false;
    for (size_t i = 0; i < expr->operand_count; i++)
        if (!is_closed_within(expr->operands[i], allows_calls, budget))
            return false;
    return true;
}

bool ir_is_closed(const IrExpr *expr, bool allows_calls) {
    int budget = 96; // constants are substituted into one another, which must not double their size for ever
    return is_closed_within(expr, allows_calls, &budget);
}
