#include "analyzer/model/search/encoding.h"

// Larger terms are arithmetic on data, which no guard needs to be exact.
enum { MOST_TERMS = 1500, MOST_ROUNDS = 1 << 20 };

static Z3_ast encode(Encoding *encoding, const Term *term);

static Z3_ast number_of_width(const Encoding *encoding, int64_t number, unsigned width) {
    return Z3_mk_int64(encoding->context, number, Z3_mk_bv_sort(encoding->context, width));
}

Z3_ast encode_number(const Encoding *encoding, int64_t number) {
    return number_of_width(encoding, number, 64);
}

Z3_ast encode_between(const Encoding *encoding, Z3_ast value, int64_t least, int64_t most) {
    Z3_context z = encoding->context;
    return Z3_mk_and(z, 2,
                     (Z3_ast[]){Z3_mk_bvsge(z, value, encode_number(encoding, least)),
                                Z3_mk_bvsle(z, value, encode_number(encoding, most))});
}

static Z3_ast is_nonzero(const Encoding *encoding, Z3_ast value) {
    return Z3_mk_not(encoding->context, Z3_mk_eq(encoding->context, value, encode_number(encoding, 0)));
}

static Z3_ast from_truth(const Encoding *encoding, Z3_ast truth) {
    return Z3_mk_ite(encoding->context, truth, encode_number(encoding, 1), encode_number(encoding, 0));
}

static unsigned width_of(Shape shape) {
    return shape.form == FORM_BOOL ? 1 : shape_is_integer(shape) && shape.size < 8 ? 8 * (unsigned)shape.size : 64;
}

static Z3_ast narrowed(const Encoding *encoding, Z3_ast value, unsigned width) {
    return width == 64 ? value : Z3_mk_extract(encoding->context, width - 1, 0, value);
}

static Z3_ast widened(const Encoding *encoding, Z3_ast value, unsigned width, bool is_signed) {
    return width == 64 ? value : (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(encoding->context, 64 - width, value);
}

static bool is_signed(Shape shape) {
    return shape.form != FORM_UNSIGNED && shape.form != FORM_BOOL;
}

static Z3_ast wrapped(const Encoding *encoding, Z3_ast value, Shape shape) {
    if (shape.form == FORM_BOOL)
        return from_truth(encoding, is_nonzero(encoding, value));
    if (shape.form == FORM_ANY)
        return value;
    return widened(encoding, narrowed(encoding, value, width_of(shape)), width_of(shape), is_signed(shape));
}

static Z3_ast fresh(const Encoding *encoding, unsigned width, bool has_sign) {
    Z3_context z = encoding->context;
    return widened(encoding, Z3_mk_fresh_const(z, "x", Z3_mk_bv_sort(z, width)), width, has_sign);
}

static Z3_ast anything(const Encoding *encoding, Shape shape) {
    return fresh(encoding, width_of(shape), is_signed(shape));
}

// Unknowns with the same key are one.
static Z3_ast unknown(Encoding *encoding, Unknown wanted, const void *key, Shape shape) {
    const void *full_key[] = {key, (const char *)encoding + (size_t)wanted.kind * 3 + wanted.axis};
    void **slot = map_slot(encoding->arena, &encoding->unknown_of, (const void *)full_key, sizeof full_key);
    if (!*slot)
        *slot = wanted.value ? wanted.value : anything(encoding, shape);
    wanted.value = *slot;
    FOR_EACH (known, encoding->unknowns)
        if (known->value == wanted.value && known->term == wanted.term)
            return wanted.value;
    PUSH(encoding->arena, encoding->unknowns, wanted);
    return wanted.value;
}

static void add_fact(Encoding *encoding, Z3_ast fact) {
    PUSH(encoding->arena, encoding->facts, fact);
}

static Z3_ast new_builtin(Encoding *encoding, IrBuiltin builtin, int axis) {
    static const UnknownKind kinds[] = {UNKNOWN_THREAD, UNKNOWN_BLOCK, UNKNOWN_BLOCK_DIM, UNKNOWN_GRID_DIM};
    const Machine *machine = encoding->machine;
    Z3_context z = encoding->context;
    bool is_of_block = builtin == IR_THREAD_INDEX || builtin == IR_BLOCK_DIM;
    const Term *given = (is_of_block ? machine->scenario->launch->block : machine->scenario->launch->grid)[axis];
    bool is_read = (is_of_block ? machine->plan.reads_thread_axis : machine->plan.reads_block_axis)[axis];
    if (builtin >= IR_BLOCK_DIM && !(is_of_block ? encoding->freedom->block_dim : encoding->freedom->grid_dim))
        return encode_number(encoding, (is_of_block ? machine->block_dim : machine->grid_dim)[axis]);
    if (builtin >= IR_BLOCK_DIM && (given || (!is_read && axis))) {
        Z3_ast size = given ? encode(encoding, given) : encode_number(encoding, 1);
        add_fact(encoding, encode_between(encoding, size, 1, is_of_block ? MOST_THREADS : INT32_MAX));
        return size;
    }
    Z3_ast value =
        unknown(encoding, (Unknown){kinds[builtin], fresh(encoding, is_of_block ? 11 : 31, false), .axis = axis},
                builtin == IR_THREAD_INDEX && encoding->is_other_thread ? encoding : NULL, SHAPE_INT);
    if (builtin < IR_BLOCK_DIM)
        add_fact(encoding,
                 Z3_mk_bvult(z, value, encode_builtin(encoding, is_of_block ? IR_BLOCK_DIM : IR_GRID_DIM, axis)));
    else
        add_fact(encoding, encode_between(encoding, value, 1, is_of_block ? MOST_THREADS : INT32_MAX));
    // An unknown block size is a multiple of 32.
    if (builtin == IR_BLOCK_DIM && axis == 0 && !machine->plan.reads_thread_axis[1] &&
        machine->block_dim[0] % WARP == 0)
        add_fact(encoding, Z3_mk_eq(z, narrowed(encoding, value, 5), number_of_width(encoding, 0, 5)));
    return value;
}

Z3_ast encode_builtin(Encoding *encoding, IrBuiltin builtin, int axis) {
    int key = 2 * (3 * (int)builtin + axis) + (builtin == IR_THREAD_INDEX && encoding->is_other_thread);
    Z3_ast value = map_get(&encoding->encoded, &key, sizeof key);
    if (!value) {
        value = new_builtin(encoding, builtin, axis);
        *map_slot(encoding->arena, &encoding->encoded, &key, sizeof key) = value;
    }
    return value;
}

static Z3_ast encode_rank(Encoding *encoding, IrBuiltin index, IrBuiltin size) {
    Z3_context z = encoding->context;
    Z3_ast rank = narrowed(encoding, encode_builtin(encoding, index, 2), 32);
    for (int axis = 1; axis >= 0; axis--)
        rank = Z3_mk_bvadd(z, narrowed(encoding, encode_builtin(encoding, index, axis), 32),
                           Z3_mk_bvmul(z, narrowed(encoding, encode_builtin(encoding, size, axis), 32), rank));
    return widened(encoding, rank, 32, false);
}

static Z3_ast encode_place(Encoding *encoding, const Term *term) {
    const Machine *machine = encoding->machine;
    const int64_t *cluster = machine->cluster_dim;
    if (term->value < BUILTIN_RANK)
        return encode_builtin(encoding, (IrBuiltin)(term->value / 3), (int)(term->value % 3));
    if (term->value == BUILTIN_RANK || term->value == BUILTIN_BLOCK_RANK)
        return term->value == BUILTIN_RANK ? encode_rank(encoding, IR_THREAD_INDEX, IR_BLOCK_DIM)
                                           : encode_rank(encoding, IR_BLOCK_INDEX, IR_GRID_DIM);
    if (term->value >= BUILTIN_CLUSTER_DIM && !machine->is_cluster_assumed)
        return encode_number(encoding, cluster[term->value % 3]);
    Z3_ast value = fresh(encoding, 5, false);
    if (!machine->is_cluster_assumed)
        add_fact(encoding, encode_between(encoding, value, 0, cluster[0] * cluster[1] * cluster[2] - 1));
    return value;
}

static Z3_ast encode_input(Encoding *encoding, const Term *input) {
    const Term *argument = map_get_pointer(&encoding->machine->plan.binding, input);
    if (argument)
        return encode(encoding, argument);
    if (is_warp_size(input))
        return encode_number(encoding, WARP);
    if (!map_get_pointer(&encoding->freedom->inputs, input))
        return encode_number(encoding, lane_value(lanes_of(encoding->machine, input), 0));
    if (input->shape.form == FORM_FLOAT || input->shape.form == FORM_BYTES)
        return anything(encoding, input->shape);
    return unknown(encoding, (Unknown){UNKNOWN_INPUT, .term = input}, input, input->shape);
}

static Z3_ast round_of_loop(Encoding *encoding, const Loop *loop) {
    if (loop == encoding->fixed_loop)
        return encode_number(encoding, encoding->fixed_round);
    return unknown(encoding, (Unknown){UNKNOWN_ROUND, fresh(encoding, 20, false), .loop = loop}, loop, SHAPE_INT);
}

// The condition under which the loop ends at its head; NULL if there is none, or it reads memory.
static Term *first_exit_test(const Loop *loop) {
    const Guard *exit = loop_is_tested_at_head(loop) ? loop->exits.items[0]->guard : NULL;
    if (!exit || exit->outer != loop->guard || exit->condition->depends_on & (ON_EVENT | ON_GUESS))
        return NULL;
    return exit->condition;
}

// Of a value with no fixed step, such as a stride that is halved, nothing is known in later rounds. But there are none
// unless the first round got past the loop's test. Tested by shared-race/fold_of_rows.cu.
static void require_first_round(Encoding *encoding, const Loop *loop, Z3_ast is_later) {
    const Term *ends = first_exit_test(loop);
    if (encoding->fixed_loop || !ends)
        return;
    encoding->fixed_loop = loop;
    encoding->fixed_round = 0;
    Z3_ast stays = Z3_mk_not(encoding->context, encode_truth(encoding, ends));
    encoding->fixed_loop = NULL;
    add_fact(encoding, Z3_mk_implies(encoding->context, is_later, stays));
}

static Z3_ast encode_carried(Encoding *encoding, const Term *term) {
    Z3_context z = encoding->context;
    const Carried *carried = term->carried;
    Z3_ast round = round_of_loop(encoding, carried->loop), initial = encode(encoding, carried->initial);
    const Term *step = carried_step(&encoding->machine->trace->terms, carried);
    if (!step) {
        require_first_round(encoding, carried->loop, is_nonzero(encoding, round));
        return Z3_mk_ite(z, is_nonzero(encoding, round), anything(encoding, term->shape), initial);
    }
    unsigned width = width_of(term->shape) <= 32 ? 32 : 64;
    Z3_ast advance =
        Z3_mk_bvmul(z, narrowed(encoding, round, width), narrowed(encoding, encode(encoding, step), width));
    Z3_ast value =
        wrapped(encoding, widened(encoding, Z3_mk_bvadd(z, narrowed(encoding, initial, width), advance), width, true),
                term->shape);
    // A counter does not wrap round, or every guard could be passed on its second lap.
    if (term_is_constant(step) && step->value > 0 && step->value < MOST_ROUNDS / 1024 && is_signed(term->shape))
        add_fact(encoding, Z3_mk_bvsge(z, value, initial));
    return value;
}

static Z3_ast encode_result(Encoding *encoding, const Term *term) {
    const Event *event = term->event;
    if (event->kind == EVENT_ATOMIC || event->kind == EVENT_MBARRIER || term->shape.form == FORM_FLOAT ||
        term->shape.form == FORM_BYTES)
        return anything(encoding, term->shape);
    // Loads from one place agree, if nothing in the kernel writes it.
    bool is_steady = event->kind == EVENT_LOAD && event->access < ACCESS_VOLATILE && event->place &&
                     !encoding->machine->plan.events[event->index].is_watched && event->size == term->shape.size;
    return wrapped(
        encoding,
        unknown(encoding, (Unknown){UNKNOWN_DATUM, .term = term}, is_steady ? event->place : term, term->shape),
        term->shape);
}

typedef Z3_ast Binary(Z3_context, Z3_ast, Z3_ast);

static bool is_number(const Encoding *encoding, Z3_ast value, uint64_t *number) {
    return Z3_is_numeral_ast(encoding->context, value) && Z3_get_numeral_uint64(encoding->context, value, number);
}

static int adders_for(const Encoding *encoding, Operation operation, Z3_ast left, Z3_ast right, int width) {
    uint64_t number = 0;
    if (operation == OP_MULTIPLY)
        return is_number(encoding, left, &number) || is_number(encoding, right, &number)
                   ? width * __builtin_popcountll(number) / 2
                   : width * width / 2;
    if (operation != OP_DIVIDE && operation != OP_REMAINDER)
        return 0;
    return is_number(encoding, right, &number) && !(number & (number - 1)) ? width : width * width;
}

// Z3 builds a whole divider for a signed division, even by a power of two.
static Z3_ast divide_by_shifting(const Encoding *encoding, Operation operation, Z3_ast value, uint64_t divisor,
                                 unsigned width) {
    Z3_context z = encoding->context;
    Z3_ast bits = number_of_width(encoding, __builtin_ctzll(divisor), width);
    Z3_ast sign = Z3_mk_bvashr(z, value, number_of_width(encoding, width - 1, width));
    Z3_ast bias = Z3_mk_bvand(z, sign, number_of_width(encoding, (int64_t)divisor - 1, width));
    Z3_ast quotient = Z3_mk_bvashr(z, Z3_mk_bvadd(z, value, bias), bits);
    return operation == OP_DIVIDE ? quotient : Z3_mk_bvsub(z, value, Z3_mk_bvshl(z, quotient, bits));
}

// NULL for an operation that is not encoded.
static Z3_ast calculate(Encoding *encoding, const Term *term, Z3_ast left, Z3_ast right) {
    Z3_context z = encoding->context;
    Shape operand = term->operands[0]->shape;
    bool has_sign = operand.form != FORM_UNSIGNED;
    Binary *less = has_sign ? Z3_mk_bvslt : Z3_mk_bvult;
    Binary *const plain[] = {[OP_ADD] = Z3_mk_bvadd,
                             [OP_SUBTRACT] = Z3_mk_bvsub,
                             [OP_MULTIPLY] = Z3_mk_bvmul,
                             [OP_DIVIDE] = has_sign ? Z3_mk_bvsdiv : Z3_mk_bvudiv,
                             [OP_REMAINDER] = has_sign ? Z3_mk_bvsrem : Z3_mk_bvurem,
                             [OP_SHIFT_LEFT] = Z3_mk_bvshl,
                             [OP_SHIFT_RIGHT] = has_sign ? Z3_mk_bvashr : Z3_mk_bvlshr,
                             [OP_AND] = Z3_mk_bvand,
                             [OP_OR] = Z3_mk_bvor,
                             [OP_XOR] = Z3_mk_bvxor};
    switch (term->operation) {
    case OP_EQUAL:
        return from_truth(encoding, Z3_mk_eq(z, left, right));
    case OP_LESS:
        return from_truth(encoding, less(z, left, right));
    case OP_MIN:
        return Z3_mk_ite(z, less(z, left, right), left, right);
    case OP_MAX:
        return Z3_mk_ite(z, less(z, left, right), right, left);
    case OP_CONVERT:
        return left;
    case OP_NOT:
        return from_truth(encoding, Z3_mk_not(z, is_nonzero(encoding, left)));
    case OP_ABSOLUTE:
        return Z3_mk_ite(z, Z3_mk_bvslt(z, left, encode_number(encoding, 0)), Z3_mk_bvneg(z, left), left);
    default:
        break;
    }
    if (term->operation > OP_XOR)
        return NULL;
    // Multiplying and dividing cost the square of the width.
    unsigned width = width_of(term->shape) <= 32 && width_of(operand) <= 32 ? 32 : 64;
    uint64_t divisor;
    bool shifts = has_sign && (term->operation == OP_DIVIDE || term->operation == OP_REMAINDER) &&
                  is_number(encoding, right, &divisor) && divisor <= INT32_MAX && __builtin_popcountll(divisor) == 1;
    encoding->adders += adders_for(encoding, term->operation, left, right, (int)width);
    left = narrowed(encoding, left, width);
    Z3_ast value = shifts ? divide_by_shifting(encoding, term->operation, left, divisor, width)
                          : plain[term->operation](z, left, narrowed(encoding, right, width));
    return widened(encoding, value, width, is_signed(term->shape));
}

static Z3_ast encode_operation(Encoding *encoding, const Term *term) {
    if (term->operands[0]->shape.form == FORM_FLOAT && term->shape.form == FORM_BOOL)
        return unknown(encoding, (Unknown){UNKNOWN_OUTCOME, .term = term}, term, SHAPE_BOOL);
    if (term->operands[0]->shape.form == FORM_FLOAT || term->shape.form == FORM_FLOAT)
        return term->shape.form == FORM_FLOAT
                   ? anything(encoding, term->shape)
                   : unknown(encoding, (Unknown){UNKNOWN_DATUM, .term = term}, term, term->shape);
    Z3_ast left = encode(encoding, term->operands[0]),
           right = term->operands[1] ? encode(encoding, term->operands[1]) : left;
    uint64_t numbers[2];
    if (is_number(encoding, left, &numbers[0]) && is_number(encoding, right, &numbers[1]))
        return encode_number(encoding, arithmetic_apply(term->operation, term->shape, term->operands[0]->shape,
                                                        (int64_t)numbers[0], (int64_t)numbers[1]));
    Z3_ast value = calculate(encoding, term, left, right);
    return value ? wrapped(encoding, value, term->shape) : anything(encoding, term->shape);
}

static Z3_ast encode_anew(Encoding *encoding, const Term *term) {
    if (term->kind == TERM_CONSTANT)
        return encode_number(encoding, term->value);
    if (++encoding->size > MOST_TERMS)
        return anything(encoding, term->shape);
    switch (is_part_of_input(term) ? TERM_INPUT : term->kind) {
    case TERM_INPUT:
        return encode_input(encoding, term);
    case TERM_BUILTIN:
        return encode_place(encoding, term);
    case TERM_OBJECT:
    case TERM_FUNCTION:
        return encode_number(encoding, lane_value(lanes_of(encoding->machine, term), 0));
    case TERM_RESULT:
        return encode_result(encoding, term);
    case TERM_CARRIED:
        return term->shape.form == FORM_FLOAT || term->shape.form == FORM_BYTES ? anything(encoding, term->shape)
                                                                                : encode_carried(encoding, term);
    case TERM_OPERATION:
        return encode_operation(encoding, term);
    case TERM_SELECT: {
        uint64_t truth;
        if (is_number(encoding, encode(encoding, term->operands[0]), &truth))
            return encode(encoding, term->operands[truth ? 1 : 2]);
        Z3_ast condition = encode_truth(encoding, term->operands[0]), when_true = encode(encoding, term->operands[1]);
        return Z3_mk_ite(encoding->context, condition, when_true, encode(encoding, term->operands[2]));
    }
    case TERM_BOUNDED:
        return encode(encoding, term->operands[0]);
    case TERM_PART:
    case TERM_OPAQUE:
        if (term->depends_on & ON_EVENT && term->shape.form != FORM_FLOAT && term->shape.form != FORM_BYTES)
            return unknown(encoding, (Unknown){UNKNOWN_DATUM, .term = term}, term, term->shape);
        return anything(encoding, term->shape);
    default:
        return anything(encoding, term->shape);
    }
}

static Z3_ast encode(Encoding *encoding, const Term *term) {
    bool is_of_round = encoding->fixed_loop && !loop_is_invariant(encoding->fixed_loop, term);
    int64_t key[] = {term->id, is_of_round ? encoding->fixed_round : -1,
                     encoding->is_other_thread && term->depends_on & (ON_THREAD | ON_LOOP)};
    Z3_ast value = map_get(&encoding->encoded, key, sizeof key);
    if (!value) {
        value = encode_anew(encoding, term);
        *map_slot(encoding->arena, &encoding->encoded, key, sizeof key) = value;
    }
    return value;
}

Z3_ast encode_truth(Encoding *encoding, const Term *condition) {
    return is_nonzero(encoding, encode(encoding, condition));
}

Z3_ast encode_guard(Encoding *encoding, const Guard *guard, const Guard *end) {
    Z3_ast all = Z3_mk_true(encoding->context);
    for (; guard && guard != end; guard = guard->outer)
        all = Z3_mk_and(encoding->context, 2, (Z3_ast[]){encode_truth(encoding, guard->condition), all});
    return all;
}

typedef struct Liberation {
    Machine *machine;
    Freedom *freedom;
    bool has_grown;
} Liberation;

static void free_shape(TermWalk *walk, bool *is_free, Term *const given[3]) {
    ((Liberation *)walk->context)->has_grown |=
        !*is_free && !(term_is_constant(given[0]) && term_is_constant(given[1]) && term_is_constant(given[2]));
    *is_free = true;
    for (int axis = 0; axis < 3; axis++)
        term_walk(walk, given[axis]);
}

static bool free_part(TermWalk *walk, Term *term) {
    Liberation *liberation = walk->context;
    Machine *machine = liberation->machine;
    Freedom *freedom = liberation->freedom;
    Term *argument = map_get_pointer(&machine->plan.binding, term);
    if (argument)
        term_walk(walk, argument);
    else if (term->kind == TERM_INPUT || is_part_of_input(term)) {
        if (!map_get_pointer(&freedom->inputs, term)) {
            liberation->has_grown = true;
            PUSH(walk->arena, freedom->input_list, term);
        }
        map_put_pointer(walk->arena, &freedom->inputs, term, term);
    } else if (term->kind == TERM_CARRIED) {
        term_walk(walk, term->carried->initial);
        Term *step = carried_step(&machine->trace->terms, term->carried);
        term_walk(walk, step ? step : first_exit_test(term->carried->loop));
    } else if (term->kind == TERM_BUILTIN && (term->depends_on & (ON_BLOCK | ON_GRID_SIZE)))
        free_shape(walk, &freedom->grid_dim, machine->scenario->launch->grid);
    else if (term->kind == TERM_BUILTIN)
        free_shape(walk, &freedom->block_dim, machine->scenario->launch->block);
    return !is_part_of_input(term);
}

bool set_free(Machine *machine, Arena *arena, Freedom *freedom, Term *term) {
    Liberation liberation = {machine, freedom};
    term_walk(&(TermWalk){arena, free_part, &liberation}, term);
    return liberation.has_grown;
}
