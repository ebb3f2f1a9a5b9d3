#include "analyzer/model/symbolic/arithmetic.h"

#include <math.h>

static int64_t from_real(Shape result, double real) {
    if (result.form == FORM_FLOAT)
        return bits_of_real(real);
    if (result.form == FORM_BOOL)
        return real != 0;
    return fabs(real) < 9e18 ? wrap_to_shape(result, (uint64_t)(int64_t)real) : 0;
}

static double apply_to_reals(Operation operation, double left, double right) {
    switch (operation) {
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE:
        return right != 0 ? left / right : 0;
    case OP_EQUAL:
        return left == right;
    case OP_LESS:
        return left < right;
    case OP_MIN:
        return fmin(left, right);
    case OP_MAX:
        return fmax(left, right);
    case OP_POWER:
        return pow(fabs(left), right);
    case OP_NOT:
        return left == 0;
    case OP_ABSOLUTE:
        return fabs(left);
    case OP_CEILING:
        return ceil(left);
    case OP_FLOOR:
        return floor(left);
    case OP_LOG2:
        return left > 0 ? log2(left) : left;
    case OP_SQUARE_ROOT:
        return sqrt(fabs(left));
    default:
        return left;
    }
}

static uint64_t divide(bool is_unsigned, bool wants_remainder, int64_t left, int64_t right) {
    if (right == 0)
        return 0;
    if (is_unsigned)
        return wants_remainder ? (uint64_t)left % (uint64_t)right : (uint64_t)left / (uint64_t)right;
    if (right == -1)
        return wants_remainder ? 0 : 0 - (uint64_t)left;
    return (uint64_t)(wants_remainder ? left % right : left / right);
}

static uint64_t apply_to_bits(Operation operation, Shape operand, uint64_t value) {
    int width = operand.size == 8 ? 64 : 32;
    uint64_t bits = width == 64 ? value : value & UINT32_MAX, reversed = 0;
    switch (operation) {
    case OP_COUNT_BITS:
        return (uint64_t)__builtin_popcountll(bits);
    case OP_FIRST_BIT:
        return (uint64_t)__builtin_ffsll((long long)bits);
    case OP_LEADING_ZEROS:
        return (uint64_t)(bits ? __builtin_clzll(bits) - (64 - width) : width);
    case OP_REVERSE_BITS:
        for (int bit = 0; bit < width; bit++)
            reversed |= (bits >> bit & 1) << (width - 1 - bit);
        return reversed;
    default:
        return value;
    }
}

static uint64_t apply_to_integers(Operation operation, Shape operand, int64_t left, int64_t right) {
    bool is_unsigned = operand.form == FORM_UNSIGNED;
    uint64_t a = (uint64_t)left, b = (uint64_t)right;
    bool is_less = is_unsigned ? a < b : left < right;
    switch (operation) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
    case OP_REMAINDER:
        return divide(is_unsigned, operation == OP_REMAINDER, left, right);
    case OP_SHIFT_LEFT:
        return b < 64 ? a << b : 0;
    case OP_SHIFT_RIGHT:
        return b >= 64 ? 0 : is_unsigned ? a >> b : (uint64_t)(left >> b);
    case OP_AND:
        return a & b;
    case OP_OR:
        return a | b;
    case OP_XOR:
        return a ^ b;
    case OP_EQUAL:
        return a == b;
    case OP_LESS:
        return is_less;
    case OP_MIN:
        return is_less ? a : b;
    case OP_MAX:
        return is_less ? b : a;
    case OP_MULTIPLY_HIGH:
        return (a * b) >> 32;
    case OP_NOT:
        return a == 0;
    case OP_ABSOLUTE:
        return left < 0 ? 0 - a : a;
    default:
        return apply_to_bits(operation, operand, a);
    }
}

int64_t arithmetic_apply(Operation operation, Shape result, Shape operand, int64_t left, int64_t right) {
    if (operand.form == FORM_FLOAT)
        return from_real(result, apply_to_reals(operation, real_of_bits(left), real_of_bits(right)));
    uint64_t value = apply_to_integers(operation, operand, left, right);
    return result.form == FORM_FLOAT ? bits_of_real((double)(int64_t)value) : wrap_to_shape(result, value);
}
