// Constructors of scalar terms. They fold constants and keep addresses in the form (base + variable) + constant.
#include "analyzer/model/symbolic/term.h"

Term *term_constant(Terms *terms, Shape shape, int64_t value) {
    return term_intern(terms, (Term){TERM_CONSTANT, .shape = shape, .value = wrap_to_shape(shape, (uint64_t)value)});
}

Term *term_input(Terms *terms, Shape shape, const void *source, const char *name) {
    return term_intern(terms, (Term){TERM_INPUT, .shape = shape, .source = source, .name = name});
}

Term *term_builtin(Terms *terms, IrBuiltin builtin, int axis) {
    return term_intern(terms, (Term){TERM_BUILTIN, .shape = SHAPE_UNSIGNED, .value = 3 * (int)builtin + axis});
}

Term *term_unary(Terms *terms, Operation operation, Shape shape, Term *operand) {
    if (term_is_constant(operand))
        return term_constant(terms, shape, arithmetic_apply(operation, shape, operand->shape, operand->value, 0));
    return term_intern(terms, (Term){TERM_OPERATION, operation, shape, .operands = {operand}});
}

Term *term_convert(Terms *terms, Shape shape, Term *operand) {
    if (shape_equals(shape, operand->shape) || shape.form == FORM_ANY || shape.form == FORM_BYTES)
        return operand;
    if (operand->shape.form == FORM_BYTES)
        return term_unknown(terms, TERM_OPAQUE, shape, "conversion", &operand, 1);
    if (term_is(operand, OP_CONVERT)) {
        // There and back again, with nothing lost on the way.
        Term *inner = operand->operands[0];
        if (shape_equals(inner->shape, shape) && operand->shape.size >= shape.size && shape.form != FORM_FLOAT &&
            operand->shape.form != FORM_FLOAT && operand->shape.form != FORM_BOOL)
            return inner;
    }
    return term_unary(terms, OP_CONVERT, shape, operand);
}

static bool is_commutative(Operation operation) {
    return operation == OP_ADD || operation == OP_MULTIPLY || (operation >= OP_AND && operation <= OP_EQUAL);
}

static Term *simplify_with_constant(Terms *terms, Operation operation, Shape shape, Term *left, Term *right) {
    int64_t value = right->value;
    bool keeps_left = value == 0 ? operation == OP_ADD || operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT ||
                                       operation == OP_OR || operation == OP_XOR
                                 : value == 1 && (operation == OP_MULTIPLY || operation == OP_DIVIDE);
    if (keeps_left)
        return term_convert(terms, shape, left);
    if (value == 0 && (operation == OP_MULTIPLY || operation == OP_AND))
        return term_constant(terms, shape, 0);
    if (operation == OP_SUBTRACT)
        return term_binary(terms, OP_ADD, shape, left,
                           term_constant(terms, right->shape, (int64_t)(0 - (uint64_t)value)));
    if (operation == OP_ADD && term_is(left, OP_ADD) && term_is_constant(left->operands[1]) &&
        shape_equals(left->shape, shape)) {
        uint64_t sum = (uint64_t)left->operands[1]->value + (uint64_t)value;
        return term_binary(terms, OP_ADD, shape, left->operands[0], term_constant(terms, right->shape, (int64_t)sum));
    }
    Term *tested = term_without_conversions(left);
    if (operation == OP_EQUAL && tested->shape.form == FORM_BOOL && (value == 0 || value == 1))
        return value ? tested : term_not(terms, tested);
    return NULL;
}

Term *term_binary(Terms *terms, Operation operation, Shape shape, Term *left, Term *right) {
    if (term_is_constant(left) && term_is_constant(right))
        return term_constant(terms, shape, arithmetic_apply(operation, shape, left->shape, left->value, right->value));
    if (is_commutative(operation) && term_is_constant(left))
        return term_binary(terms, operation, shape, right, left);
    if (left->shape.form != FORM_FLOAT) {
        Term *simpler = term_is_constant(right) ? simplify_with_constant(terms, operation, shape, left, right) : NULL;
        if (simpler)
            return simpler;
        if (left == right && (operation == OP_EQUAL || operation == OP_LESS || operation == OP_SUBTRACT))
            return term_constant(terms, shape, operation == OP_EQUAL);
    }
    if (operation == OP_ADD && shape.form == FORM_POINTER && !term_is_constant(right)) {
        int64_t bytes;
        Term *root = term_split_offset(left, &bytes);
        if (bytes)
            return term_offset(terms, term_binary(terms, OP_ADD, shape, root, right), bytes);
    }
    return term_intern(terms, (Term){TERM_OPERATION, operation, shape, .operands = {left, right}});
}

Term *term_offset(Terms *terms, Term *address, int64_t bytes) {
    return term_binary(terms, OP_ADD, SHAPE_POINTER, address, term_constant(terms, SHAPE_LONG, bytes));
}

Term *term_not(Terms *terms, Term *condition) {
    condition = term_convert(terms, SHAPE_BOOL, condition);
    return term_is(condition, OP_NOT) ? condition->operands[0] : term_unary(terms, OP_NOT, SHAPE_BOOL, condition);
}

// `decisive` is the truth value that settles the result on its own.
static Term *connect(Terms *terms, Operation operation, bool decisive, Term *left, Term *right) {
    left = term_convert(terms, SHAPE_BOOL, left);
    right = term_convert(terms, SHAPE_BOOL, right);
    if (term_is_constant(left))
        return left->value == decisive ? left : right;
    if (term_is_constant(right))
        return right->value == decisive ? right : left;
    if (term_is_opposite(left, right))
        return term_constant(terms, SHAPE_BOOL, decisive);
    return left == right ? left : term_binary(terms, operation, SHAPE_BOOL, left, right);
}

Term *term_and(Terms *terms, Term *left, Term *right) {
    return connect(terms, OP_AND, false, left, right);
}

Term *term_or(Terms *terms, Term *left, Term *right) {
    return connect(terms, OP_OR, true, left, right);
}

Term *term_select(Terms *terms, Term *condition, Term *when_true, Term *when_false) {
    condition = term_convert(terms, SHAPE_BOOL, condition);
    if (term_is_constant(condition))
        return condition->value ? when_true : when_false;
    if (term_is(condition, OP_NOT))
        return term_select(terms, condition->operands[0], when_false, when_true);
    if (when_true->kind == TERM_SELECT && when_true->operands[0] == condition)
        when_true = when_true->operands[1];
    if (when_false->kind == TERM_SELECT && when_false->operands[0] == condition)
        when_false = when_false->operands[2];
    if (when_true == when_false)
        return when_true;
    if (when_true->kind == TERM_RECORD || when_false->kind == TERM_RECORD)
        return term_merge_records(terms, condition, when_true, when_false);
    if (when_true->shape.form == FORM_BOOL && term_is_constant(when_true) && term_is_constant(when_false))
        return when_true->value ? condition : term_not(terms, condition);
    Shape shape = when_true->shape.form == FORM_ANY ? when_false->shape : when_true->shape;
    return term_intern(terms, (Term){TERM_SELECT, .shape = shape, .operands = {condition, when_true, when_false}});
}

Term *term_unknown(Terms *terms, TermKind kind, Shape shape, const char *name, Term *const *operands, size_t count) {
    Term key = {kind, .shape = shape, .value = (int64_t)hash_bytes(name, strlen(name)), .name = name};
    for (size_t i = 0; i < count && i < 3; i++)
        key.operands[i] = operands[i];
    if (count > 3)
        key.operands[2] = term_unknown(terms, kind, (Shape){FORM_BYTES, 8}, name, operands + 2, count - 2);
    return term_intern(terms, key);
}
