// The meaning of each operation on concrete values, shared by constant folding and the simulation.
// Every value is held in an int64_t; a floating-point one as the bits of a double.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum Form {
    FORM_ANY, // of a type that is not known
    FORM_BOOL,
    FORM_SIGNED,
    FORM_UNSIGNED,
    FORM_FLOAT,
    FORM_POINTER,
    FORM_BYTES, // a record or an array
} Form;

typedef struct Shape {
    Form form;
    int32_t size;
} Shape;

#define SHAPE_BOOL ((Shape){FORM_BOOL, 1})
#define SHAPE_INT ((Shape){FORM_SIGNED, 4})
#define SHAPE_UNSIGNED ((Shape){FORM_UNSIGNED, 4})
#define SHAPE_LONG ((Shape){FORM_SIGNED, 8})
#define SHAPE_POINTER ((Shape){FORM_POINTER, 8})

typedef enum Operation {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_EQUAL,
    OP_LESS,
    OP_MIN,
    OP_MAX,
    OP_MULTIPLY_HIGH,
    OP_POWER,
    // From here on, one operand.
    OP_CONVERT,
    OP_NOT,
    OP_ABSOLUTE,
    OP_COUNT_BITS,
    OP_FIRST_BIT,
    OP_LEADING_ZEROS,
    OP_REVERSE_BITS,
    OP_CEILING,
    OP_FLOOR,
    OP_LOG2,
    OP_SQUARE_ROOT,
} Operation;

static inline bool shape_equals(Shape left, Shape right) {
    return left.form == right.form && left.size == right.size;
}

static inline bool shape_is_integer(Shape shape) {
    return shape.form == FORM_SIGNED || shape.form == FORM_UNSIGNED || shape.form == FORM_ANY;
}

static inline int64_t bits_of_real(double real) {
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static inline double real_of_bits(int64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

// Cuts an integer to the width of its type.
static inline int64_t wrap_to_shape(Shape shape, uint64_t value) {
    if (shape.form == FORM_BOOL)
        return value != 0;
    if ((shape.form != FORM_SIGNED && shape.form != FORM_UNSIGNED) || shape.size >= 8 || shape.size < 1)
        return (int64_t)value;
    int unused = 64 - 8 * shape.size;
    return shape.form == FORM_SIGNED ? (int64_t)(value << unused) >> unused : (int64_t)(value << unused >> unused);
}

// `operand` is the shape of `left`. What C leaves undefined, such as a division by zero, gives 0.
int64_t arithmetic_apply(Operation operation, Shape result, Shape operand, int64_t left, int64_t right);
