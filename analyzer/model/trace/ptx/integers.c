// The integer instructions that no one operation of a term computes, built from those that there are.
#include "analyzer/model/trace/ptx/assembly.h"

// The instruction's source operands, in the shape of its type.
typedef struct Sources {
    Assembly *assembly;
    Shape shape;
    int bits;
    Term *a, *b, *c;
} Sources;

static bool has(const Sources *sources, const char *qualifier) {
    return ptx_has(sources->assembly->instruction, qualifier);
}

static Term *convert(const Sources *sources, Shape shape, Term *value) {
    return term_convert(sources->assembly->terms, shape, value);
}

static Term *as_unsigned(const Sources *sources, Term *value) {
    return convert(sources, (Shape){FORM_UNSIGNED, value->shape.size}, value);
}

static Term *choose(const Sources *sources, Term *condition, Term *when_true, Term *when_false) {
    return term_select(sources->assembly->terms, condition, when_true, when_false);
}

static Term *complement(const Sources *sources, Term *value) {
    return apply_number(sources->assembly, OP_XOR, value, -1);
}

// The lowest `count` bits of an unsigned shape.
static Term *low_mask(const Sources *sources, int size, Term *count) {
    Assembly *assembly = sources->assembly;
    Term *one = term_constant(assembly->terms, (Shape){FORM_UNSIGNED, size}, 1);
    return apply_number(assembly, OP_SUBTRACT, apply(assembly, OP_SHIFT_LEFT, one, count), 1);
}

// The lowest `count` bits of the value, with its sign extended if it is signed.
static Term *extend(const Sources *sources, Term *value, Term *count) {
    Assembly *assembly = sources->assembly;
    if (value->shape.form != FORM_SIGNED)
        return apply(assembly, OP_AND, value, low_mask(sources, value->shape.size, count));
    Term *bits = word(assembly, 8 * value->shape.size);
    Term *unused = apply(assembly, OP_SUBTRACT, bits, apply(assembly, OP_MIN, count, bits));
    return apply(assembly, OP_SHIFT_RIGHT, apply(assembly, OP_SHIFT_LEFT, value, unused), unused);
}

// addc, subc and madc take the carry in, and .cc leaves it.
static Term *sum(const Sources *sources, Operation operation, Term *left, Term *right) {
    Assembly *assembly = sources->assembly;
    if (has(sources, "sat")) {
        Term *exact =
            apply(assembly, operation, convert(sources, SHAPE_LONG, left), convert(sources, SHAPE_LONG, right));
        exact = apply_number(assembly, OP_MAX, apply_number(assembly, OP_MIN, exact, INT32_MAX), INT32_MIN);
        return convert(sources, left->shape, exact);
    }
    Term *partial = apply(assembly, operation, left, right), *total = partial;
    if (assembly->instruction->row->name[3] == 'c')
        total = apply(assembly, operation, partial, convert(sources, left->shape, read_text(assembly, "CC.CF")));
    if (has(sources, "cc")) {
        Term *steps[] = {as_unsigned(sources, left), as_unsigned(sources, partial), as_unsigned(sources, total)};
        int falls = operation == OP_ADD;
        write_register(assembly, "CC.CF",
                       term_or(assembly->terms, apply(assembly, OP_LESS, steps[falls], steps[1 - falls]),
                               apply(assembly, OP_LESS, steps[1 + falls], steps[2 - falls])));
    }
    return total;
}

// The upper half of a 128-bit product, by long multiplication of 32-bit halves.
static Term *upper_product(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    Term *a = as_unsigned(sources, sources->a), *b = as_unsigned(sources, sources->b);
    Term *a_low = bits_of(assembly, a, 0, 32), *a_high = bits_of(assembly, a, 32, 32);
    Term *b_low = bits_of(assembly, b, 0, 32), *b_high = bits_of(assembly, b, 32, 32);
    Term *first = apply(assembly, OP_ADD, apply(assembly, OP_MULTIPLY, a_high, b_low),
                        bits_of(assembly, apply(assembly, OP_MULTIPLY, a_low, b_low), 32, 32));
    Term *second =
        apply(assembly, OP_ADD, apply(assembly, OP_MULTIPLY, a_low, b_high), bits_of(assembly, first, 0, 32));
    Term *upper = apply(assembly, OP_ADD, apply(assembly, OP_MULTIPLY, a_high, b_high),
                        apply(assembly, OP_ADD, bits_of(assembly, first, 32, 32), bits_of(assembly, second, 32, 32)));
    if (sources->shape.form == FORM_SIGNED) {
        upper = apply(assembly, OP_SUBTRACT, upper, apply(assembly, OP_MULTIPLY, bits_of(assembly, a, 63, 1), b));
        upper = apply(assembly, OP_SUBTRACT, upper, apply(assembly, OP_MULTIPLY, bits_of(assembly, b, 63, 1), a));
    }
    return convert(sources, sources->shape, upper);
}

static Term *product(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    bool is_short = assembly->instruction->row->name[3] == '2', is_upper = has(sources, "hi");
    Term *a = is_short ? extend(sources, sources->a, word(assembly, 24)) : sources->a;
    Term *b = is_short ? extend(sources, sources->b, word(assembly, 24)) : sources->b;
    if (sources->bits == 64 || (!is_upper && !has(sources, "wide")))
        return is_upper ? upper_product(sources) : apply(assembly, OP_MULTIPLY, a, b);
    Shape wide = {sources->shape.form, 2 * sources->shape.size};
    Term *whole = apply(assembly, OP_MULTIPLY, convert(sources, wide, a), convert(sources, wide, b));
    return is_upper ? convert(sources, sources->shape,
                              apply_number(assembly, OP_SHIFT_RIGHT, whole, is_short ? 16 : sources->bits))
                    : whole;
}

static Term *dot_product(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    int count = ptx_is(assembly->instruction, "dp4a") ? 4 : 2, skipped = has(sources, "hi") ? 2 : 0;
    Shape of_a = {sources->shape.form, 4 / count},
          of_b = {shape_of_ptx_type(ptx_type(assembly->instruction, 1)).form, 1};
    Term *total = sources->c;
    for (int i = 0; i < count; i++) {
        Term *a = convert(sources, of_a, apply_number(assembly, OP_SHIFT_RIGHT, sources->a, 8 * of_a.size * i));
        Term *b = convert(sources, of_b, apply_number(assembly, OP_SHIFT_RIGHT, sources->b, 8 * (skipped + i)));
        total = apply(
            assembly, OP_ADD, total,
            apply(assembly, OP_MULTIPLY, convert(sources, sources->shape, a), convert(sources, sources->shape, b)));
    }
    return total;
}

static Term *highest_bit(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    Term *value = sources->a;
    if (sources->shape.form == FORM_SIGNED)
        value = apply(assembly, OP_XOR, value, apply_number(assembly, OP_SHIFT_RIGHT, value, sources->bits - 1));
    Term *zeros = term_unary(assembly->terms, OP_LEADING_ZEROS, SHAPE_UNSIGNED, value);
    return has(sources, "shiftamt") ? choose(sources, value, zeros, word(assembly, -1))
                                    : apply(assembly, OP_SUBTRACT, word(assembly, sources->bits - 1), zeros);
}

// A binary search for the position below which the mask has fewer than `count` bits set.
static Term *nth_bit_upwards(const Sources *sources, Term *mask, Term *base, Term *count) {
    Assembly *assembly = sources->assembly;
    mask = apply(assembly, OP_AND, mask, complement(sources, low_mask(sources, 4, base)));
    Term *position = word(assembly, 0);
    for (int step = 16; step; step /= 2) {
        Term *further = apply_number(assembly, OP_ADD, position, step);
        Term *below = term_unary(assembly->terms, OP_COUNT_BITS, SHAPE_UNSIGNED, extend(sources, mask, further));
        position = choose(sources, apply(assembly, OP_LESS, below, count), further, position);
    }
    Term *total = term_unary(assembly->terms, OP_COUNT_BITS, SHAPE_UNSIGNED, mask);
    return choose(sources, apply(assembly, OP_LESS, total, count), word(assembly, -1), position);
}

static Term *nth_bit(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    Term *mask = sources->a, *base = sources->b, *offset = convert(sources, SHAPE_INT, sources->c);
    Term *count = as_unsigned(sources, term_unary(assembly->terms, OP_ABSOLUTE, SHAPE_INT, offset));
    Term *mirrored = nth_bit_upwards(sources, term_unary(assembly->terms, OP_REVERSE_BITS, SHAPE_UNSIGNED, mask),
                                     apply_number(assembly, OP_XOR, base, 31), count);
    Term *downwards = choose(sources, apply_number(assembly, OP_LESS, mirrored, 32),
                             apply_number(assembly, OP_XOR, mirrored, 31), mirrored);
    Term *at_base =
        choose(sources, bits_of(assembly, apply(assembly, OP_SHIFT_RIGHT, mask, base), 0, 1), base, word(assembly, -1));
    return choose(sources, apply_number(assembly, OP_LESS, offset, 0), downwards,
                  choose(sources, offset, nth_bit_upwards(sources, mask, base, count), at_base));
}

static Term *byte_operand(const Sources *sources, size_t index) {
    return bits_of(sources->assembly, read_as(sources->assembly, index, SHAPE_UNSIGNED), 0, 8);
}

static Term *extract_field(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    Term *position = byte_operand(sources, 2);
    if (sources->shape.form == FORM_SIGNED)
        position = apply_number(assembly, OP_MIN, position, sources->bits - 1);
    return extend(sources, apply(assembly, OP_SHIFT_RIGHT, sources->a, position), byte_operand(sources, 3));
}

static Term *insert_field(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    Term *position = byte_operand(sources, 3);
    Term *field =
        apply(assembly, OP_SHIFT_LEFT, low_mask(sources, sources->shape.size, byte_operand(sources, 4)), position);
    return apply(assembly, OP_OR, apply(assembly, OP_AND, sources->b, complement(sources, field)),
                 apply(assembly, OP_AND, apply(assembly, OP_SHIFT_LEFT, sources->a, position), field));
}

// A number of bits, which .clamp limits to 32 and .wrap takes modulo 32.
static Term *bit_count(const Sources *sources, Term *count) {
    count = as_unsigned(sources, count);
    return has(sources, "wrap") ? bits_of(sources->assembly, count, 0, 5)
                                : apply_number(sources->assembly, OP_MIN, count, 32);
}

// Bit 4a + 2b + c of the table is the result for the bits a, b and c.
static Term *look_up_logic(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    Term *table = read_as(assembly, 4, SHAPE_UNSIGNED), *result = word(assembly, 0);
    for (int row = 0; row < 8; row++) {
        Term *inputs[] = {sources->c, sources->b, sources->a};
        Term *matches = apply(assembly, OP_SUBTRACT, word(assembly, 0), bits_of(assembly, table, row, 1));
        for (int i = 0; i < 3; i++)
            matches = apply(assembly, OP_AND, matches, row >> i & 1 ? inputs[i] : complement(sources, inputs[i]));
        result = apply(assembly, OP_OR, result, matches);
    }
    return result;
}

static Term *both_words(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    return apply(assembly, OP_OR, convert(sources, SHAPE_WIDE, sources->a),
                 apply_number(assembly, OP_SHIFT_LEFT, convert(sources, SHAPE_WIDE, sources->b), 32));
}

static Term *funnel_shift(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    Term *count = bit_count(sources, sources->c);
    count = has(sources, "l") ? apply(assembly, OP_SUBTRACT, word(assembly, 32), count) : count;
    return convert(sources, SHAPE_UNSIGNED, apply(assembly, OP_SHIFT_RIGHT, both_words(sources), count));
}

// Each mode is a choice among four selectors, of which the first is in the lowest 16 bits here.
static Term *permutation_selector(const Sources *sources) {
    static const struct {
        const char *name;
        int64_t selectors;
    } modes[] = {{"f4e", 0x6543543243213210}, {"b4e", 0x0123701267015670}, {"rc8", 0x3333222211110000},
                 {"ecl", 0x3333322232113210}, {"ecr", 0x3210221011100000}, {"rc16", 0x3232101032321010}};
    Assembly *assembly = sources->assembly;
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (has(sources, modes[i].name))
            return apply(assembly, OP_SHIFT_RIGHT, term_constant(assembly->terms, SHAPE_WIDE, modes[i].selectors),
                         apply_number(assembly, OP_MULTIPLY, bits_of(assembly, sources->c, 0, 2), 16));
    return sources->c;
}

static Term *permute(const Sources *sources) {
    Assembly *assembly = sources->assembly;
    Term *selector = permutation_selector(sources), *result = word(assembly, 0);
    for (int i = 0; i < 4; i++) {
        Term *position = apply_number(assembly, OP_MULTIPLY, bits_of(assembly, selector, 4 * i, 3), 8);
        Term *from = convert(sources, SHAPE_UNSIGNED, apply(assembly, OP_SHIFT_RIGHT, both_words(sources), position));
        Term *byte = choose(sources, bits_of(assembly, selector, 4 * i + 3, 1),
                            apply_number(assembly, OP_MULTIPLY, bits_of(assembly, from, 7, 1), 0xff),
                            bits_of(assembly, from, 0, 8));
        result = apply(assembly, OP_OR, result, apply_number(assembly, OP_SHIFT_LEFT, byte, 8 * i));
    }
    return result;
}

static Term *compute(const Sources *sources, IntegerFunction function) {
    Assembly *assembly = sources->assembly;
    Term *a = sources->a, *b = sources->b;
    switch (function) {
    case INTEGER_SUM:
        return sum(sources, OP_ADD, a, b);
    case INTEGER_DIFFERENCE:
        return sum(sources, OP_SUBTRACT, a, b);
    case INTEGER_PRODUCT:
        return product(sources);
    case INTEGER_PRODUCT_SUM:
        a = product(sources);
        return sum(sources, OP_ADD, read_as(assembly, 3, a->shape), a);
    case INTEGER_DISTANCE_SUM:
        return apply(assembly, OP_ADD, sources->c,
                     apply(assembly, OP_SUBTRACT, apply(assembly, OP_MAX, a, b), apply(assembly, OP_MIN, a, b)));
    case INTEGER_DOT_PRODUCT:
        return dot_product(sources);
    case INTEGER_NEGATION:
        return apply(assembly, OP_SUBTRACT, term_constant(assembly->terms, a->shape, 0), a);
    case INTEGER_COMPLEMENT:
        return a->shape.form == FORM_BOOL ? term_not(assembly->terms, a) : complement(sources, a);
    case INTEGER_HIGHEST_BIT:
        return highest_bit(sources);
    case INTEGER_NTH_BIT:
        return nth_bit(sources);
    case INTEGER_EXTRACT_FIELD:
        return extract_field(sources);
    case INTEGER_INSERT_FIELD:
        return insert_field(sources);
    case INTEGER_EXTEND:
        return extend(sources, a, bit_count(sources, b));
    case INTEGER_MASK:
        return apply(assembly, OP_SHIFT_LEFT, low_mask(sources, 4, bit_count(sources, b)), bit_count(sources, a));
    case INTEGER_LOOKUP_LOGIC:
        return look_up_logic(sources);
    case INTEGER_FUNNEL_SHIFT:
        return funnel_shift(sources);
    case INTEGER_PERMUTE:
        break;
    }
    return permute(sources);
}

void ptx_integer(Assembly *assembly) {
    PtxType type = ptx_type(assembly->instruction, 0);
    if (type.kind == 'f' || type.size > 8) {
        ptx_data(assembly);
        return;
    }
    Shape shape = shape_of_ptx_type(type);
    Sources sources = {assembly,
                       shape,
                       8 * type.size,
                       read_as(assembly, 1, shape),
                       read_as(assembly, 2, shape),
                       read_as(assembly, 3, shape)};
    write_result(assembly, compute(&sources, (IntegerFunction)assembly->instruction->row->detail));
}
