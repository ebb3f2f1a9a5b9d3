// The common integer operations have loops of their own, free of branches, which the compiler turns into vector code.
#include "analyzer/model/machine/calculate.h"

// Cuts a value to its type with no shift, since not every vector unit can shift 64-bit lanes by their sign.
#define WRAPPED(value) (int64_t)((((uint64_t)(value) & mask) ^ sign) - sign)

#define LOOP(first, second, expression)                                                                                \
    FOR_RANGE (i, range) {                                                                                             \
        uint64_t a = (uint64_t)(first), b = (uint64_t)(second);                                                        \
        (void)b;                                                                                                       \
        out[i] = WRAPPED(expression);                                                                                  \
    }

#define APPLY(expression)                                                                                              \
    if (!right.spread)                                                                                                 \
        LOOP(left.values[i], only_right, expression)                                                                   \
    else if (!left.spread)                                                                                             \
        LOOP(only_left, right.values[i], expression)                                                                   \
    else                                                                                                               \
        LOOP(left.values[i], right.values[i], expression)                                                              \
    return true

static bool are_all_small(Operand operand, Range range) {
    uint64_t bits = 0;
    FOR_RANGE (i, range)
        bits |= (uint64_t)operand.values[i & operand.spread];
    return bits <= INT32_MAX;
}

// Numbers that are small and not negative, as indices are, need no care about sign or width.
static bool calculate_small(Operation operation, int64_t *restrict out, Range range, Operand left, Operand right,
                            uint64_t mask, uint64_t sign) {
    int64_t only_left = left.values[0], only_right = right.values[0];
    bool is_power_of_two = !right.spread && only_right > 0 && !(only_right & (only_right - 1));
    int shift = is_power_of_two ? __builtin_ctzll((uint64_t)only_right) : 0;
    if (!are_all_small(left, range) || !are_all_small(right, range))
        return false;
    if (operation == OP_LESS) {
        APPLY((a - b) >> 63);
    } else if (operation == OP_SHIFT_RIGHT && !right.spread && only_right < 64) {
        APPLY(a >> b);
    } else if (operation == OP_DIVIDE && is_power_of_two) {
        APPLY(a >> shift);
    } else if (operation == OP_REMAINDER && is_power_of_two) {
        APPLY(a & (b - 1));
    } else if (operation == OP_DIVIDE && !right.spread && only_right) {
        APPLY((uint32_t)a / (uint32_t)b);
    } else if (operation == OP_REMAINDER && !right.spread && only_right) {
        APPLY((uint32_t)a % (uint32_t)b);
    }
    return false;
}

static bool calculate_integers(const Term *term, int64_t *restrict out, Range range, Operand left, Operand right) {
    Shape shape = term->shape;
    bool is_cut = (shape.form == FORM_SIGNED || shape.form == FORM_UNSIGNED) && shape.size >= 1 && shape.size < 8;
    uint64_t mask = is_cut ? ((uint64_t)1 << 8 * shape.size) - 1 : UINT64_MAX;
    uint64_t sign = is_cut && shape.form == FORM_SIGNED ? mask / 2 + 1 : 0;
    int64_t only_left = left.values[0], only_right = right.values[0];
    bool keeps_truths = shape.form != FORM_BOOL || term->operands[0]->shape.form == FORM_BOOL;
    switch (term->operation) {
    case OP_EQUAL:
        APPLY(a == b);
    case OP_NOT:
        APPLY(a == 0);
    case OP_LESS:
    case OP_SHIFT_RIGHT:
    case OP_DIVIDE:
    case OP_REMAINDER:
        return (shape.form != FORM_BOOL || term->operation == OP_LESS) &&
               calculate_small(term->operation, out, range, left, right, mask, sign);
    default:
        break;
    }
    if (!keeps_truths || (shape.form == FORM_BOOL && term->operation != OP_AND && term->operation != OP_OR))
        return false;
    switch (term->operation) {
    case OP_ADD:
        APPLY(a + b);
    case OP_SUBTRACT:
        APPLY(a - b);
    case OP_MULTIPLY:
        APPLY(a * b);
    case OP_AND:
        APPLY(a & b);
    case OP_OR:
        APPLY(a | b);
    case OP_XOR:
        APPLY(a ^ b);
    case OP_CONVERT:
        APPLY(a);
    case OP_SHIFT_LEFT:
        APPLY(b < 64 ? a << b : 0);
    default:
        return false;
    }
}

void calculate_lanes(const Term *term, int64_t *out, Range range, Operand left, Operand right) {
    Shape operand = term->operands[0]->shape;
    if ((left.spread || right.spread) && operand.form != FORM_FLOAT && term->shape.form != FORM_FLOAT &&
        calculate_integers(term, out, range, left, right))
        return;
    FOR_RANGE (i, range)
        out[i] = arithmetic_apply(term->operation, term->shape, operand, left.values[i & left.spread],
                                  right.values[i & right.spread]);
}
